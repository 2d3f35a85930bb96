//! Jobs, each stored as the JSON document that replies carry.

use super::{Connection, bulk, to_json, unreadable};
use jobsheet_domain::{Job, JobId};
use jobsheet_protocol::limits::RETAIN_MS;
use sqlx::{QueryBuilder, types::Text};
use std::collections::HashMap;

pub async fn load(db: &mut Connection, ids: &[JobId]) -> sqlx::Result<HashMap<JobId, Job>> {
    let head = || QueryBuilder::new("SELECT id, document FROM jobs WHERE id");
    let rows: Vec<(Text<JobId>, String)> = bulk::select_in(db, head, ids).await?;
    let jobs = rows.into_iter().map(|(Text(id), document)| {
        let job = serde_json::from_str(&document).map_err(|_| unreadable("job", id))?;
        Ok((id, job))
    });
    jobs.collect()
}

/// Any change to a settled job starts its retention afresh.
pub async fn save(db: &mut Connection, jobs: &[Job], now_ms: i64) -> sqlx::Result<()> {
    bulk::insert(
        db,
        "INSERT INTO jobs (id, listed_ms, retire_ms, document)",
        jobs,
        |mut row, job| {
            row.push_bind(Text(job.id))
                .push_bind(job.listed_ms())
                .push_bind(job.is_settled().then_some(now_ms + RETAIN_MS))
                .push_bind(to_json(job));
        },
        "ON CONFLICT (id) DO UPDATE SET listed_ms = excluded.listed_ms,
             retire_ms = excluded.retire_ms, document = excluded.document",
    )
    .await
}

/// Marks as retired, and returns, up to `most` of the jobs whose retention has run out.
pub async fn retire_due(db: &mut Connection, now_ms: i64, most: i64) -> sqlx::Result<Vec<JobId>> {
    let ids: Vec<Text<JobId>> = sqlx::query_scalar(
        "UPDATE jobs SET retire_ms = NULL
         WHERE id IN (SELECT id FROM jobs WHERE retire_ms <= $1 LIMIT $2) RETURNING id",
    )
    .bind(now_ms)
    .bind(most)
    .fetch_all(db)
    .await?;
    Ok(ids.into_iter().map(Text::into_inner).collect())
}
