//! Jobs into the database from CSV, and out of it. `jobsheet_import` knows the format.

mod export;
mod import;

pub use export::export;
pub use import::{Import, Tally};

use crate::store::{Store, records, users};
use jiff::tz::{TimeZone, TimeZoneDatabase};
use jobsheet_domain::{People, Property, RecordId};
use jobsheet_import::Firm;

#[derive(Debug, thiserror::Error)]
#[error("the firm's time zone, {0:?}, is not known; set one such as Europe/London")]
pub struct UnknownZone(String);

/// With no store, the firm that a new data folder would hold.
pub async fn firm(store: Option<&Store>) -> anyhow::Result<Firm> {
    let mut accounts = Vec::new();
    if let Some(store) = store {
        accounts = users::list(&mut *store.reader().await?).await?;
    }
    let zone = zone(store).await?;
    let emails = accounts.iter().map(|it| (it.person.id, it.email.clone()));
    let people = Vec::from_iter(accounts.iter().map(|it| it.person.clone()));
    Ok(Firm::new(People::from(people), emails.collect(), zone))
}

/// The firm's time zone, or else this machine's.
pub async fn zone(store: Option<&Store>) -> anyhow::Result<TimeZone> {
    let mut letterhead = None;
    if let Some(store) = store {
        let (db, id) = (&mut *store.reader().await?, RecordId::LETTERHEAD.into());
        letterhead = records::load(db, &[id]).await?.remove(&id);
    }
    let properties = letterhead.map(|it| it.properties).unwrap_or_default();
    match properties.get(Property::TimeZone) {
        "" => Ok(TimeZone::system()),
        name => {
            (TimeZoneDatabase::bundled().get(name)).map_err(|_| UnknownZone(name.into()).into())
        }
    }
}
