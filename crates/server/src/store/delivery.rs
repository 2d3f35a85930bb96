//! Which changes lie beyond what a device holds.

use super::{Connection, Query, Result, history::Version, params};
use jobsheet_domain::{JobId, UserId};

/// In one statement, well within either database's limit on parameters.
const CHUNK_USERS: usize = 1_000;

pub struct Change {
    pub user: UserId,
    pub job: JobId,
    /// The earliest that the user lacks.
    pub version: Version,
}

/// For each user, the jobs now or once theirs that someone else has changed since the version
/// beside them. Their own work, and a job's retirement, are no news to them.
pub async fn changes_after(db: &mut Connection, held: &[(UserId, Version)]) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for chunk in held.chunks(CHUNK_USERS) {
        let mut query = Query::new("WITH held (holder, since) AS (VALUES ");
        for (n, &(user, version)) in chunk.iter().enumerate() {
            query.push(if n == 0 { "(" } else { ", (" }).bind(user);
            query.push(", CAST(").bind(version).push(" AS BIGINT))");
        }
        // CROSS JOIN holds SQLite to this order, in which each step is a range of an index.
        // `news_version` only spares it the audit rows of the jobs that nobody else has touched.
        query.push(
            ") SELECT holder, feed.unit_id, MIN(commit_order)
             FROM held CROSS JOIN feed CROSS JOIN audit CROSS JOIN jobs
             WHERE audience = holder AND version > since AND news_version > since
             AND audit.unit_id = feed.unit_id AND commit_order > since AND commit_order <= version
             AND user_id <> holder AND rejection IS NULL AND jobs.id = feed.unit_id
             GROUP BY holder, feed.unit_id ORDER BY 3",
        );
        // Every sync asks about its own user.
        let rows = match held.len() {
            1 => db.range(&query.sql, &query.params).await?,
            _ => db.all(&query.sql, &query.params).await?,
        };
        let change = |(user, job, version)| Change { user, job, version };
        changes.extend(rows.into_iter().map(change));
    }
    Ok(changes)
}

/// The users who have any job.
pub async fn holders(db: &mut Connection) -> Result<Vec<UserId>> {
    let sql = "SELECT id FROM users
        WHERE EXISTS (SELECT 1 FROM feed WHERE audience = users.id AND present)";
    db.values(sql, params![]).await
}
