//! Jobs, each stored as the JSON document that replies carry.

use super::{Connection, Query, Result, documents, params, search, to_json, values};
use jobsheet_domain::{Job, RecordId, UnitId};
use jobsheet_import::export;
use jobsheet_protocol::limits::RETAIN_MS;
use std::{collections::HashMap, ops::RangeInclusive};

pub async fn load(db: &mut Connection, ids: &[UnitId]) -> Result<HashMap<UnitId, Job>> {
    documents::load(db, "SELECT id, document FROM jobs WHERE id", ids).await
}

/// Every job at any of `sites`, however old.
pub async fn at(db: &mut Connection, sites: &[UnitId]) -> Result<HashMap<UnitId, Job>> {
    documents::load(db, "SELECT id, document FROM jobs WHERE site_id", sites).await
}

/// The jobs that may have something to export from `times_ms`, in the order of the office's list.
/// With each is whether it has extras.
pub async fn to_export(
    db: &mut Connection,
    times_ms: RangeInclusive<i64>,
) -> Result<Vec<(UnitId, bool)>> {
    let sql = "SELECT id, has_extras FROM jobs WHERE last_ms >= $1 AND first_ms <= $2
        ORDER BY listed_ms, id";
    db.all(sql, params![times_ms.start(), times_ms.end()]).await
}

/// What decides a job's indexed columns.
#[derive(PartialEq, Eq)]
pub struct Keys {
    created_ms: i64,
    listed_ms: i64,
    site: Option<RecordId>,
    is_settled: bool,
}

impl Keys {
    pub fn of(job: &Job) -> Self {
        Self {
            created_ms: job.created.done_ms,
            listed_ms: job.listed_ms(),
            site: job.site(),
            is_settled: job.is_settled(),
        }
    }
}

pub struct Changed<'a> {
    pub job: &'a Job,
    /// `None` if it is new.
    pub stored: Option<&'a Keys>,
    pub now_ms: i64,
}

/// Any change to a settled job starts its retention afresh.
pub async fn save(db: &mut Connection, jobs: &[Changed<'_>]) -> Result<()> {
    // SQLite rewrites the indexes of every column that is set, even to the value that it had.
    let (mut in_place, mut moved) = (Vec::new(), Vec::new());
    for &Changed {
        job,
        stored,
        now_ms,
    } in jobs
    {
        let keys = Keys::of(job);
        let rows = match stored.is_none_or(|stored| *stored == keys && !keys.is_settled) {
            true => &mut in_place,
            false => &mut moved,
        };
        let times_ms = export::times_of(job);
        rows.push(values![
            job.id,
            keys.created_ms,
            keys.listed_ms,
            keys.site,
            keys.is_settled.then_some(now_ms + RETAIN_MS),
            times_ms.start(),
            times_ms.end(),
            !job.extras.is_empty(),
            search::words_of(job),
            to_json(job)
        ]);
    }
    let head = "INSERT INTO jobs (id, created_ms, listed_ms, site_id, retire_ms, first_ms, last_ms,
        has_extras, words, document)";
    let text = "ON CONFLICT (id) DO UPDATE SET first_ms = excluded.first_ms,
        last_ms = excluded.last_ms, has_extras = excluded.has_extras, words = excluded.words,
        document = excluded.document";
    db.insert(head, &in_place, text).await?;
    let all = format!(
        "{text}, created_ms = excluded.created_ms, listed_ms = excluded.listed_ms,
         site_id = excluded.site_id, retire_ms = excluded.retire_ms"
    );
    db.insert(head, &moved, &all).await
}

/// The jobs whose retention has run out. Each site's are together, as retiring any of them
/// reads every job there.
pub async fn due_to_retire(db: &mut Connection, now_ms: i64) -> Result<Vec<UnitId>> {
    let sql = "SELECT id FROM jobs WHERE retire_ms <= $1 ORDER BY site_id, id";
    db.values(sql, params![now_ms]).await
}

/// Marks as retired those of `ids`, at least one, that are still due. Returns each with its site.
pub async fn retire(
    db: &mut Connection,
    ids: &[UnitId],
    now_ms: i64,
) -> Result<Vec<(UnitId, Option<UnitId>)>> {
    // The plus keeps either planner from reading every due job by that column's index.
    let mut query = Query::new("UPDATE jobs SET retire_ms = NULL WHERE +retire_ms <= ");
    query.bind(now_ms).push(" AND id IN (");
    for (at, id) in ids.iter().enumerate() {
        query.push(if at == 0 { "" } else { ", " }).bind(*id);
    }
    query.push(") RETURNING id, site_id");
    db.all(&query.sql, &query.params).await
}
