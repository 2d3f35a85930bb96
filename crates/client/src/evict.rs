//! Making room. An image that no outbox entry or attention item refers to can be fetched again.

use crate::{
    StorageError,
    client::COMMIT_TRIES,
    ports::{ImageKey, Packs, Snapshot, Store, Write},
};

const DIGEST_CHARS: usize = 64;

/// Deletes the disposable images that `is_unwanted` picks, and gives how many.
pub async fn evict(
    store: &impl Store,
    is_unwanted: &dyn Fn(&ImageKey) -> bool,
) -> Result<usize, StorageError> {
    for _ in 0..COMMIT_TRIES {
        let mut keys = store.image_keys().await?;
        keys.retain(is_unwanted);
        if keys.is_empty() {
            return Ok(0);
        }
        let snapshot = store.read(Packs::NONE).await?;
        let needed = digests_in(&snapshot);
        keys.retain(|key| !needed.contains(&key.digest.as_str()));
        if keys.is_empty() || store.evict(snapshot.head.as_deref(), &keys).await? {
            return Ok(keys.len());
        }
    }
    Err(StorageError::busy())
}

/// [`Store::commit`], which is [full](StorageError::Full) only if no eviction can help.
pub(crate) async fn commit(store: &impl Store, write: &Write) -> Result<bool, StorageError> {
    match store.commit(write).await {
        // Boxed, so that this rare path does not enlarge every commit's future.
        Err(StorageError::Full) if Box::pin(evict(store, &|_| true)).await? > 0 => {
            store.commit(write).await
        }
        outcome => outcome,
    }
}

/// From the stored text, so that a record which this build cannot decode keeps its images too.
fn digests_in(snapshot: &Snapshot) -> Vec<&str> {
    let records = snapshot.outbox.iter().chain(&snapshot.attention);
    let strings = records.flat_map(|(_, json)| json.split('"'));
    strings.filter(|it| it.len() == DIGEST_CHARS).collect()
}
