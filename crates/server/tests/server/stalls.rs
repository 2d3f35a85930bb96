//! When an intent cannot be decided, everything before it commits and nothing after it does.

use crate::support::*;
use jobsheet_domain::{Action, IntentId};
use jobsheet_protocol::{Stall, StallCause};

fn stall(id: IntentId, cause: StallCause) -> Option<Stall> {
    Some(Stall { id, cause })
}

/// `how` is one of SQLite's ways of failing a statement.
async fn pauses_at_the_fifth_intent_and_resumes(how: &str) {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let batch: Vec<_> = (0..9).map(|_| engineer.intent(job, one_valve())).collect();
    let fifth = batch[4].id;
    firm.execute(&format!(
        "CREATE TRIGGER fault BEFORE INSERT ON audit WHEN NEW.intent_id = '{fifth}'
         BEGIN SELECT RAISE({how}, 'fault'); END"
    ))
    .await;

    let reply = engineer.push(&batch).await;
    assert_eq!(outcomes(&reply), [APPLIED; 4]);
    assert_eq!(reply.stall, stall(fifth, StallCause::Transient));
    assert!(engineer.has_valves(job, 4));

    firm.execute("DROP TRIGGER fault").await;
    let reply = engineer.push(&batch[4..]).await;
    assert_eq!((outcomes(&reply), reply.stall), (vec![APPLIED; 5], None));
    let records = engineer.replica[&job]
        .timeline
        .iter()
        .map(|record| record.id);
    assert!(records.eq(batch.iter().map(|intent| intent.id.into())));
}

#[tokio::test]
async fn failed_statement_pauses_the_batch_at_its_intent() {
    pauses_at_the_fifth_intent_and_resumes("ABORT").await;
}

#[tokio::test]
async fn writer_recovers_when_sqlite_rolls_back_by_itself() {
    // On PostgreSQL any error dooms the transaction, so there this repeats the test above.
    pauses_at_the_fifth_intent_and_resumes("ROLLBACK").await;
}

#[tokio::test]
async fn receipt_is_not_stored_without_its_effect() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let fault = "CREATE TRIGGER fault BEFORE UPDATE ON feed BEGIN SELECT RAISE(FAIL, 'fault'); END";
    firm.execute(fault).await;
    let batch = [engineer.intent(job, one_valve())];
    let reply = engineer.push(&batch).await;
    assert_eq!(reply.stall, stall(batch[0].id, StallCause::Transient));
    assert_eq!(firm.count("audit WHERE kind = 'add_part'").await, 0);
    assert_eq!(firm.count("jobs WHERE document LIKE '%Valve%'").await, 0);
}

#[tokio::test]
async fn intent_from_a_newer_app_waits_and_holds_back_the_rest() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let mut batch = [(); 3].map(|()| engineer.intent(job, one_valve()));
    batch[1].version = Action::VERSION + 1;
    let reply = engineer.push(&batch).await;
    assert_eq!(outcomes(&reply), [APPLIED]);
    assert_eq!(reply.stall, stall(batch[1].id, StallCause::TooNew));
    assert_eq!(firm.count("audit WHERE kind != 'create_job'").await, 1);
}

#[tokio::test]
async fn intent_already_decided_gets_its_receipt_even_behind_a_stall() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let mut batch = [(); 2].map(|()| engineer.intent(job, one_valve()));
    batch[0].version = Action::VERSION + 1;
    engineer.clone().push(&batch[1..]).await;
    let reply = engineer.push(&batch).await;
    assert_eq!(reply.stall, stall(batch[0].id, StallCause::TooNew));
    assert_eq!(outcomes(&reply), [APPLIED]);
    assert_eq!(reply.receipts[0].id, batch[1].id);
}
