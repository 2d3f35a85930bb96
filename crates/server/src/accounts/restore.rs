//! A database that has gone back in time has forgotten whom it shut out, so it ends its sign-ins.

use crate::store::{
    self, Store,
    history::{Notice, Writing},
    invitations, lineage, sessions, tokens,
};
use jobsheet_protocol::Restore;

/// The operator says so.
pub async fn declare(store: &Store, now_ms: i64) -> store::Result<()> {
    start_over(store.write().await?, i64::MAX, now_ms).await
}

/// Says whether the database was last served from another file than the one with `mark`.
pub async fn notice_copy(store: &Store, mark: Option<&str>, now_ms: i64) -> store::Result<bool> {
    let marked = lineage::get(&mut *store.reader().await?).await?.file_mark;
    if marked.as_deref() == mark {
        return Ok(false);
    }
    if marked.is_some() {
        declare(store, now_ms).await?;
    }
    // Last, so that a crash cannot leave a copy marked as the original with its sign-ins alive.
    lineage::set_file_mark(&mut *store.writer().await?, mark).await?;
    Ok(marked.is_some())
}

/// A device holds a cursor that was truly issued at `issued_ms`, for a commit that is not here.
///
/// A sign-in that began later than that cannot have come from the backup, so it stays. To show the
/// same cursor again therefore does nothing.
pub async fn notice_loss(store: &Store, issued_ms: i64, now_ms: i64) -> store::Result<()> {
    let mut writing = store.write().await?;
    if lineage::get(writing.db()).await?.restored_ms >= issued_ms {
        return Ok(());
    }
    start_over(writing, issued_ms, now_ms.max(issued_ms)).await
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
