//! What a sign-out takes off the device.

use crate::{
    StorageError,
    change::json,
    client::COMMIT_TRIES,
    evict,
    head::Head,
    ports::{Packs, Records, Store, Write},
};
use jobsheet_domain::People;
use jobsheet_protocol::Counter;

/// Deletes the downloaded jobs, records and people and the synced photos, and voids any reply
/// that is on its way.
///
/// Unsent work goes only as far as `discard_through`, the newest that the user was asked about.
/// The history stays, as a restored server may need it again.
pub async fn purge(
    store: &impl Store,
    discard_through: Option<Counter>,
) -> Result<(), StorageError> {
    let discarded = Records {
        put: Vec::new(),
        delete: Vec::from_iter(discard_through.map(|last| 0..=last)),
    };
    for _ in 0..COMMIT_TRIES {
        let base = store.read(Packs::NONE).await?.head;
        let head = base.as_deref().map(serde_json::from_str);
        let head = head.and_then(Result::ok).map(emptied);
        let write = Write {
            base,
            revision: head.as_ref().map_or(0, |head| head.revision),
            // An unreadable head stays unreadable, so the next sign-in makes a new one.
            head: json(&head),
            people: Some(json(&People::from(Vec::new()))),
            outbox: discarded.clone(),
            attention: discarded.clone(),
            clear_packs: true,
            packs: Vec::new(),
            history: None,
            images: Vec::new(),
        };
        if evict::commit(store, &write).await? {
            return evict(store, &|_| true).await.map(drop);
        }
    }
    Err(StorageError::busy())
}

fn emptied(head: Head) -> Head {
    let revision = head.revision + 1;
    Head {
        revision,
        content_revision: revision,
        replica_born: revision,
        lease: head.lease.next(),
        needs_refill: true,
        is_filled: false,
        was_filled: false,
        ..head
    }
}
