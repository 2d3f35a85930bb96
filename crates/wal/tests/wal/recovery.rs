use crate::device::*;
use jobsheet_wal::{Records, Refusal, SCHEMA, State, Step, Trouble};
use std::{cell::RefCell, rc::Rc};

#[test]
fn with_nothing_open_recovery_opens_no_transaction() {
    let device = Device::new();
    device.complete(file("a"));
    let before = device.transactions.get();
    assert!(device.recover("second").is_empty());
    assert_eq!(device.transactions.get(), before);
}

#[test]
fn live_owner_keeps_its_operation_until_the_soft_deadline() {
    let device = Device::new();
    let _frozen = device.begin(file("a")).unwrap();
    device.wait(4 * MINUTE_MS);
    assert!(device.recover("second").is_empty());
    device.wait(2 * MINUTE_MS);
    assert_eq!(device.recover("second").len(), 1);
}

#[test]
fn clock_put_back_does_not_protect_a_frozen_owner() {
    let device = Device::new();
    let _frozen = device.begin(file("a")).unwrap();
    device.wait(-365 * DAY_MS);
    assert_eq!(device.recover("second").len(), 1);
}

#[test]
fn stale_owner_commits_neither_its_step_nor_what_goes_with_it() {
    let device = Device::new();
    let mut frozen = device.run_to(file("a"), Step::Moved);
    device.wait(DAY_MS);
    let _second = device.recover("second");
    let publish = |records: &mut Records| records.put_at("file/a", &true);
    assert_eq!(
        now(frozen.commit_with(&publish)),
        Err(Refusal::Stale.into())
    );
    assert_eq!(device.records().get_at::<bool>("file/a"), None);
    assert_eq!(device.only_unfinished().owner, "second");
}

#[test]
fn of_two_tabs_that_saw_the_same_orphan_one_gets_it() {
    let device = Device::new();
    drop(device.begin(file("a")));
    let seen = device.records();
    let recover = |name| now(device.tab(name).recover(&seen, &|_, _| true)).unwrap();
    let (second, third) = (recover("second"), recover("third"));
    assert_eq!((second.len(), third.len()), (1, 0));
}

#[test]
fn recoverer_that_lost_its_lock_cannot_take_the_operation_back() {
    let device = Device::new();
    drop(device.begin(sign_out()));
    // The second tab freezes between claiming recovery and its first adoption.
    let (shared, won) = (Rc::clone(&device), Rc::new(RefCell::new(Vec::new())));
    let winner = Rc::clone(&won);
    let overtake = move || *winner.borrow_mut() = shared.recover("third");
    let adoption = device.transactions.get() + 1;
    device
        .interruption
        .replace(Some((adoption, Box::new(overtake))));
    let thawed = now(device
        .tab("second")
        .recover(&device.records(), &|_, _| true));
    assert_eq!(thawed.err(), Some(Refusal::Stale.into()));
    now(won.borrow_mut()[0].record(Step::Fenced)).unwrap();
}

#[test]
fn operation_with_no_handler_here_is_left_for_whoever_has_one() {
    let device = Device::new();
    drop(device.begin(rebuild()));
    device.wait(30 * DAY_MS);
    let before = device.stored.borrow().clone();
    now(device
        .tab("worker")
        .recover(&device.records(), &|_, _| false))
    .unwrap();
    assert_eq!(*device.stored.borrow(), before);
}

#[test]
fn abandoned_download_is_aborted_at_its_hard_deadline() {
    let device = Device::new();
    drop(device.begin(promotion("2")));
    for (days, is_kept) in [(13, true), (2, false)] {
        device.wait(days * DAY_MS);
        now(device.tab("page").recover(&device.records(), &|_, _| false)).unwrap();
        assert_eq!(device.records().refers_to("2"), is_kept);
    }
}

