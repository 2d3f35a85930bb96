#![cfg(test)]

use jobsheet_manifest::{BOOT_MS, Entry, Manifest, PAGE_PATH, TabId, Version, Versions};

fn build(number: u8) -> Manifest {
    let page = Entry::new(PAGE_PATH, &[number]);
    Manifest::new(vec![page, Entry::new(format!("/app-{number}.js"), &[])])
}

fn version(number: u8) -> Version {
    build(number).version
}

fn tab(name: &str) -> TabId {
    TabId(name.into())
}

/// Promotes each in turn with these tabs open, and has it pass its boot check.
fn installed(builds: &[(u8, &[&str])]) -> Versions {
    let mut versions = Versions::default();
    for (number, tabs) in builds {
        let tabs = Vec::from_iter(tabs.iter().copied().map(tab));
        versions.promote(&build(*number), &tabs);
        versions.pass(&version(*number));
    }
    versions
}

fn on_trial() -> Versions {
    let mut versions = installed(&[(1, &[])]);
    versions.promote(&build(2), &[tab("old")]);
    versions
}

fn kept(versions: &Versions) -> Vec<u8> {
    let is_kept = |number: &u8| versions.kept().any(|v| *v == version(*number));
    (1..=9).filter(is_kept).collect()
}

fn answering(versions: &Versions, path: &str, tab: Option<&TabId>) -> Option<u8> {
    let (found, _) = versions.resolve(path, tab)?;
    (1..=9).find(|number| version(*number) == *found)
}

#[test]
fn each_tab_keeps_its_own_version_through_two_updates() {
    let versions = installed(&[(1, &[]), (2, &["a"]), (3, &["a", "b"])]);
    for (name, number) in [("a", 1), ("b", 2), ("new", 3)] {
        let answer = answering(&versions, PAGE_PATH, Some(&tab(name)));
        assert_eq!(answer, Some(number), "tab {name}");
    }
    assert_eq!(answering(&versions, "/app-2.js", None), Some(2));
}

#[test]
fn old_version_goes_with_its_last_tab_but_the_previous_one_stays() {
    let mut versions = installed(&[(1, &[]), (2, &["a"]), (3, &["a"])]);
    versions.release(&[tab("a")]);
    assert_eq!(kept(&versions), [1, 2, 3]);
    versions.release(&[]);
    assert_eq!(kept(&versions), [2, 3]);
}

#[test]
fn server_going_back_to_an_old_version_is_an_update_like_any_other() {
    let mut versions = installed(&[(1, &[]), (2, &[]), (1, &[])]);
    versions.release(&[]);
    assert_eq!(answering(&versions, PAGE_PATH, None), Some(1));
    assert_eq!(kept(&versions), [1, 2]);
}

#[test]
fn first_version_has_no_trial_as_there_is_nothing_to_go_back_to() {
    let mut versions = Versions::default();
    versions.promote(&build(1), &[]);
    assert_eq!(versions.on_trial(), None);
    assert_eq!(versions.roll_back(&version(1), true), None);
}

#[test]
fn rollback_restores_the_previous_version_and_spares_its_tabs() {
    let mut versions = on_trial();
    assert_eq!(
        versions.roll_back(&version(2), true),
        Some(vec![tab("old")])
    );
    assert_eq!(answering(&versions, PAGE_PATH, None), Some(1));
    assert_eq!(versions.failed(), [version(2)]);
    assert_eq!((kept(&versions), versions.on_trial()), (vec![1], None));
}

#[test]
fn version_that_only_lacked_a_file_may_be_tried_again() {
    let mut versions = on_trial();
    assert!(versions.roll_back(&version(2), false).is_some());
    assert_eq!(versions.failed(), []);
}

#[test]
fn version_that_has_passed_is_never_rolled_back() {
    let mut versions = on_trial();
    assert!(versions.pass(&version(2)));
    assert_eq!(versions.roll_back(&version(2), true), None);
}

#[test]
fn old_tab_can_neither_pass_nor_fail_the_new_version() {
    let mut versions = on_trial();
    assert!(!versions.pass(&version(1)));
    assert_eq!(versions.roll_back(&version(1), true), None);
    assert!(versions.is_on_trial(&version(2)));
}

#[test]
fn rollback_skips_a_version_that_never_started() {
    let mut versions = on_trial();
    versions.promote(&build(3), &[]);
    versions.release(&[]);
    versions.roll_back(&version(3), true);
    assert_eq!(answering(&versions, PAGE_PATH, None), Some(1));
}

#[test]
fn fourth_silent_start_is_refused_but_tabs_opened_together_count_once() {
    let mut versions = on_trial();
    let at_ms = |start: i64| start * 2 * i64::from(BOOT_MS);
    for start in 1..=3 {
        assert!((0..10).all(|tab| versions.start(at_ms(start) + tab)));
    }
    assert!(!versions.start(at_ms(4)));
    assert!(!versions.start(at_ms(4)));
}

#[test]
fn repeating_any_change_does_nothing() {
    let changes: [fn(&mut Versions); 4] = [
        |versions| versions.promote(&build(2), &[tab("a")]),
        |versions| drop(versions.roll_back(&version(2), true)),
        |versions| versions.promote(&build(3), &[tab("a")]),
        |versions| versions.release(&[]),
    ];
    let mut versions = installed(&[(1, &[])]);
    for change in changes {
        change(&mut versions);
        let once = versions.clone();
        change(&mut versions);
        assert_eq!(versions, once);
    }
}
