//! Upkeep: long-settled jobs leave devices, expired sessions leave the database, and old history is
//! trimmed.

use crate::{
    clock::DAY_MS,
    commit::Sites,
    store::{
        self, Store,
        feed::{self, Feed, FeedRow},
        history::{self, Notice, Version},
        jobs, retention, sessions,
    },
};
use jobsheet_domain::UnitId;
use std::num::NonZeroU32;

/// Jobs in one transaction, so that a sync never waits long for the lock.
const CHUNK_JOBS: usize = 500;
/// No version names more than one job or commit, so this bounds a transaction in the same way.
const CHUNK_VERSIONS: i64 = 500;

pub async fn sweep(
    store: &Store,
    retain_days: Option<NonZeroU32>,
    now_ms: i64,
) -> store::Result<()> {
    let due = jobs::due_to_retire(&mut *store.reader().await?, now_ms).await?;
    for chunk in due.chunks(CHUNK_JOBS) {
        retire_chunk(store, chunk, now_ms).await?;
    }
    sessions::remove_expired(store, now_ms).await?;
    retention::note_day(store, now_ms / DAY_MS).await?;
    let Some(days) = retain_days else {
        return Ok(());
    };
    let horizon = retention::horizon(&mut *store.reader().await?, days.get()).await?;
    if let Some(horizon) = horizon {
        while trim_chunk(store, horizon).await? {}
    }
    Ok(())
}

/// Says whether there was anything to trim.
async fn trim_chunk(store: &Store, horizon: Version) -> store::Result<bool> {
    let mut writing = store.write().await?;
    let from = history::head(writing.db()).await?.trimmed_version;
    if from >= horizon {
        return Ok(false);
    }
    let to = horizon.min(from + CHUNK_VERSIONS);
    let receipts = retention::trim(writing.db(), from, to).await?;
    let version = writing.version + 1;
    writing.commit(version, &Notice::of(None, &[])).await?;
    tracing::info!(receipts, "trimmed old history");
    Ok(true)
}

async fn retire_chunk(store: &Store, ids: &[UnitId], now_ms: i64) -> store::Result<()> {
    let mut writing = store.write().await?;
    let due = jobs::retire(writing.db(), ids, now_ms).await?;
    if due.is_empty() {
        return Ok(());
    }
    let ids = Vec::from_iter(due.iter().map(|(job, _)| *job));
    let mut holders = feed::holders(writing.db(), &ids).await?;
    let (mut version, mut rows, mut sites) = (writing.version, Vec::new(), Sites::default());
    for (unit, site) in due {
        version += 1;
        let audiences = holders.remove(&unit).into_iter().flatten();
        rows.extend(audiences.map(|audience| FeedRow {
            feed: Feed::Own(audience),
            unit,
            version,
            is_present: false,
            is_own_work: false,
            listed_ms: None,
        }));
        if let Some(site) = site {
            sites.touch(site).may_lose_holders = true;
        }
    }
    feed::save(writing.db(), &rows).await?;
    let site_rows = sites.follow_jobs(writing.db(), &[], version).await?;
    let version = site_rows.last().map_or(version, |row| row.version);
    rows.extend(site_rows);
    writing.commit(version, &Notice::of(None, &rows)).await?;
    tracing::info!(jobs = ids.len(), "retired settled jobs");
    Ok(())
}
