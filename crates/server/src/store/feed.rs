//! The change feeds: for each, the latest change to each unit that it has ever held.

use super::{Column, Connection, Param, Result, Value, history::Version, jobs, params, values};
use jobsheet_domain::{Audience, Kind, Record, UnitId, UserId};
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    fmt,
    str::FromStr,
};

const OFFICE: &str = "office";

/// A device follows its audience's own feed and both of the common ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feed {
    Own(Audience),
    /// The records that are for everyone, other than parts.
    Shared,
    /// Apart, so that a first sync can leave the parts until last without stepping over them.
    Catalogue,
}

impl Feed {
    pub fn all_for(audience: Audience) -> [Self; 3] {
        [Self::Own(audience), Self::Shared, Self::Catalogue]
    }

    /// The feed that always holds `record`.
    pub fn home_of(record: &Record) -> Self {
        match record.kind() {
            _ if !record.is_for_everyone() => Self::Own(Audience::Office),
            Kind::Part => Self::Catalogue,
            _ => Self::Shared,
        }
    }

    /// `None` is everyone.
    pub fn audience(self) -> Option<Audience> {
        match self {
            Self::Own(audience) => Some(audience),
            Self::Shared | Self::Catalogue => None,
        }
    }
}

impl fmt::Display for Feed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Own(audience) => AudienceKey(audience).fmt(f),
            Self::Shared => f.write_str("shared"),
            Self::Catalogue => f.write_str("catalogue"),
        }
    }
}

impl Param for Feed {
    fn value(&self) -> Value<'_> {
        self.to_string().into()
    }
}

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

impl Column<'_> for AudienceKey {
    fn from_value(value: Value<'_>) -> Option<Self> {
        <&str>::from_value(value)?.parse().ok()
    }
}

#[derive(Clone, Copy)]
pub struct FeedRow {
    pub feed: Feed,
    pub unit: UnitId,
    /// No two units share one, so a page can end at any unit.
    pub version: Version,
    pub is_present: bool,
    /// Whether the feed's engineer made this change, to a job that is new or was already theirs.
    pub is_own_work: bool,
    /// For a job that is present.
    pub listed_ms: Option<i64>,
}

pub type Holders = HashMap<UnitId, BTreeSet<Audience>>;

/// Those of `units` that have ever been `engineer`'s. Retention drops the row of a job that still
/// names them.
pub async fn ever_held(
    db: &mut Connection,
    engineer: UserId,
    units: &[UnitId],
) -> Result<HashSet<UnitId>> {
    let head = "SELECT unit_id FROM feed WHERE audience = $1 AND unit_id";
    let rows = db.all_among(head, params![engineer], units).await?;
    let mut held = HashSet::from_iter(rows.into_iter().map(|(unit,)| unit));
    let rest = Vec::from_iter(units.iter().copied().filter(|unit| !held.contains(unit)));
    let rest = jobs::load(db, &rest).await?.into_iter();
    let named = rest.filter(|(_, job)| job.is_for(Audience::Engineer(engineer)));
    held.extend(named.map(|(unit, _)| unit));
    Ok(held)
}

/// Who holds each of these jobs or sites now.
pub async fn holders(db: &mut Connection, units: &[UnitId]) -> Result<Holders> {
    let head = "SELECT unit_id, audience FROM feed WHERE present AND unit_id";
    audiences_by_unit(db, head, units).await
}

/// Who holds any job at each of `sites` now.
pub async fn holders_of_jobs_at(db: &mut Connection, sites: &[UnitId]) -> Result<Holders> {
    let head = "SELECT DISTINCT site_id, audience FROM jobs JOIN feed ON unit_id = id
                WHERE present AND site_id";
    audiences_by_unit(db, head, sites).await
}

async fn audiences_by_unit(
    db: &mut Connection,
    head: &'static str,
    units: &[UnitId],
) -> Result<Holders> {
    let rows: Vec<(UnitId, AudienceKey)> = db.all_among(head, params![], units).await?;
    let mut holders = Holders::new();
    for (unit, key) in rows {
        holders.entry(unit).or_default().insert(key.0);
    }
    Ok(holders)
}

/// A row that is already not present keeps its version, so each removal is sent once. The
/// office's always moves, or the API would miss the deletion of a job that had left devices.
pub async fn save(db: &mut Connection, rows: &[FeedRow]) -> Result<()> {
    let row = |row: &FeedRow| {
        let news_version = if row.is_own_work { 0 } else { row.version };
        values![
            row.feed,
            row.unit,
            row.version,
            row.is_present,
            news_version,
            row.listed_ms
        ]
    };
    db.insert(
        "INSERT INTO feed (audience, unit_id, version, present, news_version, listed_ms)",
        &Vec::from_iter(rows.iter().map(row)),
        "ON CONFLICT (unit_id, audience) DO UPDATE
         SET version = excluded.version, present = excluded.present,
             listed_ms = excluded.listed_ms, news_version = CASE
             WHEN feed.present AND excluded.news_version = 0 THEN feed.news_version
             ELSE excluded.version END
         WHERE feed.present OR excluded.present OR feed.audience = 'office'",
    )
    .await
}
