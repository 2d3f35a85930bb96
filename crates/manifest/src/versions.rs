//! Which versions of the app a device can run, and what each is for. No I/O.
//!
//! A version is staged under the log's care, and appears here when it becomes active. It is then
//! on trial until it has started once. Repeating any change does nothing.

use crate::{Entry, Manifest, Version};
use jobsheet_wal::Record;
use serde::{Deserialize, Serialize};

/// How long a version on trial has to start, in a visible tab.
pub const BOOT_MS: u32 = 20_000;
/// Starts that said nothing either way, as when each one takes the browser down with it.
const SILENT_STARTS: u8 = 3;
const FAILURES_REMEMBERED: usize = 8;

/// The browser's id for one loaded page. A reload gets a new one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TabId(pub String);

/// An older page may run under a newer worker, so this only ever gains optional fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    /// What a new tab gets.
    active: Option<Manifest>,
    /// The first is the one to go back to.
    retired: Vec<Retired>,
    /// Present until the active version has passed its boot check.
    trial: Option<Trial>,
    /// Those that were rolled back, newest first.
    failed: Vec<Version>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Retired {
    manifest: Manifest,
    /// The tabs that still run it.
    tabs: Vec<TabId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Trial {
    starts: u8,
    started_ms: i64,
}

impl Record for Versions {
    const KEY: &'static str = "app_versions";
}

impl Versions {
    pub fn active(&self) -> Option<&Manifest> {
        self.active.as_ref()
    }

    pub fn previous(&self) -> Option<&Version> {
        Some(&self.retired.first()?.manifest.version)
    }

    pub fn failed(&self) -> &[Version] {
        &self.failed
    }

    pub fn is_active(&self, version: &Version) -> bool {
        self.active().is_some_and(|m| m.version == *version)
    }

    pub fn on_trial(&self) -> Option<&Manifest> {
        self.active().filter(|_| self.trial.is_some())
    }

    pub fn is_on_trial(&self, version: &Version) -> bool {
        self.trial.is_some() && self.is_active(version)
    }

    /// The outgoing version is kept for those of `open_tabs` that run nothing older.
    pub fn promote(&mut self, manifest: &Manifest, open_tabs: &[TabId]) {
        if self.is_active(&manifest.version) {
            return;
        }
        self.failed.retain(|failed| *failed != manifest.version);
        if let Some(manifest) = self.active.replace(manifest.clone()) {
            let tabs = open_tabs.iter().filter(|tab| self.run_by(tab).is_none());
            let tabs = tabs.cloned().collect();
            // One that has never started is not one to go back to.
            let place = usize::from(self.trial.is_some()).min(self.retired.len());
            self.retired.insert(place, Retired { manifest, tabs });
            self.trial = Some(Trial::default());
        }
    }

    /// Notes that a tab is about to load the version on trial. Gives `false` if it has had all
    /// its chances. Tabs that are opened together count once.
    pub fn start(&mut self, now_ms: i64) -> bool {
        let is_over = |trial: &&mut Trial| now_ms.abs_diff(trial.started_ms) > BOOT_MS.into();
        let Some(trial) = self.trial.as_mut().filter(is_over) else {
            return true;
        };
        let has_chance = trial.starts < SILENT_STARTS;
        if has_chance {
            (trial.starts, trial.started_ms) = (trial.starts + 1, now_ms);
        }
        has_chance
    }

    /// Ends the trial for good: the version may now migrate what is stored. Gives whether
    /// `version` was on trial.
    pub fn pass(&mut self, version: &Version) -> bool {
        self.is_on_trial(version) && self.trial.take().is_some()
    }

    /// Undoes a [`pass`](Self::pass) after which the version changed nothing.
    pub fn retry(&mut self, version: &Version) {
        if self.is_active(version) {
            self.trial = Some(Trial::default());
        }
    }

    /// Goes back to the previous version, if `version` is on trial. Gives the tabs that already
    /// run an older one. A version that `is_to_blame` goes on the list of failures.
    pub fn roll_back(&mut self, version: &Version, is_to_blame: bool) -> Option<Vec<TabId>> {
        if self.retired.is_empty() || !self.pass(version) {
            return None;
        }
        let unaffected = self.retired.iter().flat_map(|old| old.tabs.clone());
        let unaffected = unaffected.collect();
        self.active = Some(self.retired.remove(0).manifest);
        if is_to_blame {
            self.failed.insert(0, version.clone());
            self.failed.truncate(FAILURES_REMEMBERED);
        }
        Some(unaffected)
    }

    /// Lets go of retired versions whose tabs have closed. The previous one stays, to go back to
    /// and for a page in the back-forward cache, which the browser does not list as open.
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

    /// Every version that a tab may be running.
    pub fn kept(&self) -> impl Iterator<Item = &Version> {
        self.manifests().map(|manifest| &manifest.version)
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
