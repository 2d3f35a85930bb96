//! Jobs, each stored as the JSON document that replies carry.

use super::{Connection, bulk, search, to_json};
use futures::TryStreamExt;
use jobsheet_domain::{Job, UnitId};
use jobsheet_protocol::limits::RETAIN_MS;
use sqlx::types::Text;
use std::collections::HashMap;

pub async fn load(db: &mut Connection, ids: &[UnitId]) -> sqlx::Result<HashMap<UnitId, Job>> {
    bulk::documents(db, "SELECT id, document FROM jobs WHERE id", ids).await
}

/// Every job at any of `sites`, however old.
pub async fn at(db: &mut Connection, sites: &[UnitId]) -> sqlx::Result<HashMap<UnitId, Job>> {
    bulk::documents(db, "SELECT id, document FROM jobs WHERE site_id", sites).await
}

/// Every job, in the order of the office's list.
pub async fn ids_as_listed(db: &mut Connection) -> sqlx::Result<Vec<UnitId>> {
    let query = sqlx::query_scalar("SELECT id FROM jobs ORDER BY listed_ms, id");
    query
        .fetch(db)
        .map_ok(|Text::<UnitId>(id)| id)
        .try_collect()
        .await
}

/// Any change to a settled job starts its retention afresh.
pub async fn save(db: &mut Connection, jobs: &[Job], now_ms: i64) -> sqlx::Result<()> {
    bulk::insert(
        db,
        "INSERT INTO jobs (id, created_ms, listed_ms, site_id, retire_ms, words, document)",
        jobs,
        |mut row, job| {
            row.push_bind(Text(job.id))
                .push_bind(job.created.done_ms)
                .push_bind(job.listed_ms())
                .push_bind(job.site().map(Text))
                .push_bind(job.is_settled().then_some(now_ms + RETAIN_MS))
                .push_bind(search::words_of(job))
                .push_bind(to_json(job));
        },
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
) -> sqlx::Result<Vec<(UnitId, Option<UnitId>)>> {
    sqlx::query_as(
        "UPDATE jobs SET retire_ms = NULL
         WHERE id IN (SELECT id FROM jobs WHERE retire_ms <= $1 LIMIT $2) RETURNING id, site_id",
    )
    .bind(now_ms)
    .bind(most)
    .fetch(db)
    .map_ok(|(Text(job), site): (_, Option<_>)| (job, site.map(Text::into_inner)))
    .try_collect()
    .await
}
