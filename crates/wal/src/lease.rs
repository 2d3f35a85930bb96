//! Locks for browsers that have no Web Locks: a record that its holder must keep renewing.
//!
//! A lease can run out under a holder that is only slow, so it merely keeps work from being done
//! twice. Fencing tokens are what make that safe.

use crate::Records;

const PREFIX: &str = "lease/";
pub const RENEW_MS: u32 = 1_000;
const LEASE_MS: u64 = 4 * RENEW_MS as u64;

/// The holder, and when it last renewed.
type Stored = (String, i64);

/// One holder's claim on one name. Each change gives whether it is held afterwards.
#[derive(Clone)]
pub struct Lease {
    key: String,
    holder: String,
}

impl Lease {
    /// No two claims may have the same `holder`.
    pub fn new(name: &str, holder: String) -> Self {
        let key = [PREFIX, name].concat();
        Self { key, holder }
    }

    pub fn take(&self, records: &mut Records, now_ms: i64) -> bool {
        !is_live(records, &self.key, now_ms) && self.write(records, now_ms)
    }

    /// Takes it even if it is live, provided that `holder` still has it.
    pub fn take_from(&self, holder: Option<&str>, records: &mut Records, now_ms: i64) -> bool {
        self.holder(records).as_deref() == holder && self.write(records, now_ms)
    }

    pub fn renew(&self, records: &mut Records, now_ms: i64) -> bool {
        self.take_from(Some(&self.holder), records, now_ms)
    }

    pub fn release(&self, records: &mut Records) -> bool {
        if self.holder(records).as_ref() == Some(&self.holder) {
            records.remove(&self.key);
        }
        false
    }

    pub fn holder(&self, records: &Records) -> Option<String> {
        Some(records.get_at::<Stored>(&self.key)?.0)
    }

    fn write(&self, records: &mut Records, now_ms: i64) -> bool {
        records.put_at(&self.key, &(&self.holder, now_ms));
        true
    }
}

/// A clock that is put back must not extend a dead holder's lease.
fn is_live(records: &Records, key: &str, now_ms: i64) -> bool {
    let stored = records.get_at::<Stored>(key);
    stored.is_some_and(|(_, renewed_ms)| now_ms.abs_diff(renewed_ms) < LEASE_MS)
}

pub(crate) fn drop_expired(records: &mut Records, now_ms: i64) {
    let keys = records
        .under(PREFIX)
        .map(|(name, _)| [PREFIX, name].concat());
    for key in Vec::from_iter(keys) {
        if !is_live(records, &key, now_ms) {
            records.remove(&key);
        }
    }
}
