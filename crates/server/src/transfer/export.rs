//! A sheet as a stream of bytes, for standard output or an HTTP body.

use super::firm;
use crate::store::{self, Store, jobs, records};
use futures::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use jobsheet_domain::{Job, Properties, Record, UnitId};
use jobsheet_import::export::{Export, Period, Sheet};
use std::collections::HashMap;
use tokio::task::JoinError;

const PAGE_JOBS: usize = 256;
/// Read side by side, while another is written.
const PAGES_AHEAD: usize = 2;

/// Of the jobs that there are now, each as it is when its turn comes. No connection is held
/// between pages, so a slow reader holds up no one.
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
        pages: pages.buffered(PAGES_AHEAD).boxed(),
        sites: HashMap::new(),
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
    /// Those met so far, with only their assets.
    sites: HashMap<UnitId, Record>,
}

impl Rows {
    async fn next(mut self) -> anyhow::Result<Option<(Vec<u8>, Self)>> {
        let Some(jobs) = self.pages.next().await else {
            return Ok(None);
        };
        let jobs = jobs??;
        if self.sheet == Sheet::Jobs {
            self.meet_sites(&jobs).await?;
        }
        let mut bytes = Vec::new();
        self.export.write_rows(&jobs, &self.sites, &mut bytes)?;
        Ok(Some((bytes, self)))
    }

    /// A site is read again only for an asset that it did not have.
    async fn meet_sites(&mut self, jobs: &[Job]) -> store::Result<()> {
        let lacking = jobs.iter().filter_map(|job| {
            let place = job.place?;
            let (site, asset) = (UnitId::from(place.site), place.asset?);
            let known = self.sites.get(&site).and_then(|it| it.asset(asset));
            known.is_none().then_some(site)
        });
        let lacking = Vec::from_iter(lacking);
        for (id, mut record) in records::load(&mut *self.store.reader().await?, &lacking).await? {
            record.properties = Properties::default();
            if let Some(site) = record.site_mut() {
                site.history = Vec::new();
            }
            self.sites.insert(id, record);
        }
        Ok(())
    }
}
