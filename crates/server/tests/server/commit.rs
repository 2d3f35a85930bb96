//! Each intent takes effect once, and is answered the same way every time.

use crate::support::*;
use jobsheet_domain::{Rejection, Role};
use jobsheet_protocol::{Envelope, Withdrawal, limits::BATCH_INTENTS, paths};
use serde_json::value::RawValue;

fn withdrawal(intent: &Envelope) -> Withdrawal {
    let Envelope {
        id, counter, unit, ..
    } = *intent;
    Withdrawal { id, counter, unit }
}

fn with_action(intent: &Envelope, json: &str) -> Envelope {
    let action = RawValue::from_string(json.into()).unwrap();
    Envelope {
        action,
        ..intent.clone()
    }
}

#[tokio::test]
async fn audit_row_says_who_did_what_and_when_it_synced() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    firm.advance(5_000);
    engineer.act(job, note("Flue is clear")).await;
    let row = format!(
        r#"audit WHERE user_id = '{}' AND device_id = '{}' AND unit_id = '{job}' AND counter = 1
           AND kind = 'add_note' AND action = '{{"add_note":{{"text":"Flue is clear"}}}}'
           AND action_version = 1 AND done_ms = {START_MS} - 1 AND synced_ms = {START_MS} + 5000
           AND rejection IS NULL AND commit_order = (SELECT version FROM firm)"#,
        engineer.user(),
        engineer.id,
    );
    assert_eq!(firm.count(&row).await, 1);
}

#[tokio::test]
async fn batch_applies_in_order_and_goes_on_past_a_rejection() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let batch = [note("First"), note(" "), note("Third")].map(|note| engineer.intent(job, note));
    let reply = engineer.push(&batch).await;
    let applied: Vec<_> = outcomes(&reply).iter().map(|one| *one == APPLIED).collect();
    assert_eq!(applied, [true, false, true]);
    let records: Vec<_> = engineer.replica[&job]
        .timeline
        .iter()
        .map(|r| r.id)
        .collect();
    assert_eq!(records, [batch[0].id.into(), batch[2].id.into()]);
}

#[tokio::test]
async fn full_batch_commits_in_one_transaction() {
    let (firm, mut office, ..) = Firm::with_job().await;
    let commits = firm.count("commits").await;
    let batch: Vec<_> = (0..BATCH_INTENTS)
        .map(|_| office.creation(new_job(None)))
        .collect();
    assert_eq!(
        outcomes(&office.push(&batch).await),
        [APPLIED; BATCH_INTENTS]
    );
    assert_eq!(office.replica.len(), BATCH_INTENTS + 1);
    assert_eq!(firm.count("commits").await, commits + 1);
}

#[tokio::test]
async fn lost_reply_retried_from_two_tabs_and_after_a_restart_applies_once() {
    let (mut firm, _, mut engineer, job) = Firm::with_job().await;
    let batch = [engineer.intent(job, one_valve())];
    let request = engineer.request(&batch);
    drop(engineer.browser.post(paths::SYNC, &request).await);

    let (mut one, mut two) = (engineer.clone(), engineer.clone());
    let (first, second) = tokio::join!(one.push(&batch), two.push(&batch));
    firm.restart().await;
    for reply in [first, second, engineer.push(&batch).await] {
        assert_eq!(outcomes(&reply), [APPLIED]);
    }
    assert!(engineer.has_valves(job, 1));
    assert_eq!(firm.count("audit WHERE kind = 'add_part'").await, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn simultaneous_first_sends_apply_each_intent_once() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    let shared = engineer.intent(job, one_valve());
    let mut senders = tokio::task::JoinSet::new();
    for _ in 0..10 {
        let batch = [shared.clone(), engineer.intent(job, one_valve())];
        let mut tab = engineer.clone();
        senders.spawn(async move { outcomes(&tab.push(&batch).await) });
    }
    assert_eq!(senders.join_all().await, vec![[APPLIED; 2]; 10]);
    office.pull().await;
    assert!(office.has_valves(job, 11));
}

#[tokio::test]
async fn rejection_stands_even_once_the_intent_could_apply() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    let user = Some(engineer.user());
    office.act(job, assign(job, user, None)).await;
    let batch = [engineer.intent(job, complete(job))];
    let first = outcomes(&engineer.push(&batch).await);
    assert_eq!(first, [rejected(Rejection::Reassigned { to: None })]);
    office.act(job, assign(job, None, user)).await;
    assert_eq!(outcomes(&engineer.push(&batch).await), first);
}

