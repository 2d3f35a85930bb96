//! Which versions of the app a device holds, and what each is for. No I/O.
//!
//! A version goes from `staging` to `staged` to `active` to `retired`. Repeating any change does
//! nothing, so a step that was cut short can simply run again.

use jobsheet_manifest::{Entry, Manifest, Version};
use serde::{Deserialize, Serialize};

/// The browser's id for one loaded page. A reload gets a new one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TabId(pub String);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    /// Being downloaded. Apart from `staged`, so that a failed download costs no offered update.
    staging: Option<Version>,
    /// Verified, and waiting to be accepted.
    staged: Option<Version>,
    /// What a new tab gets.
    active: Option<Manifest>,
    /// Newest first.
    retired: Vec<Retired>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Retired {
    manifest: Manifest,
    /// The tabs that still run it.
    tabs: Vec<TabId>,
}

impl Versions {
    pub fn active(&self) -> Option<&Manifest> {
        self.active.as_ref()
    }

    pub fn is_active(&self, version: &Version) -> bool {
        self.active().is_some_and(|m| m.version == *version)
    }

    pub fn begin_staging(&mut self, version: &Version) {
        self.staging = Some(version.clone());
    }

    pub fn finish_staging(&mut self, version: &Version) {
        self.staging.take_if(|staging| staging == version);
        self.staged = Some(version.clone());
    }

    /// The outgoing version is kept for those of `open_tabs` that run nothing older.
    pub fn promote(&mut self, manifest: &Manifest, open_tabs: &[TabId]) {
        self.staged.take_if(|staged| *staged == manifest.version);
        if self.is_active(&manifest.version) {
            return;
        }
        if let Some(manifest) = self.active.replace(manifest.clone()) {
            let tabs = open_tabs.iter().filter(|tab| self.run_by(tab).is_none());
            let tabs = tabs.cloned().collect();
            self.retired.insert(0, Retired { manifest, tabs });
        }
    }

    /// Lets go of retired versions whose tabs have closed. The newest stays, for a page that was
    /// still loading or in the back-forward cache, which the browser does not list as open.
    pub fn release(&mut self, open_tabs: &[TabId]) {
        let is_open = |tab| open_tabs.contains(tab);
        let retired = self.retired.iter().enumerate();
        let kept = retired.filter(|(age, old)| *age == 0 || old.tabs.iter().any(is_open));
        self.retired = kept.map(|(_, old)| old.clone()).collect();
    }

    /// Whether closing tabs could let [`release`](Self::release) drop a version.
    pub fn has_surplus(&self) -> bool {
        self.retired.len() > 1
    }

    /// Every version whose files must stay.
    pub fn kept(&self) -> impl Iterator<Item = &Version> {
        let whole = self.manifests().map(|manifest| &manifest.version);
        whole.chain(&self.staged).chain(&self.staging)
    }

    /// The file that answers `path`: from the version that `tab` runs, or else the newest with it.
    pub fn resolve(&self, path: &str, tab: Option<&TabId>) -> Option<(&Version, &Entry)> {
        let own = tab.and_then(|tab| self.run_by(tab));
        own.into_iter()
            .chain(self.manifests())
            .find_map(|manifest| Some((&manifest.version, manifest.entry(path)?)))
    }

    fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        let retired = self.retired.iter().map(|old| &old.manifest);
        self.active.iter().chain(retired)
    }

    fn run_by(&self, tab: &TabId) -> Option<&Manifest> {
        let old = self.retired.iter().find(|old| old.tabs.contains(tab))?;
        Some(&old.manifest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use jobsheet_manifest::PAGE_PATH;

    fn build(number: u8) -> Manifest {
        let page = Entry::new(PAGE_PATH, &[number]);
        Manifest::new(vec![page, Entry::new(format!("/app-{number}.js"), &[])])
    }

    fn tab(name: &str) -> TabId {
        TabId(name.into())
    }

    fn stage(versions: &mut Versions, number: u8) {
        versions.begin_staging(&build(number).version);
        versions.finish_staging(&build(number).version);
    }

    fn install(versions: &mut Versions, number: u8, open_tabs: &[TabId]) {
        stage(versions, number);
        versions.promote(&build(number), open_tabs);
    }

    fn kept(versions: &Versions) -> Vec<u8> {
        let is_kept = |number: &u8| versions.kept().any(|v| *v == build(*number).version);
        (1..=9).filter(is_kept).collect()
    }

    fn answering(versions: &Versions, path: &str, tab: Option<&TabId>) -> Option<u8> {
        let (version, _) = versions.resolve(path, tab)?;
        (1..=9).find(|number| build(*number).version == *version)
    }

    #[test]
    fn staged_version_is_kept_but_not_served() {
        let mut versions = Versions::default();
        install(&mut versions, 1, &[]);
        stage(&mut versions, 2);
        assert_eq!(kept(&versions), [1, 2]);
        assert_eq!(answering(&versions, PAGE_PATH, None), Some(1));
        assert_eq!(answering(&versions, "/app-2.js", None), None);
    }

    #[test]
    fn failed_downloads_neither_pile_up_nor_displace_the_offered_update() {
        let mut versions = Versions::default();
        install(&mut versions, 1, &[]);
        stage(&mut versions, 2);
        versions.begin_staging(&build(3).version);
        versions.begin_staging(&build(4).version);
        assert_eq!(kept(&versions), [1, 2, 4]);
    }

    #[test]
    fn promotion_spares_a_later_download_in_progress() {
        let mut versions = Versions::default();
        stage(&mut versions, 1);
        versions.begin_staging(&build(2).version);
        versions.promote(&build(1), &[]);
        assert_eq!(kept(&versions), [1, 2]);
    }

    #[test]
    fn each_tab_keeps_its_own_version_through_two_updates() {
        let mut versions = Versions::default();
        install(&mut versions, 1, &[]);
        install(&mut versions, 2, &[tab("a")]);
        install(&mut versions, 3, &[tab("a"), tab("b")]);
        for (name, number) in [("a", 1), ("b", 2), ("new", 3)] {
            let answer = answering(&versions, PAGE_PATH, Some(&tab(name)));
            assert_eq!(answer, Some(number), "tab {name}");
        }
        assert_eq!(answering(&versions, "/app-2.js", None), Some(2));
    }

    #[test]
    fn old_version_goes_with_its_last_tab_but_the_previous_one_stays() {
        let mut versions = Versions::default();
        install(&mut versions, 1, &[]);
        install(&mut versions, 2, &[tab("a")]);
        install(&mut versions, 3, &[tab("a")]);
        versions.release(&[tab("a")]);
        assert_eq!(kept(&versions), [1, 2, 3]);
        assert!(versions.has_surplus());
        versions.release(&[]);
        assert_eq!(kept(&versions), [2, 3]);
        assert!(!versions.has_surplus());
    }

    #[test]
    fn server_going_back_to_an_old_version_is_an_update_like_any_other() {
        let mut versions = Versions::default();
        for number in [1, 2, 1] {
            install(&mut versions, number, &[]);
        }
        versions.release(&[]);
        assert_eq!(answering(&versions, PAGE_PATH, None), Some(1));
        assert_eq!(kept(&versions), [1, 2]);
    }

    #[test]
    fn repeating_any_step_changes_nothing() {
        let steps: [fn(&mut Versions); 4] = [
            |versions| versions.begin_staging(&build(2).version),
            |versions| versions.finish_staging(&build(2).version),
            |versions| versions.promote(&build(2), &[tab("a")]),
            |versions| versions.release(&[]),
        ];
        let mut versions = Versions::default();
        install(&mut versions, 1, &[]);
        for step in steps {
            step(&mut versions);
            let once = versions.clone();
            step(&mut versions);
            assert_eq!(versions, once);
        }
    }
}
