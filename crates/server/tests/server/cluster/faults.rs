//! A server or the database dies.

use super::{
    BLOCKED, LISTENING, firm_with_job,
    node::{Node, SERVE},
    through, until_connections,
};
use crate::{events::Events, support::*};
use jobsheet_protocol::ApiError;

/// The commit of any intent waits, once it has been asked for, until the lock is let go.
const HOLD_COMMITS: &str = "
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
        AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON audit INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION hold();
    SELECT pg_advisory_lock(1)";

/// Kills a server while `hold` keeps the second of three batches waiting, and then finishes the
/// drain on another. Gives how many intents the dead server stored.
async fn kill_mid_drain(hold: &str) -> i64 {
    let (firm, _, mut engineer, job) = firm_with_job().await;
    let intents = Vec::from_iter((0..30).map(|_| engineer.intent(job, one_valve())));
    let node = Node::start(command(&firm.data(), SERVE)).await;
    let mut phone = through(&node.link, &engineer);
    assert_eq!(outcomes(&phone.push(&intents[..10]).await), [APPLIED; 10]);

    let db = firm.sql().await;
    db.execute(hold).await;
    let (cut_off, ()) = tokio::join!(phone.exchange(&intents[10..20], |_| {}), async {
        until_connections(&firm, BLOCKED, 1).await;
        drop(node);
    });
    assert_eq!(cut_off.err(), Some(ApiError::Unavailable));
    drop(db);
    until_connections(&firm, "backend_xid IS NOT NULL", 0).await;
    let stored = firm.count("audit WHERE kind = 'add_part'").await;

    let mut phone = through(&engineer.browser.link, &phone);
    let reply = phone.push(&intents[10..]).await;
    assert_eq!(outcomes(&reply), [APPLIED; 20]);
    assert!(!reply.changes.unwrap().reset && phone.has_valves(job, 30));
    stored
}

#[tokio::test]
async fn server_killed_before_its_commit_leaves_nothing_and_another_finishes_the_drain() {
    assert_eq!(kill_mid_drain("BEGIN; LOCK firm IN SHARE MODE").await, 10);
}

#[tokio::test]
async fn server_killed_during_its_commit_leaves_receipts_for_another_to_give() {
    assert_eq!(kill_mid_drain(HOLD_COMMITS).await, 20);
}

#[tokio::test]
async fn servers_and_streams_carry_on_after_the_database_crashes() {
    let mut postgres = Postgres::new();
    let url = postgres.local_url("postgres");
    let firm = Firm::on(false, |config| {
        config.storage = attach(&config.storage.data, url);
    });
    let (firm, mut office, mut engineer, job) = firm.await.and_job().await;
    assert_eq!(engineer.act(job, one_valve()).await, APPLIED);
    let (_twin, link) = firm.twin().await;
    let mut phone = Events::open(&through(&link, &engineer)).await;
    office.act(job, note("Before")).await;
    phone.expect_from(&office).await;
    until_connections(&firm, LISTENING, 2).await;

    postgres.crash();
    let batch = [engineer.intent(job, one_valve())];
    let refused = engineer.exchange(&batch, |_| {}).await;
    assert_eq!(refused.err(), Some(ApiError::Unavailable));
    assert_eq!(firm.browser().get("/healthz").await.status, 503);

    postgres.start();
    assert_eq!(phone.next().await.unwrap(), "data: *");
    let reply = engineer.push(&batch).await;
    assert_eq!(outcomes(&reply), [APPLIED]);
    assert!(!reply.changes.unwrap().reset && engineer.has_valves(job, 2));
    phone.expect_from(&engineer).await;
}

#[tokio::test]
async fn commit_made_while_a_server_is_not_listening_is_announced_when_it_is() {
    let (mut firm, mut office, engineer, job) = firm_with_job().await;
    firm.restart().await;
    let mut phone = Events::open(&engineer).await;
    office.act(job, note("Before")).await;
    phone.expect_from(&office).await;
    until_connections(&firm, LISTENING, 1).await;

    // The listener cannot come back until the commit is over.
    let (db, server) = (firm.sql().await, Database::server().await);
    let (name,): (String,) = db.row("SELECT current_database()::text").await;
    let admit = |is_open| format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {is_open}");
    server.execute(&admit(false)).await;
    let cut = format!(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
         WHERE datname = '{name}' AND {LISTENING}"
    );
    server.execute(&cut).await;
    assert_eq!(office.act(job, one_valve()).await, APPLIED);
    server.execute(&admit(true)).await;
    assert_eq!(phone.next().await.unwrap(), "data: *");
}
