//! Whether a cursor is from this database's history.

use super::{cursor::Bookmark, voucher::Voucher};
use crate::{
    accounts::restore::Loss,
    store::{self, Connection, history, lineage::Lineage},
};
use jobsheet_protocol::Cursor;

pub enum Verdict {
    Known(Bookmark),
    /// Garbled, made up, from before a restore that has been noticed, or too old to check.
    Unknown,
    /// The database issued it for a commit that it now lacks, so it has been restored unawares.
    Lost(Loss),
}

pub async fn recognise(
    db: &mut Connection,
    lineage: &Lineage,
    cursor: &Cursor,
) -> store::Result<Verdict> {
    let parts = Voucher::detach(cursor);
    let parts = parts.and_then(|(voucher, rest)| Some((voucher, Bookmark::decode(rest)?)));
    let Some((voucher, bookmark)) = parts else {
        return Ok(Verdict::Unknown);
    };
    let loss = Loss {
        restored_ms: voucher.restored_ms,
        issued_ms: voucher.issued_ms,
    };
    Ok(match history::contains(db, bookmark.head).await? {
        // A restore may have lost photos and no commit, so it has every device check its own.
        true if voucher.restored_ms == lineage.restored_ms => Verdict::Known(bookmark),
        // Retention took the commit, or would have: its absence shows no restore, and excludes none.
        false if bookmark.head.version < history::head(db).await?.trimmed_version => {
            Verdict::Unknown
        }
        false if !loss.is_explained(lineage) && voucher.is_genuine(lineage, bookmark.head) => {
            Verdict::Lost(loss)
        }
        _ => Verdict::Unknown,
    })
}
