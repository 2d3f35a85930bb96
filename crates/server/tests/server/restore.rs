//! A database that has gone back in time is noticed.

use crate::support::*;
use jobsheet_domain::{Action, Activity, Flag, Part, Quantity, Rejection, Role, Span};
use jobsheet_protocol::{ApiError, Cursor};

const UNKNOWN: Option<ApiError> = Some(ApiError::UnknownCursor);

#[tokio::test]
async fn restore_is_noticed_even_after_new_writes_pass_the_old_cursor() {
    let (mut firm, mut office, mut engineer, job) = Firm::with_job().await;
    firm.back_up().await;
    let lost = [engineer.intent(job, one_valve())];
    engineer.push(&lost).await;
    firm.restore().await;

    office.cursor = None;
    let newer = [engineer.intent(job, one_valve())];
    for _ in 0..3 {
        assert_eq!(engineer.exchange(&newer, |_| {}).await.err(), UNKNOWN);
        assert_eq!(
            office.act(job, note("Written after the restore")).await,
            APPLIED
        );
    }
    assert_eq!(
        engineer.exchange(&[], |r| r.refill = true).await.err(),
        UNKNOWN
    );
    assert!(office.has_valves(job, 0));

    engineer.cursor = None;
    engineer
        .exchange(&lost, |r| r.push_only = true)
        .await
        .unwrap();
    assert!(engineer.push(&newer).await.changes.unwrap().reset);
    assert!(engineer.has_valves(job, 2));
}

#[tokio::test]
async fn cursor_vouches_for_a_rejection_that_changed_no_job() {
    let (mut firm, _, mut engineer, job) = Firm::with_job().await;
    firm.back_up().await;
    let batch = [engineer.intent(job, note(""))];
    let reply = engineer.exchange(&batch, |r| r.push_only = true).await;
    assert_ne!(outcomes(&reply.unwrap()), [APPLIED]);
    firm.restore().await;
    assert_eq!(engineer.exchange(&[], |_| {}).await.err(), UNKNOWN);
}

#[tokio::test]
async fn cursor_from_before_the_backup_starts_again_too() {
    let (mut firm, mut office, mut engineer, job) = Firm::with_job().await;
    office.act(job, one_valve()).await;
    firm.back_up().await;
    office.act(job, one_valve()).await;
    firm.restore().await;
    assert_eq!(engineer.exchange(&[], |_| {}).await.err(), UNKNOWN);
    engineer.cursor = None;
    assert!(engineer.pull().await.reset);
    assert!(engineer.has_valves(job, 1));
}

#[tokio::test]
async fn garbled_cursor_is_unknown() {
    let (_firm, _, mut engineer, _) = Firm::with_job().await;
    let good = engineer.cursor.clone().unwrap().0;
    let past_the_head = format!("{good}99");
    for garbled in [
        String::new(),
        "x.y".into(),
        format!("{good}.1"),
        past_the_head,
    ] {
        let exchange = engineer.exchange(&[], |r| r.cursor = Some(Cursor(garbled)));
        assert_eq!(exchange.await.err(), UNKNOWN);
    }
}

#[tokio::test]
async fn removal_that_overtakes_its_evidence_comes_back_and_a_second_one_is_harmless() {
    let (mut firm, mut office, mut engineer, job) = Firm::with_job().await;
    firm.back_up().await;
    let span = Span {
        start_ms: START_MS - 3_600_000,
        end_ms: Some(START_MS - 1),
    };
    let activity = Activity::Work;
    let logged = [engineer.intent(job, Action::AddTime { activity, span })];
    let remove = Action::Remove {
        evidence: logged[0].id.into(),
    };
    let removal = [office.intent(job, remove.clone())];
    engineer.push(&logged).await;
    assert_eq!(outcomes(&office.push(&removal).await), [APPLIED]);
    firm.restore().await;

    (office.cursor, engineer.cursor) = (None, None);
    assert_eq!(
        outcomes(&office.push(&removal).await),
        [rejected(Rejection::Gone)]
    );
    assert_eq!(outcomes(&engineer.push(&logged).await), [APPLIED]);
    for _ in 0..2 {
        assert_eq!(office.act(job, remove.clone()).await, APPLIED);
        assert!(office.replica[&job].timeline.is_empty());
    }
}

#[tokio::test]
async fn stranger_may_add_evidence_for_30_days_after_a_restore_and_learns_nothing() {
    let (mut firm, mut office, mut engineer, job) = Firm::with_job().await;
    let mut stranger = firm.hire("stranger", Role::Engineer).await;
    let theirs = [engineer.intent(job, one_valve())];
    engineer.push(&theirs).await;
    let not_yours = rejected(Rejection::NotYours);
    assert_eq!(stranger.act(job, one_valve()).await, not_yours);
    firm.back_up().await;
    firm.restore().await;

    (office.cursor, stranger.cursor) = (None, None);
    let take_back = Action::AddPart {
        part: Part::named("Valve"),
        quantity: Quantity::units(-1),
    };
    let evidence = theirs[0].id.into();
    for refused in [
        take_back.clone(),
        Action::Remove { evidence },
        complete(job),
    ] {
        assert_eq!(stranger.act(job, refused).await, not_yours);
    }
    for accepted in [one_valve(), take_back] {
        assert_eq!(stranger.act(job, accepted).await, APPLIED);
    }
    assert!(stranger.replica.is_empty());
    office.pull().await;
    let flags = office.replica[&job].timeline.iter().map(|it| it.stamp.flag);
    assert!(flags.eq([None, Some(Flag::Reassigned), Some(Flag::Reassigned)]));

    firm.age(30 * DAY_MS).await;
    assert_eq!(stranger.act(job, note("In time")).await, APPLIED);
    firm.advance(1);
    assert_eq!(stranger.act(job, note("Too late")).await, not_yours);
}

#[tokio::test]
async fn cursor_issued_while_the_clock_ran_fast_is_no_second_restore() {
    let (mut firm, mut office, mut engineer, job) = Firm::with_job().await;
    firm.back_up().await;
    firm.advance(DAY_MS);
    engineer.act(job, one_valve()).await;
    firm.advance(-DAY_MS);
    firm.restore().await;
    assert_eq!(engineer.exchange(&[], |_| {}).await.err(), UNKNOWN);
    office.cursor = None;
    assert!(office.pull().await.reset);
    let noticed = format!("firm WHERE restored_ms = {START_MS}");
    assert_eq!(firm.count(&noticed).await, 1);
}

#[tokio::test]
async fn file_whose_time_of_birth_was_unknown_is_not_taken_for_a_copy() {
    let (mut firm, _, mut engineer, _) = Firm::in_folder().await.and_job().await;
    let inode = "substr(file_mark, 1, instr(file_mark, ' '))";
    firm.execute(&format!("UPDATE firm SET file_mark = {inode} || '0'"))
        .await;
    firm.restart().await;
    assert!(!engineer.pull().await.reset);

    firm.execute("UPDATE firm SET file_mark = '1 0'").await;
    firm.restart().await;
    let refusal = engineer.exchange(&[], |_| {}).await.err();
    assert_eq!(refusal, Some(ApiError::SignedOut));
}
