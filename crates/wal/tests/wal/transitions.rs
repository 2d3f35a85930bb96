use crate::device::*;
use jobsheet_wal::{Outcome, Records, Refusal, State, Step, Trouble};

const INVALID: Result<(), Error> = Err(Error::Refused(Refusal::InvalidTransition));
const DUPLICATE: Option<Error> = Some(Error::Refused(Refusal::Duplicate));

#[test]
fn only_the_seven_transitions_are_valid() {
    use State::*;
    let all = [Open, Committed, Aborted, RepairRequired, Compacted];
    let pairs = all.iter().flat_map(|from| all.map(|to| (*from, to)));
    let valid = Vec::from_iter(pairs.filter(|(from, to)| from.may_become(*to)));
    let expected = [
        (Open, Committed),
        (Open, Aborted),
        (Open, RepairRequired),
        (Committed, Compacted),
        (Aborted, Compacted),
        (RepairRequired, Open),
        (RepairRequired, Aborted),
    ];
    assert_eq!(valid, expected);
}

#[test]
fn each_step_is_recorded_with_its_owner_and_token() {
    let device = Device::new();
    drop(device.run_to(file("a"), Step::Written));
    now(device.recover("second")[0].record(Step::Verified)).unwrap();
    let trail = device.only_unfinished().trail;
    let seen = Vec::from_iter(trail.iter().map(|it| (&*it.event, &*it.owner, it.fence)));
    let expected = [
        ("begun", "first", 1),
        ("written", "first", 1),
        ("taken over", "second", 2),
        ("verified", "second", 2),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn step_cannot_be_skipped_repeated_or_borrowed_from_another_type() {
    let device = Device::new();
    let mut handle = device.run_to(file("a"), Step::Written);
    for step in [Step::Moved, Step::Written, Step::Begun, Step::Staged] {
        assert_eq!(now(handle.record(step)), INVALID, "{step:?}");
    }
    assert_eq!(now(handle.commit()), INVALID);
    assert_eq!(device.only_unfinished().step, Step::Written);
}

#[test]
fn operation_that_needs_repair_cannot_commit() {
    let device = Device::new();
    fail(device.run_to(file("a"), Step::Moved), Trouble::Damaged);
    let stored = device.only_unfinished();
    let tab = device.tab("second");
    let commit = tab.update(|log| log.finish(&mut stored.clone(), Outcome::Committed));
    assert_eq!(now(commit), INVALID);
}

#[test]
fn key_is_refused_while_open_and_after_a_commit_but_free_after_an_abort() {
    let device = Device::new();
    let mut open = device.begin(file("a")).unwrap();
    assert_eq!(device.begin(file("a")).err(), DUPLICATE);
    now(open.abort(Trouble::Interrupted)).unwrap();
    device.complete(file("a"));
    assert_eq!(device.begin(file("a")).err(), DUPLICATE);
}

#[test]
fn version_can_be_promoted_again_once_its_last_promotion_is_over() {
    let device = Device::new();
    device.complete(promotion("1"));
    let _again = device.begin(promotion("1")).unwrap();
    assert_eq!(device.begin(promotion("1")).err(), DUPLICATE);
}

#[test]
fn failed_downloads_neither_pile_up_nor_displace_the_offered_update() {
    let device = Device::new();
    drop(device.run_to(promotion("2"), Step::Staged));
    drop(device.begin(promotion("3")));
    let mut fourth = device.begin(promotion("4")).unwrap();
    let kept = || ["2", "3", "4"].map(|version| device.records().refers_to(version));
    assert_eq!(kept(), [true, false, true]);
    now(fourth.record(Step::Staged)).unwrap();
    assert_eq!(kept(), [false, false, true]);
}

#[test]
fn full_disk_refuses_the_append_and_what_goes_with_it() {
    let device = Device::new();
    device.is_full.set(true);
    let also = |records: &mut Records| {
        records.put_at("sign_in", &false);
        Ok(())
    };
    let begun = now(device.tab("first").begin(sign_out(), &also));
    assert_eq!(begun.err(), Some(Error::Failed(Trouble::StorageFull)));
    assert!(device.stored.borrow().is_empty());
}

#[test]
fn full_disk_after_a_step_took_effect_leaves_the_operation_open() {
    let device = Device::new();
    let mut handle = device.begin(sign_out()).unwrap();
    device.is_full.set(true);
    let outcome = now(handle.record(Step::Fenced));
    now(handle.release(outcome)).unwrap_err();
    device.is_full.set(false);
    assert_eq!(device.recover("second")[0].step(), Step::Begun);
}

#[test]
fn handle_from_before_the_database_was_cleared_moves_nothing() {
    let device = Device::new();
    let mut old = device.begin(file("a")).unwrap();
    device.stored.borrow_mut().clear();
    let _new = device.begin(file("b")).unwrap();
    assert_eq!(now(old.record(Step::Written)), Err(Refusal::Stale.into()));
}