#[tokio::test]
async fn id_with_other_content_is_refused_and_overwrites_nothing() {
    let (firm, mut office, mut engineer, job) = Firm::with_job().await;
    let other_job = office.create(Some(engineer.user())).await;
    let first = engineer.intent(job, one_valve());
    let impostors = [
        with_action(&first, r#""delete""#),
        Envelope {
            unit: other_job.into(),
            ..first.clone()
        },
        Envelope {
            done_ms: 7,
            ..first.clone()
        },
    ];
    let first = [first];
    engineer.push(&first).await;
    let reused = [rejected(Rejection::IdReused)];
    for impostor in impostors {
        assert_eq!(outcomes(&engineer.push(&[impostor]).await), reused);
    }
    assert_eq!(outcomes(&office.push(&first).await), reused);
    assert_eq!(outcomes(&engineer.push(&first).await), [APPLIED]);
    assert!(engineer.has_valves(job, 1) && engineer.has_valves(other_job, 0));
    assert_eq!(firm.count("audit").await, 3);
}

#[tokio::test]
async fn id_repeated_within_a_batch_applies_once() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let first = engineer.intent(job, one_valve());
    let batch = [
        first.clone(),
        first.clone(),
        with_action(&first, r#""delete""#),
    ];
    let reply = engineer.push(&batch).await;
    assert_eq!(outcomes(&reply), [APPLIED, rejected(Rejection::IdReused)]);
    assert!(engineer.has_valves(job, 1));
}

#[tokio::test]
async fn same_action_spelled_differently_is_a_repeat() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let first = engineer.intent(job, one_valve());
    let respelled = with_action(
        &first,
        r#"{ "add_part": {"quantity": 1000000, "part": {"name": "Valve"}} }"#,
    );
    engineer.push(&[first]).await;
    assert_eq!(outcomes(&engineer.push(&[respelled]).await), [APPLIED]);
    assert!(engineer.has_valves(job, 1));
}

#[tokio::test]
async fn phone_restored_from_a_backup_may_reuse_counters() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let mut restored = engineer.clone();
    engineer.act(job, one_valve()).await;
    assert_eq!(restored.act(job, one_valve()).await, APPLIED);
    assert!(restored.has_valves(job, 2));
}

#[tokio::test]
async fn malformed_intent_is_a_stored_rejection_that_spoils_no_other() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let nested = format!("{}{}", "[".repeat(20), "]".repeat(20));
    let batch = [
        with_action(&engineer.intent(job, one_valve()), &nested),
        engineer.intent(job, one_valve()),
    ];
    for _ in 0..2 {
        let reply = engineer.push(&batch).await;
        assert_eq!(outcomes(&reply), [rejected(Rejection::Malformed), APPLIED]);
    }
    assert_eq!(firm.count("audit WHERE kind = 'malformed'").await, 1);
}

#[tokio::test]
async fn withdrawn_intent_never_applies_however_late_it_arrives() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let batch = [engineer.intent(job, one_valve())];
    let withdraw = engineer.exchange(&batch, |r| r.withdrawals = vec![withdrawal(&batch[0])]);
    let withdrawn = [rejected(Rejection::Withdrawn)];
    assert_eq!(outcomes(&withdraw.await.unwrap()), withdrawn);
    assert_eq!(outcomes(&engineer.push(&batch).await), withdrawn);
    assert!(engineer.has_valves(job, 0));
}

#[tokio::test]
async fn withdrawal_that_comes_too_late_gets_the_stored_receipt() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    let batch = [engineer.intent(job, one_valve())];
    engineer.push(&batch).await;
    for (device, outcome) in [
        (&mut engineer, APPLIED),
        (&mut office, rejected(Rejection::IdReused)),
    ] {
        let withdraw = device.exchange(&[], |r| r.withdrawals = vec![withdrawal(&batch[0])]);
        assert_eq!(outcomes(&withdraw.await.unwrap()), [outcome]);
    }
}

#[tokio::test]
async fn awaiting_gets_this_users_decided_intents_with_their_jobs() {
    let firm = Firm::new().await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    let mut admin = firm.hire("admin", Role::Admin).await;
    let (own, theirs) = (office.create(None).await, admin.create(None).await);
    let unsent = office.creation(new_job(None)).unit.job();
    office.pull().await;

    let ids = [own, theirs, unsent].map(|job| jobsheet_domain::IntentId(job.0));
    let reply = office
        .exchange(&[], |r| r.awaiting = ids.into())
        .await
        .unwrap();
    assert_eq!(outcomes(&reply), [APPLIED]);
    assert_eq!(reply.receipts[0].id, ids[0]);
    assert_eq!(reply.changes.unwrap().jobs, [office.replica[&own].clone()]);
}
