//! A sheet as a stream of bytes, for standard output or an HTTP body.

use super::firm;
use crate::store::{self, Store, jobs, records};
use futures::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use jobsheet_domain::{Job, Place, Property, UnitId};
use jobsheet_import::export::{Export, Period, Sheet};
use std::collections::HashMap;
use tokio::task::JoinError;

const PAGE_JOBS: usize = 256;
/// One is read while another is written.
const PAGES_AT_ONCE: usize = 2;

/// Of the jobs that there are now, each as it is when its page is read. No connection is held
/// while the stream waits, so a slow reader holds up no one.
pub async fn export(
    store: Store,
    sheet: Sheet,
    period: Period,
) -> anyhow::Result<impl Stream<Item = anyhow::Result<Vec<u8>>> + Send + 'static> {
    let mut export = Export::new(sheet, period, firm(Some(&store)).await?);
    let found = jobs::to_export(&mut *store.reader().await?, period.bounds_ms()).await?;
    if sheet == Sheet::Jobs {
        let with_extras = found.iter().filter(|(_, has_extras)| *has_extras);
        for page in Vec::from_iter(with_extras.map(|(id, _)| *id)).chunks(PAGE_JOBS) {
            let jobs = jobs::load(&mut *store.reader().await?, page).await?;
            jobs.values().for_each(|job| export.make_room_for(job));
        }
    }
    let ids = Vec::from_iter(found.into_iter().map(|(id, _)| id));
    let mut header = Vec::new();
    export.write_header(&mut header)?;
    let pages = stream::iter(ids).chunks(PAGE_JOBS);
    let own = store.clone();
    let pages = pages.map(move |ids| tokio::spawn(load(own.clone(), ids)));
    let rows = Rows {
        store,
        export,
        sheet,
        pages: pages.buffered(PAGES_AT_ONCE).boxed(),
        assets: HashMap::new(),
    };
    let header = stream::iter([Ok(header)]);
    Ok(header.chain(stream::try_unfold(rows, Rows::next)))
}

async fn load(store: Store, ids: Vec<UnitId>) -> store::Result<Vec<Job>> {
    let mut jobs = jobs::load(&mut *store.reader().await?, &ids).await?;
    Ok(ids.iter().filter_map(|id| jobs.remove(id)).collect())
}

struct Rows {
    store: Store,
    export: Export,
    sheet: Sheet,
    pages: BoxStream<'static, Result<store::Result<Vec<Job>>, JoinError>>,
    /// The names of those met so far. A site's history makes it slow to read again.
    assets: HashMap<Place, String>,
}

impl Rows {
    async fn next(mut self) -> anyhow::Result<Option<(Vec<u8>, Self)>> {
        let Some(jobs) = self.pages.next().await else {
            return Ok(None);
        };
        let jobs = jobs??;
        if self.sheet == Sheet::Jobs {
            self.name_assets(&jobs).await?;
        }
        let mut bytes = Vec::new();
        self.export.write_rows(&jobs, &self.assets, &mut bytes)?;
        Ok(Some((bytes, self)))
    }

    async fn name_assets(&mut self, jobs: &[Job]) -> store::Result<()> {
        let places = jobs.iter().filter_map(|job| job.place);
        let unnamed = places.filter(|it| it.asset.is_some() && !self.assets.contains_key(it));
        let unnamed = Vec::from_iter(unnamed);
        let sites = Vec::from_iter(unnamed.iter().map(|place| UnitId::from(place.site)));
        let sites = records::load(&mut *self.store.reader().await?, &sites).await?;
        self.assets.extend(unnamed.into_iter().filter_map(|place| {
            let asset = sites.get(&place.site.into())?.asset(place.asset?)?;
            Some((place, asset.properties.get(Property::Name).to_owned()))
        }));
        Ok(())
    }
}
