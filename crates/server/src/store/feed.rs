//! The change feed: for each audience, the latest change to each job that it has ever held.

use super::{Connection, Db, bulk, history::Version, unreadable};
use crate::commit::FeedRow;
use futures::TryStreamExt;
use jobsheet_domain::{Audience, JobId, UserId};
use jobsheet_protocol::limits::{PAGE_BYTES, PAGE_JOBS};
use serde_json::value::RawValue;
use sqlx::{QueryBuilder, types::Text};
use std::{collections::HashSet, fmt, ops::RangeInclusive, str::FromStr};

const OFFICE: &str = "office";

/// An audience as it is stored.
pub(super) struct AudienceKey(pub Audience);

impl fmt::Display for AudienceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Audience::Office => f.write_str(OFFICE),
            Audience::Engineer(user) => user.fmt(f),
        }
    }
}

impl FromStr for AudienceKey {
    type Err = uuid::Error;

    fn from_str(key: &str) -> Result<Self, Self::Err> {
        match key {
            OFFICE => Ok(Self(Audience::Office)),
            user => user.parse().map(Audience::Engineer).map(Self),
        }
    }
}

/// A job as one audience should have it.
pub struct Item {
    pub job: JobId,
    /// `None` if the job is not for them.
    pub document: Option<Box<RawValue>>,
}

impl Item {
    fn new(job: JobId, document: Option<String>) -> sqlx::Result<Self> {
        let document = document.map(RawValue::from_string).transpose();
        let document = document.map_err(|_| unreadable("job", job))?;
        Ok(Self { job, document })
    }
}

/// Which rows a page is drawn from.
pub enum Filter {
    /// Removals too.
    Changes,
    Present,
    PresentListedIn(RangeInclusive<i64>),
    PresentListedOutside(RangeInclusive<i64>),
}

pub struct Page {
    pub items: Vec<Item>,
    /// The last item's version, if the page filled before the rows ran out.
    pub stopped_at: Option<Version>,
}

/// Starts a query over one audience's rows and the jobs that are present in them.
fn select(columns: &str, audience: Audience) -> QueryBuilder<Db> {
    let mut query = QueryBuilder::new(format!(
        "SELECT {columns} FROM feed LEFT JOIN jobs ON present AND id = job_id WHERE audience = "
    ));
    query.push_bind(Text(AudienceKey(audience)));
    query
}

/// The first page of `audience`'s rows among `versions`.
pub async fn page(
    db: &mut Connection,
    audience: Audience,
    versions: RangeInclusive<Version>,
    filter: Filter,
) -> sqlx::Result<Page> {
    let mut query = select("version, job_id, document", audience);
    let mut between = |test: &str, range: RangeInclusive<i64>| {
        let (from, to) = range.into_inner();
        query.push(test).push_bind(from).push(" AND ").push_bind(to);
    };
    between(" AND version BETWEEN ", versions);
    match filter {
        Filter::Changes => {}
        Filter::Present => drop(query.push(" AND present")),
        Filter::PresentListedIn(times) => between(" AND present AND listed_ms BETWEEN ", times),
        Filter::PresentListedOutside(times) => {
            between(" AND present AND listed_ms NOT BETWEEN ", times);
        }
    }
    query.push(format_args!(" ORDER BY version LIMIT {}", PAGE_JOBS + 1));

    let mut rows = query
        .build_query_as::<(Version, Text<JobId>, Option<String>)>()
        .fetch(db);
    let (mut items, mut bytes, mut last) = (Vec::new(), 0, None);
    while let Some((version, Text(job), document)) = rows.try_next().await? {
        if items.len() == PAGE_JOBS || bytes > PAGE_BYTES {
            let stopped_at = last;
            return Ok(Page { items, stopped_at });
        }
        bytes += document.as_ref().map_or(0, String::len);
        last = Some(version);
        items.push(Item::new(job, document)?);
    }
    let stopped_at = None;
    Ok(Page { items, stopped_at })
}

/// Whether one page holds every job that is present for `audience`. It reads no document.
pub async fn fits_one_page(db: &mut Connection, audience: Audience) -> sqlx::Result<bool> {
    sqlx::query_scalar(
        "SELECT COUNT(*) <= $2 AND COALESCE(SUM(bytes), 0) <= $3 FROM (
             SELECT octet_length(document) AS bytes FROM feed JOIN jobs ON id = job_id
             WHERE audience = $1 AND present LIMIT $2 + 1
         ) AS sizes",
    )
    .bind(Text(AudienceKey(audience)))
    .bind(PAGE_JOBS as i64)
    .bind(PAGE_BYTES as i64)
    .fetch_one(db)
    .await
}

/// An item for each of `jobs`, including those that `audience` has never held.
pub async fn items(
    db: &mut Connection,
    audience: Audience,
    jobs: &[JobId],
) -> sqlx::Result<Vec<Item>> {
    let head = || select_among("job_id, document", audience);
    let rows: Vec<(Text<JobId>, Option<String>)> = bulk::select_in(db, head, jobs).await?;
    let known: HashSet<JobId> = rows.iter().map(|(job, _)| job.0).collect();
    let unknown = jobs.iter().filter(|job| !known.contains(job));
    rows.into_iter()
        .map(|(Text(job), document)| Item::new(job, document))
        .chain(unknown.map(|&job| Item::new(job, None)))
        .collect()
}

/// Those of `jobs` that have ever been on `engineer`'s list.
pub async fn ever_held(
    db: &mut Connection,
    engineer: UserId,
    jobs: &[JobId],
) -> sqlx::Result<HashSet<JobId>> {
    let head = || select_among("job_id", Audience::Engineer(engineer));
    let rows: Vec<(Text<JobId>,)> = bulk::select_in(db, head, jobs).await?;
    Ok(rows.into_iter().map(|(Text(job),)| job).collect())
}

fn select_among(columns: &str, audience: Audience) -> QueryBuilder<Db> {
    let mut query = select(columns, audience);
    query.push(" AND job_id");
    query
}

/// Who holds each of `jobs` now.
pub async fn holders(db: &mut Connection, jobs: &[JobId]) -> sqlx::Result<Vec<(JobId, Audience)>> {
    let head = || QueryBuilder::new("SELECT job_id, audience FROM feed WHERE present AND job_id");
    let rows: Vec<(Text<JobId>, Text<AudienceKey>)> = bulk::select_in(db, head, jobs).await?;
    let holders = rows.into_iter();
    Ok(holders.map(|(Text(job), Text(key))| (job, key.0)).collect())
}

/// A row that is already not present keeps its version, so each removal is sent once.
pub async fn save(db: &mut Connection, rows: &[FeedRow]) -> sqlx::Result<()> {
    bulk::insert(
        db,
        "INSERT INTO feed (audience, job_id, version, present)",
        rows,
        |mut values, row| {
            values
                .push_bind(Text(AudienceKey(row.audience)))
                .push_bind(Text(row.job))
                .push_bind(row.version)
                .push_bind(row.is_present);
        },
        "ON CONFLICT (job_id, audience) DO UPDATE
         SET version = excluded.version, present = excluded.present
         WHERE feed.present OR excluded.present",
    )
    .await
}
