//! A database that has gone back in time has forgotten whom it shut out, so it ends its sign-ins.

use crate::store::{
    self, Store,
    history::{Notice, Writing},
    invitations,
    lineage::{self, Lineage},
    sessions, tokens,
};
use jobsheet_protocol::Restore;

/// The operator says so.
pub async fn declare(store: &Store, now_ms: i64) -> store::Result<()> {
    start_over(store.write().await?, i64::MAX, now_ms).await
}

/// Says whether the database was last served from another file than the one with `mark`.
pub async fn notice_copy(store: &Store, mark: &str, now_ms: i64) -> store::Result<bool> {
    let marked = lineage::get(&mut *store.reader().await?).await?.file_mark;
    let marked = marked.as_deref();
    if marked.is_some_and(|marked| marked == mark || lineage::is_vaguer(mark, marked)) {
        return Ok(false);
    }
    let is_copy = marked.is_some_and(|marked| !lineage::is_vaguer(marked, mark));
    if is_copy {
        declare(store, now_ms).await?;
    }
    // Last, so that a crash cannot leave a copy marked as the original with its sign-ins alive.
    lineage::set_file_mark(&mut *store.writer().await?, Some(mark)).await?;
    Ok(is_copy)
}

/// What a genuine cursor says, whose commit is not here.
#[derive(Clone, Copy)]
pub struct Loss {
    /// The last restore that the database knew of when it issued the cursor.
    pub restored_ms: i64,
    pub issued_ms: i64,
}

impl Loss {
    /// Whether a restore that has been noticed since explains it. A backup from before an earlier
    /// restore knows of fewer than the cursor does, and so explains nothing.
    pub fn is_explained(self, lineage: &Lineage) -> bool {
        lineage.restored_ms > self.restored_ms
    }
}

/// A sign-in that began after the cursor was issued cannot have come from the backup, so it stays.
/// To show the same cursor again does nothing.
pub async fn notice_loss(store: &Store, loss: Loss, now_ms: i64) -> store::Result<()> {
    let mut writing = store.write().await?;
    if loss.is_explained(&lineage::get(writing.db()).await?) {
        return Ok(());
    }
    start_over(writing, loss.issued_ms, now_ms.max(loss.restored_ms + 1)).await
}

/// Ends the sign-ins that began by `through_ms`, and voids every cursor.
async fn start_over(mut writing: Writing<'_>, through_ms: i64, now_ms: i64) -> store::Result<()> {
    let db = writing.db();
    let restored_ms = now_ms.max(lineage::get(db).await?.restored_ms + 1);
    lineage::set_restored(db, restored_ms).await?;
    sessions::end_started_by(db, through_ms).await?;
    invitations::remove_all(db).await?;
    let version = writing.version + 1;
    writing.commit(version, &Notice::EVERYONE).await?;
    tracing::warn!("the database was restored: sign-ins have ended; check accounts and tokens");
    Ok(())
}

/// The last restore, unless an admin has dismissed it.
pub async fn unchecked(store: &Store) -> store::Result<Option<Restore>> {
    let lineage = lineage::get(&mut *store.reader().await?).await?;
    if lineage.checked_ms == lineage.restored_ms {
        return Ok(None);
    }
    let tokens = tokens::list(store).await?.into_iter();
    Ok(Some(Restore {
        noticed_ms: lineage.restored_ms,
        tokens: tokens.map(|token| token.name).collect(),
    }))
}
