//! Reading the feeds, with each unit's document.

use super::{
    Connection, FromRow, Query, Result, Row, feed::Feed, history::Version, params, unreadable,
};
use jobsheet_domain::{Audience, UnitId};
use jobsheet_protocol::limits::{PAGE_BYTES, PAGE_UNITS};
use serde_json::value::RawValue;
use std::{
    collections::HashSet,
    ops::{ControlFlow, RangeInclusive},
};

/// A subquery and not a second join, so that a job costs no search of the records.
const ITEM_COLUMNS: &str = "version, unit_id, id IS NOT NULL AS is_job, COALESCE(document,
    (SELECT document FROM records WHERE present AND id = unit_id)) AS document";
const FEED_WITH_JOBS: &str = "feed LEFT JOIN jobs ON present AND id = unit_id";

/// A unit as one audience should have it.
pub struct Item {
    pub unit: UnitId,
    pub state: State,
}

pub enum State {
    Job(Box<RawValue>),
    Record(Box<RawValue>),
    Absent,
}

impl FromRow for Item {
    fn from_row(row: &Row) -> Result<Self> {
        let (_, unit, is_job, document): (Version, _, bool, Option<String>) =
            FromRow::from_row(row)?;
        let document = document.map(RawValue::from_string).transpose();
        let state = match document.map_err(|_| unreadable("unit", unit))? {
            Some(document) if is_job => State::Job(document),
            Some(document) => State::Record(document),
            None => State::Absent,
        };
        Ok(Self { unit, state })
    }
}

impl Item {
    fn bytes(&self) -> usize {
        match &self.state {
            State::Job(document) | State::Record(document) => document.get().len(),
            State::Absent => 0,
        }
    }
}

/// Which of a feed's rows a page is drawn from.
#[derive(Clone)]
pub enum Filter {
    /// Removals too.
    Changes,
    Present,
    /// The jobs listed in this period, and their sites.
    Within(RangeInclusive<i64>),
    /// Whatever else is present.
    Outside(RangeInclusive<i64>),
}

pub struct Page {
    pub items: Vec<Item>,
    /// The last item's version, if the page filled before the rows ran out.
    pub stopped_at: Option<Version>,
}

/// The first page of the rows of `sources` among `versions`.
pub async fn page(
    db: &mut Connection,
    sources: &[(Feed, Filter)],
    versions: RangeInclusive<Version>,
) -> Result<Page> {
    // A union is merged in the index's order. `audience IN (...)` would sort every row.
    let mut query = Query::default();
    let mut parts = Vec::new();
    for (feed, filter) in sources {
        push_source(&mut query, *feed, filter, &versions);
        parts.push(std::mem::take(&mut query.sql));
    }
    query.push(db.merge(&parts, "version", PAGE_UNITS + 1));
    query.push(format_args!(" LIMIT {}", PAGE_UNITS + 1));

    let (mut items, mut bytes, mut last, mut stopped_at) = (Vec::new(), 0, None, None);
    let visit = |row: &Row| {
        if items.len() == PAGE_UNITS || bytes > PAGE_BYTES {
            stopped_at = last;
            return Ok(ControlFlow::Break(()));
        }
        let item = Item::from_row(row)?;
        bytes += item.bytes();
        last = Some(row.at(0)?);
        items.push(item);
        Ok(ControlFlow::Continue(()))
    };
    match sources.iter().all(|(_, it)| matches!(it, Filter::Changes)) {
        true => db.each_in_range(&query.sql, &query.params, visit).await?,
        false => db.each(&query.sql, &query.params, visit).await?,
    }
    Ok(Page { items, stopped_at })
}

fn push_source(query: &mut Query, feed: Feed, filter: &Filter, versions: &RangeInclusive<Version>) {
    query.push(format_args!("SELECT {ITEM_COLUMNS} FROM {FEED_WITH_JOBS}"));
    query.push(" WHERE audience = ").bind(feed);
    push_between(query.push(" AND version"), versions);
    let last = *versions.end();
    match filter {
        Filter::Changes => {}
        Filter::Present => drop(query.push(" AND present")),
        Filter::Within(times) => push_is_within(query.push(" AND present AND "), times, last),
        Filter::Outside(times) => push_is_within(query.push(" AND present AND NOT "), times, last),
    }
}

/// Only a job unchanged since `last` counts for its site. Otherwise, moving a job into the period
/// between two pages would have its site left out of both.
fn push_is_within(query: &mut Query, times: &RangeInclusive<i64>, last: Version) {
    query.push("CASE WHEN feed.listed_ms IS NOT NULL THEN feed.listed_ms");
    push_between(query, times);
    query.push(
        " ELSE EXISTS (
             SELECT 1 FROM jobs AS job CROSS JOIN feed AS held
             WHERE job.site_id = feed.unit_id AND held.unit_id = job.id
             AND held.audience = feed.audience AND held.present AND job.listed_ms",
    );
    push_between(query, times);
    query.push(" AND held.version <= ").bind(last);
    query.push(") END");
}

fn push_between(query: &mut Query, range: &RangeInclusive<i64>) {
    query.push(" BETWEEN ").bind(*range.start());
    query.push(" AND ").bind(*range.end());
}

/// Whether one page holds every unit that is present for `audience`. It reads no document.
pub async fn fits_one_page(db: &mut Connection, audience: Audience) -> Result<bool> {
    let held = "WHERE audience IN ($1, $2, $3) AND present";
    let sql = format!(
        "SELECT CASE WHEN EXISTS (SELECT 1 FROM feed {held} LIMIT 1 OFFSET {PAGE_UNITS}) THEN FALSE
         ELSE (SELECT COALESCE(SUM(COALESCE(octet_length(document),
                   (SELECT octet_length(document) FROM records WHERE id = unit_id))), 0)
               FROM {FEED_WITH_JOBS} {held}) <= {PAGE_BYTES} END"
    );
    let [own, shared, catalogue] = Feed::all_for(audience);
    db.value(&sql, params![own, shared, catalogue]).await
}

pub async fn is_empty(db: &mut Connection, feed: Feed) -> Result<bool> {
    let sql = "SELECT NOT EXISTS (SELECT 1 FROM feed WHERE audience = $1)";
    db.value(sql, params![feed]).await
}

/// An item for each of `units`, including those that `audience` has never held.
pub async fn items(db: &mut Connection, audience: Audience, units: &[UnitId]) -> Result<Vec<Item>> {
    let head = format!(
        "SELECT {ITEM_COLUMNS} FROM {FEED_WITH_JOBS} WHERE audience IN ($1, $2, $3) AND unit_id"
    );
    let [own, shared, catalogue] = Feed::all_for(audience);
    let mut items: Vec<Item> = db
        .all_among(&head, params![own, shared, catalogue], units)
        .await?;
    let known: HashSet<UnitId> = items.iter().map(|item| item.unit).collect();
    let unknown = units.iter().filter(|unit| !known.contains(unit));
    items.extend(unknown.map(|&unit| Item {
        unit,
        state: State::Absent,
    }));
    Ok(items)
}
