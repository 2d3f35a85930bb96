//! A sheet as a stream of bytes, for standard output or an HTTP body.

use super::firm;
use crate::store::{Store, jobs, records};
use futures::{Stream, StreamExt, stream};
use jobsheet_domain::{Job, UnitId};
use jobsheet_import::export::{Export, Period, Sheet};
use std::collections::BTreeSet;

const PAGE_JOBS: usize = 256;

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
    let pages = Pages {
        store,
        export,
        ids: ids.into_iter(),
    };
    let header = stream::iter([Ok(header)]);
    Ok(header.chain(stream::try_unfold(pages, Pages::next)))
}

struct Pages {
    store: Store,
    export: Export,
    ids: std::vec::IntoIter<UnitId>,
}

impl Pages {
    async fn next(mut self) -> anyhow::Result<Option<(Vec<u8>, Self)>> {
        let ids = Vec::from_iter(self.ids.by_ref().take(PAGE_JOBS));
        if ids.is_empty() {
            return Ok(None);
        }
        let mut db = self.store.reader().await?;
        let jobs = jobs::load(&mut db, &ids).await?;
        let sites = BTreeSet::from_iter(jobs.values().filter_map(Job::site).map(UnitId::from));
        let sites = records::load(&mut db, &Vec::from_iter(sites)).await?;
        let mut bytes = Vec::new();
        let in_order = ids.iter().filter_map(|id| jobs.get(id));
        self.export.write_rows(in_order, &sites, &mut bytes)?;
        Ok(Some((bytes, self)))
    }
}
