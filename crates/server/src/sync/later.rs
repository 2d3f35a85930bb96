//! The pages after a reply, sent without waiting for the device to ask.

use super::{
    Reply, bare_reply,
    cursor::Bookmark,
    pull::Pull,
    recognise::{Verdict, recognise},
};
use crate::store::{
    self, Store,
    devices::Device,
    history, lineage,
    sessions::{self, Standing},
    users,
};
use jobsheet_protocol::Cursor;
use std::collections::BTreeSet;

/// A device with nothing undecided, so that no page needs a receipt.
pub struct Later {
    pub(super) device: Device,
    pub(super) token_hash: String,
}

impl Later {
    /// What the device would get for `cursor`. That is no proof that it has stored anything.
    /// Gives `None` if its own request would be refused, or would reset its replica.
    pub async fn page(
        &self,
        store: &Store,
        cursor: &Cursor,
        now_ms: i64,
    ) -> store::Result<Option<Reply>> {
        let Standing::Live(session) = sessions::find(store, &self.token_hash, now_ms).await? else {
            return Ok(None);
        };
        let user = session.account.person.id;
        let db = &mut *store.snapshot().await?;
        let audience = users::audience(db, user).await?;
        let lineage = lineage::get(db).await?;
        let Verdict::Known(bookmark) = recognise(db, &lineage, cursor).await? else {
            return Ok(None);
        };
        let Some(place) = bookmark.place.filter(|place| place.is_for(audience)) else {
            return Ok(None);
        };
        let head = history::head(db).await?;
        let pull = Pull {
            db,
            head: &head,
            audience,
            now_ms,
        };
        let (changes, place) = pull.changes(Some(place), BTreeSet::new()).await?;
        if changes.reset {
            return Ok(None);
        }
        let next = Bookmark {
            head: head.mark,
            place: Some(place),
        };
        let reply = bare_reply(db, &lineage, &self.device, next, now_ms).await?;
        let changes = Some(changes);
        Ok(Some(Reply { changes, ..reply }))
    }
}