#[test]
fn failure_asks_for_repair_only_past_the_hard_deadline() {
    let device = Device::new();
    fail(device.begin(rebuild()).unwrap(), Trouble::StorageFull);
    assert_eq!(device.only_unfinished().state, State::Open);
    device.wait(2 * DAY_MS);
    fail(device.recover("second").remove(0), Trouble::StorageFull);
    assert_eq!(device.only_unfinished().state, State::RepairRequired);
    assert!(device.recover("third").is_empty());

    let stored = device.only_unfinished();
    now(device
        .tab("user")
        .update(|log| log.reopen(&mut stored.clone())))
    .unwrap();
    assert_eq!(device.recover("third").len(), 1);
}

#[test]
fn a_year_without_signal_is_not_a_fault() {
    let device = Device::new();
    drop(device.run_to(sign_out(), Step::Purged));
    for _ in 0..365 {
        device.wait(DAY_MS);
        fail(device.recover("second").remove(0), Trouble::Unreachable);
    }
    let operation = device.only_unfinished();
    assert_eq!((operation.state, operation.trail.len()), (State::Open, 12));
}

#[test]
fn unknown_type_needs_repair_and_keeps_its_record_and_payload() {
    let device = Device::new();
    drop(device.begin(file("a")));
    device.rewrite_first("file_write", "teleport");
    assert!(device.recover("second").is_empty());
    let operation = device.only_unfinished();
    assert_eq!(operation.state, State::RepairRequired);
    assert_eq!(operation.trouble, Some(Trouble::Unknown));
    assert!(device.records().refers_to("a"));
    assert!(
        device
            .stored
            .borrow()
            .values()
            .any(|it| it.contains("teleport"))
    );
}

#[test]
fn unreadable_record_needs_repair_and_holds_up_no_other() {
    let device = Device::new();
    drop((device.begin(file("a")), device.begin(file("b"))));
    device.rewrite_first("{", "");
    assert_eq!(device.recover("second").len(), 1);
    assert_eq!(device.records().repair_count(), 1);
}

#[test]
fn newer_build_s_operation_is_left_exactly_as_it_is() {
    for step in ["begun", "a_new_step"] {
        let device = Device::new();
        drop(device.begin(promotion("2")));
        device.rewrite_first(&format!(r#""schema":{SCHEMA}"#), r#""schema":99"#);
        device.rewrite_first(r#""step":"begun""#, &format!(r#""step":"{step}""#));
        let before = device.stored.borrow()["wal/open/0000000001"].clone();
        device.wait(365 * DAY_MS);
        assert!(device.recover("old build").is_empty());
        device.complete(promotion("3"));
        let resumed = now(device.tab("old build").resume_or_begin(promotion("2")));
        assert_eq!(resumed.err(), Some(Refusal::Newer.into()));
        assert_eq!(device.stored.borrow()["wal/open/0000000001"], before);
        assert!(device.records().refers_to("2"));
    }
}

#[test]
fn earlier_build_s_operation_is_recovered() {
    let device = Device::new();
    drop(device.run_to(file("a"), Step::Moved));
    device.rewrite_first(&format!(r#""schema":{SCHEMA}"#), r#""schema":0"#);
    now(device.recover("new build")[0].commit()).unwrap();
}

#[test]
fn earlier_build_can_still_finish_what_a_rolled_back_one_took_over() {
    let device = Device::new();
    drop(device.begin(file("a")));
    device.rewrite_first(&format!(r#""schema":{SCHEMA}"#), r#""schema":0"#);
    drop(device.recover("new build"));
    assert_eq!(device.only_unfinished().schema, 0);
}

#[test]
fn tab_that_waited_for_a_purge_is_not_left_holding_the_network_step() {
    let device = Device::new();
    let mut first = device.run_to(sign_out(), Step::Fenced);
    let at_start = device.records();
    now(first.record(Step::Purged)).unwrap();
    let adopted = now(device.tab("second").recover(&at_start, &|_, _| true));
    assert!(adopted.unwrap().is_empty());
}
