//! The front of a cursor: this database's word for when it issued the rest.
//!
//! Anyone can make up a cursor that the database does not know. Only one that it has signed shows
//! that it has lost a commit.

use crate::{
    accounts::secret,
    store::{history::Mark, lineage::Lineage},
};
use jobsheet_protocol::Cursor;

/// Half of a SHA-256, which also rules out extending the text that was hashed.
const SIGNATURE_CHARS: usize = 32;

pub struct Voucher<'a> {
    /// The database's [`Lineage::restored_ms`] then.
    pub restored_ms: i64,
    pub issued_ms: i64,
    signature: &'a str,
}

impl<'a> Voucher<'a> {
    /// Puts one in front of `rest`, whose head is `head`.
    pub fn attach(lineage: &Lineage, now_ms: i64, head: Mark, rest: &str) -> Cursor {
        let signature = sign(lineage, lineage.restored_ms, now_ms, head);
        Cursor(format!(
            "{}:{now_ms}:{signature}:{rest}",
            lineage.restored_ms
        ))
    }

    /// Also gives the rest.
    pub fn detach(cursor: &'a Cursor) -> Option<(Self, &'a str)> {
        let mut fields = cursor.0.splitn(4, ':');
        let voucher = Self {
            restored_ms: fields.next()?.parse().ok()?,
            issued_ms: fields.next()?.parse().ok()?,
            signature: fields.next()?,
        };
        Some((voucher, fields.next()?))
    }

    pub fn is_genuine(&self, lineage: &Lineage, head: Mark) -> bool {
        secret::matches(
            self.signature,
            &sign(lineage, self.restored_ms, self.issued_ms, head),
        )
    }
}

fn sign(
    lineage: &Lineage,
    restored_ms: i64,
    issued_ms: i64,
    Mark { version, token }: Mark,
) -> String {
    let key = &lineage.cursor_key;
    let mut signature = secret::digest(&format!(
        "{key} {restored_ms} {issued_ms} {version} {token}"
    ));
    signature.truncate(SIGNATURE_CHARS);
    signature
}
