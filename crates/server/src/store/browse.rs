//! Reading all of history, a slice at a time. Each slice resumes from a key that never changes.

use super::{
    Connection, FromRow, Query, Result, Row, documents::decode, feed::Feed, history::Version,
    search,
};
use crate::commit::Entry;
use jobsheet_domain::{Audience, DeviceId, Job, JobId, Record, RecordId, UnitId};
use jobsheet_protocol::limits::PAGE_BYTES;
use std::{fmt, ops::ControlFlow, str::FromStr};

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
) -> Result<Slice<JobKey, Job>> {
    let mut query = Query::new("SELECT id, created_ms, document FROM jobs WHERE words IS NOT NULL");
    search::push_conditions(&mut query, words);
    if let Some(JobKey { created_ms, id }) = after {
        query.push(" AND (created_ms, id) < (");
        query.bind(created_ms).push(", ");
        query.bind(id).push(")");
    }
    query.push(" ORDER BY created_ms DESC, id DESC");
    slice(db, query, most, "document", |row| {
        let (created_ms, id) = (row.get("created_ms")?, row.get("id")?);
        Ok((JobKey { created_ms, id }, decode(row)?))
    })
    .await
}

pub async fn records(
    db: &mut Connection,
    after: Option<RecordId>,
    most: u16,
) -> Result<Slice<RecordId, Record>> {
    let mut query = Query::new("SELECT id, document FROM records");
    if let Some(after) = after {
        query.push(" WHERE id > ").bind(after);
    }
    query.push(" ORDER BY id");
    slice(db, query, most, "document", |row| {
        decode(row).map(|record: Record| (record.id, record))
    })
    .await
}

pub async fn audit(
    db: &mut Connection,
    unit: UnitId,
    after: Option<Version>,
    most: u16,
) -> Result<Slice<Version, Audited>> {
    let mut query = Query::new("SELECT * FROM audit WHERE unit_id = ");
    query.bind(unit).push(" AND commit_order > ");
    query.bind(after.unwrap_or_default());
    query.push(" ORDER BY commit_order");
    slice(db, query, most, "action", audited).await
}

/// Engineers' rejected intents about jobs, newest first, apart from those that have been resolved.
pub async fn unresolved(
    db: &mut Connection,
    before: Option<Version>,
    most: u16,
) -> Result<Slice<Version, Audited>> {
    let mut query = Query::new(
        "SELECT * FROM audit WHERE rejection IS NOT NULL AND action IS NOT NULL
         AND kind NOT IN ('create_record', 'edit_record', 'add_asset', 'archive')
         AND EXISTS (SELECT 1 FROM users WHERE id = audit.user_id AND role = 'engineer')
         AND NOT EXISTS (SELECT 1 FROM records WHERE id = audit.unit_id)
         AND NOT EXISTS (SELECT 1 FROM audit AS later
                         WHERE later.resolves = audit.intent_id AND later.unit_id = audit.unit_id)
         AND commit_order < ",
    );
    query.bind(before.unwrap_or(Version::MAX));
    query.push(" ORDER BY commit_order DESC");
    slice(db, query, most, "action", audited).await
}

fn audited(row: &Row) -> Result<(Version, Audited)> {
    let device = row.get("device_id")?;
    let audited = Audited {
        entry: Entry::from_row(row)?,
        device,
        kind: row.get("kind")?,
        synced_ms: row.get("synced_ms")?,
    };
    Ok((row.get("commit_order")?, audited))
}

/// The units that have changed since `after`, whether or not the office's devices still hold them.
pub async fn changes(
    db: &mut Connection,
    after: Version,
    most: u16,
) -> Result<Slice<Version, Unit>> {
    let mut query = Query::default();
    let mut parts = Vec::new();
    for feed in Feed::all_for(Audience::Office) {
        query.push(
            "SELECT version, unit_id AS id, jobs.id IS NOT NULL AS is_job,
                 COALESCE(document, (SELECT document FROM records WHERE id = unit_id)) AS document
             FROM feed LEFT JOIN jobs ON jobs.id = unit_id WHERE audience = ",
        );
        query.bind(feed);
        query.push(" AND version > ").bind(after);
        parts.push(std::mem::take(&mut query.sql));
    }
    query.push(db.merge(&parts, "version", usize::from(most) + 1));
    slice(db, query, most, "document", |row| {
        let unit = match row.get("is_job")? {
            true => Unit::Job(decode(row)?),
            false => Unit::Record(decode(row)?),
        };
        Ok((row.get("version")?, unit))
    })
    .await
}

/// Ends after `most` rows, or with the row whose `bulk` column takes it past a page's size.
async fn slice<K: Send, T: Send>(
    db: &mut Connection,
    mut query: Query,
    most: u16,
    bulk: &str,
    read: fn(&Row) -> Result<(K, T)>,
) -> Result<Slice<K, T>> {
    query.push(" LIMIT ").bind(i64::from(most) + 1);
    let (mut items, mut bytes, mut last, mut stopped_at) = (Vec::new(), 0, None, None);
    db.each(&query.sql, &query.params, |row| {
        if items.len() == usize::from(most) || bytes > PAGE_BYTES {
            stopped_at = last.take();
            return Ok(ControlFlow::Break(()));
        }
        bytes += row.get::<Option<&str>>(bulk)?.map_or(0, str::len);
        let (key, item) = read(row)?;
        last = Some(key);
        items.push(item);
        Ok(ControlFlow::Continue(()))
    })
    .await?;
    Ok(Slice { items, stopped_at })
}
