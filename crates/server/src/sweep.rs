//! Upkeep: long-settled jobs leave devices, and expired sessions leave the database.

use crate::{
    commit::FeedRow,
    store::{Store, feed, history::Notice, jobs, sessions},
};
use std::collections::HashMap;

/// Jobs in one transaction, so that a sync never waits long for the lock.
const CHUNK_JOBS: i64 = 500;

pub async fn sweep(store: &Store, now_ms: i64) -> sqlx::Result<()> {
    while retire_chunk(store, now_ms).await? {}
    sessions::remove_expired(store, now_ms).await
}

/// Says whether there was anything to retire.
async fn retire_chunk(store: &Store, now_ms: i64) -> sqlx::Result<bool> {
    let mut writing = store.write().await?;
    let due = jobs::retire_due(writing.db(), now_ms, CHUNK_JOBS).await?;
    let versions: HashMap<_, _> = due.iter().copied().zip(writing.version + 1..).collect();
    let Some(&last) = versions.values().max() else {
        return Ok(false);
    };
    let holders = feed::holders(writing.db(), &due).await?.into_iter();
    let rows: Vec<_> = holders
        .map(|(job, audience)| FeedRow {
            audience,
            job,
            version: versions[&job],
            is_present: false,
        })
        .collect();
    feed::save(writing.db(), &rows).await?;
    let notice = Notice {
        device: None,
        audiences: Some(rows.iter().map(|row| row.audience).collect()),
    };
    writing.commit(last, &notice).await?;
    tracing::info!(jobs = due.len(), "retired settled jobs");
    Ok(true)
}
