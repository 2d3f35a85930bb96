//! A database that has gone back in time is noticed.

use crate::support::*;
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
