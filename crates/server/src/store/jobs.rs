//! Jobs, each stored as the JSON document that replies carry.

use super::{Connection, Result, documents, params, search, to_json, values};
use jobsheet_domain::{Job, UnitId};
use jobsheet_protocol::limits::RETAIN_MS;
use std::collections::HashMap;

pub async fn load(db: &mut Connection, ids: &[UnitId]) -> Result<HashMap<UnitId, Job>> {
    documents::load(db, "SELECT id, document FROM jobs WHERE id", ids).await
}

/// Every job at any of `sites`, however old.
pub async fn at(db: &mut Connection, sites: &[UnitId]) -> Result<HashMap<UnitId, Job>> {
    documents::load(db, "SELECT id, document FROM jobs WHERE site_id", sites).await
}

/// Every job, in the order of the office's list.
pub async fn ids_as_listed(db: &mut Connection) -> Result<Vec<UnitId>> {
    db.values("SELECT id FROM jobs ORDER BY listed_ms, id", params![])
        .await
}

/// Any change to a settled job starts its retention afresh.
pub async fn save(db: &mut Connection, jobs: &[Job], now_ms: i64) -> Result<()> {
    let row = |job: &Job| {
        values![
            job.id,
            job.created.done_ms,
            job.listed_ms(),
            job.site(),
            job.is_settled().then_some(now_ms + RETAIN_MS),
            search::words_of(job),
            to_json(job)
        ]
    };
    db.insert(
        "INSERT INTO jobs (id, created_ms, listed_ms, site_id, retire_ms, words, document)",
        &Vec::from_iter(jobs.iter().map(row)),
        "ON CONFLICT (id) DO UPDATE SET created_ms = excluded.created_ms,
             listed_ms = excluded.listed_ms, site_id = excluded.site_id,
             retire_ms = excluded.retire_ms, words = excluded.words, document = excluded.document",
    )
    .await
}

/// Marks as retired up to `most` of the jobs whose retention has run out. Returns each with its
/// site.
pub async fn retire_due(
    db: &mut Connection,
    now_ms: i64,
    most: i64,
) -> Result<Vec<(UnitId, Option<UnitId>)>> {
    let sql = "UPDATE jobs SET retire_ms = NULL
        WHERE id IN (SELECT id FROM jobs WHERE retire_ms <= $1 LIMIT $2) RETURNING id, site_id";
    db.all(sql, params![now_ms, most]).await
}
