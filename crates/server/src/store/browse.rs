//! Reading all of history, a slice at a time. Each slice resumes from a key that never changes.

use super::{Connection, Db, feed::Feed, history::Version, search, unreadable};
use crate::commit::Entry;
use futures::TryStreamExt;
use jobsheet_domain::{Audience, DeviceId, Job, JobId, Record, RecordId, UnitId};
use jobsheet_protocol::limits::PAGE_BYTES;
use serde::de::DeserializeOwned;
use sqlx::{FromRow, QueryBuilder, Row, sqlite::SqliteRow, types::Text};
use std::{fmt, str::FromStr};

pub struct Slice<K, T> {
    pub items: Vec<T>,
    /// The last item's key, if the slice filled before the rows ran out.
    pub stopped_at: Option<K>,
}

pub struct JobKey {
    created_ms: i64,
    id: JobId,
}

pub struct Audited {
    pub entry: Entry,
    pub device: DeviceId,
    pub kind: String,
    pub synced_ms: i64,
}

pub enum Unit {
    Job(Box<Job>),
    Record(Record),
}

impl fmt::Display for JobKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.created_ms, self.id)
    }
}

impl FromStr for JobKey {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (created_ms, id) = text.split_once('.').ok_or(())?;
        Ok(Self {
            created_ms: created_ms.parse().map_err(drop)?,
            id: id.parse().map_err(drop)?,
        })
    }
}

/// The jobs that have all of `words`, newest first.
pub async fn jobs(
    db: &mut Connection,
    words: &str,
    after: Option<JobKey>,
    most: u16,
) -> sqlx::Result<Slice<JobKey, Job>> {
    let mut query =
        QueryBuilder::new("SELECT id, created_ms, document FROM jobs WHERE words IS NOT NULL");
    search::push_conditions(&mut query, words);
    if let Some(JobKey { created_ms, id }) = after {
        query.push(" AND (created_ms, id) < (");
        query.push_bind(created_ms).push(", ");
        query.push_bind(Text(id)).push(")");
    }
    query.push(" ORDER BY created_ms DESC, id DESC");
    slice(db, query, most, "document", |row| {
        let (created_ms, Text(id)) = (row.try_get("created_ms")?, row.try_get("id")?);
        Ok((JobKey { created_ms, id }, document(row)?))
    })
    .await
}

pub async fn records(
    db: &mut Connection,
    after: Option<RecordId>,
    most: u16,
) -> sqlx::Result<Slice<RecordId, Record>> {
    let mut query = QueryBuilder::new("SELECT id, document FROM records");
    if let Some(after) = after {
        query.push(" WHERE id > ").push_bind(Text(after));
    }
    query.push(" ORDER BY id");
    slice(db, query, most, "document", |row| {
        document(row).map(|record: Record| (record.id, record))
    })
    .await
}

pub async fn audit(
    db: &mut Connection,
    unit: UnitId,
    after: Option<Version>,
    most: u16,
) -> sqlx::Result<Slice<Version, Audited>> {
    let mut query = QueryBuilder::new("SELECT * FROM audit WHERE unit_id = ");
    query.push_bind(Text(unit)).push(" AND commit_order > ");
    query.push_bind(after.unwrap_or_default());
    query.push(" ORDER BY commit_order");
    slice(db, query, most, "action", audited).await
}

/// Engineers' rejected intents about jobs, newest first, apart from those that have been resolved.
pub async fn unresolved(
    db: &mut Connection,
    before: Option<Version>,
    most: u16,
) -> sqlx::Result<Slice<Version, Audited>> {
    let mut query = QueryBuilder::new(
        "SELECT * FROM audit WHERE rejection IS NOT NULL AND action IS NOT NULL
         AND kind NOT IN ('create_record', 'edit_record', 'add_asset', 'archive')
         AND EXISTS (SELECT 1 FROM users WHERE id = audit.user_id AND role = 'engineer')
         AND NOT EXISTS (SELECT 1 FROM records WHERE id = audit.unit_id)
         AND NOT EXISTS (SELECT 1 FROM audit AS later
                         WHERE later.resolves = audit.intent_id AND later.unit_id = audit.unit_id)
         AND commit_order < ",
    );
    query.push_bind(before.unwrap_or(Version::MAX));
    query.push(" ORDER BY commit_order DESC");
    slice(db, query, most, "action", audited).await
}

fn audited(row: &SqliteRow) -> sqlx::Result<(Version, Audited)> {
    let Text(device) = row.try_get("device_id")?;
    let audited = Audited {
        entry: Entry::from_row(row)?,
        device,
        kind: row.try_get("kind")?,
        synced_ms: row.try_get("synced_ms")?,
    };
    Ok((row.try_get("commit_order")?, audited))
}

/// The units that have changed since `after`, whether or not the office's devices still hold them.
pub async fn changes(
    db: &mut Connection,
    after: Version,
    most: u16,
) -> sqlx::Result<Slice<Version, Unit>> {
    let mut query = QueryBuilder::new("");
    for (n, feed) in Feed::all_for(Audience::Office).into_iter().enumerate() {
        query.push(if n == 0 { "" } else { " UNION ALL " }).push(
            "SELECT version, unit_id AS id, jobs.id IS NOT NULL AS is_job,
                 COALESCE(document, (SELECT document FROM records WHERE id = unit_id)) AS document
             FROM feed LEFT JOIN jobs ON jobs.id = unit_id WHERE audience = ",
        );
        query.push_bind(Text(feed));
        query.push(" AND version > ").push_bind(after);
    }
    query.push(" ORDER BY version");
    slice(db, query, most, "document", |row| {
        let unit = match row.try_get("is_job")? {
            true => Unit::Job(document(row)?),
            false => Unit::Record(document(row)?),
        };
        Ok((row.try_get("version")?, unit))
    })
    .await
}

/// Ends after `most` rows, or with the row whose `bulk` column takes it past a page's size.
async fn slice<K, T>(
    db: &mut Connection,
    mut query: QueryBuilder<Db>,
    most: u16,
    bulk: &str,
    read: fn(&SqliteRow) -> sqlx::Result<(K, T)>,
) -> sqlx::Result<Slice<K, T>> {
    query.push(" LIMIT ").push_bind(i64::from(most) + 1);
    let mut rows = query.build().fetch(db);
    let (mut items, mut bytes, mut last) = (Vec::new(), 0, None);
    while let Some(row) = rows.try_next().await? {
        if items.len() == usize::from(most) || bytes > PAGE_BYTES {
            let stopped_at = last;
            return Ok(Slice { items, stopped_at });
        }
        bytes += row.try_get::<Option<&str>, _>(bulk)?.map_or(0, str::len);
        let (key, item) = read(&row)?;
        last = Some(key);
        items.push(item);
    }
    let stopped_at = None;
    Ok(Slice { items, stopped_at })
}

fn document<T: DeserializeOwned>(row: &SqliteRow) -> sqlx::Result<T> {
    let id: &str = row.try_get("id")?;
    serde_json::from_str(row.try_get("document")?).map_err(|_| unreadable("unit", id))
}
