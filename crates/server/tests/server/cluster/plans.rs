//! A sync costs PostgreSQL what the device holds, however long the firm's history is.

use super::{firm_with_job, until_connections};
use crate::support::*;
use jobsheet_protocol::paths;

/// 20,000 jobs, of which the office still holds the last 1,000. None is for today.
const HISTORY: &str = "
    CREATE TEMPORARY TABLE old AS
        SELECT n, md5(n::text)::uuid::text AS id, version + n AS version
        FROM firm, generate_series(1, 20000) AS n;
    INSERT INTO jobs (id, created_ms, listed_ms, first_ms, last_ms, has_extras, document)
    SELECT id, n, n, n, n, FALSE, '{}' FROM old;
    INSERT INTO feed (audience, unit_id, version, present, listed_ms)
        SELECT 'office', id, version, n > 19000, n FROM old;
    INSERT INTO audit (intent_id, commit_order, device_id, counter, user_id, unit_id, kind, synced_ms)
        SELECT id, version, id, n, id, id, 'create_job', n FROM old;
    INSERT INTO commits (version, token, audiences) SELECT version, n, '' FROM old;
    UPDATE firm SET version = version + 20000;
    ANALYZE";

#[tokio::test]
async fn syncs_read_little_of_a_long_history() {
    let (mut firm, mut office, mut engineer, job) = firm_with_job().await;
    firm.server.close().await;
    firm.execute(HISTORY).await;
    firm.restart().await;

    let first_sync = office.another().request(&[]);
    let answer = office.browser.post(paths::SYNC, &first_sync).await;
    assert_eq!(answer.refusal(), None);
    assert_eq!(engineer.act(job, one_valve()).await, APPLIED);
    engineer.another().catch_up().await;
    let news = [office.intent(job, one_valve())];
    let reply = office.exchange(&news, |r| r.push_only = true).await;
    assert_eq!(outcomes(&reply.unwrap()), [APPLIED]);
    engineer.pull().await;
    assert_eq!(office.browser.get(paths::UNDELIVERED).await.refusal(), None);

    // A connection reports what it has read as it ends.
    firm.server.close().await;
    until_connections(&firm, "application_name = 'jobsheet'", 0).await;
    for (table, most) in [("jobs", 3_000), ("audit", 200), ("commits", 200)] {
        let sql = format!(
            "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = '{table}'"
        );
        let (read,): (i64,) = firm.sql().await.row(&sql).await;
        assert!((1..most).contains(&read), "{read} rows of {table}");
    }
}
