//! Which changes lie beyond what a device holds.

use super::{Connection, history::Version};
use jobsheet_domain::{JobId, UserId};
use sqlx::{QueryBuilder, types::Text};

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
pub async fn changes_after(
    db: &mut Connection,
    held: &[(UserId, Version)],
) -> sqlx::Result<Vec<Change>> {
    let mut changes = Vec::new();
    for chunk in held.chunks(CHUNK_USERS) {
        let mut query = QueryBuilder::new("WITH held (holder, since) AS (");
        query.push_values(chunk, |mut row, &(user, version)| {
            row.push_bind(Text(user)).push_bind(version);
        });
        // CROSS JOIN holds SQLite to this order, in which each step is a range of an index.
        query.push(
            ") SELECT holder, feed.unit_id, MIN(commit_order)
             FROM held CROSS JOIN feed CROSS JOIN audit CROSS JOIN jobs
             WHERE audience = holder AND version > since
             AND audit.unit_id = feed.unit_id AND commit_order > since AND commit_order <= version
             AND user_id <> holder AND rejection IS NULL AND jobs.id = feed.unit_id
             GROUP BY holder, feed.unit_id ORDER BY 3",
        );
        let rows = query.build_query_as().fetch_all(&mut *db).await?;
        let change = |(Text(user), Text(job), version)| Change { user, job, version };
        changes.extend(rows.into_iter().map(change));
    }
    Ok(changes)
}

/// The users who have any job.
pub async fn holders(db: &mut Connection) -> sqlx::Result<Vec<UserId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM users
         WHERE EXISTS (SELECT 1 FROM feed WHERE audience = users.id AND present)",
    );
    let users = query.fetch_all(db).await?;
    Ok(users.into_iter().map(Text::into_inner).collect())
}
