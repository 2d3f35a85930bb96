//! The one record that every commit rewrites.

use crate::ports::Revision;
use jobsheet_domain::DeviceId;
use jobsheet_protocol::{Counter, Cursor};
use serde::{Deserialize, Serialize};

/// The fencing token. Each drainer raises it before its round, which voids the replies that any
/// earlier drainer is still waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fence(u32);

impl Fence {
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub device: DeviceId,
    pub revision: Revision,
    /// The last revision that changed anything but this record.
    pub content_revision: Revision,
    pub last_counter: Counter,
    /// Entries up to here may have been sent, and never change.
    pub sealed_through: Counter,
    pub lease: Fence,
    /// Who took the lease.
    pub drainer: String,
    /// Failed exchanges so far. Entries count their attempts from it, so that a failure costs
    /// one write however long the queue is.
    pub failures: u32,
    pub cursor: Option<Cursor>,
    /// How often the server has been found restored, which voids any upload in flight.
    pub restores: u32,
    /// The revision that last cleared the replica.
    pub replica_born: Revision,
    /// The replica lacks rows that the cursor has passed.
    pub needs_refill: bool,
    /// Whether the last page of a pull has arrived since the replica was cleared.
    pub is_filled: bool,
    /// Whether one has arrived since the user signed in.
    pub was_filled: bool,
    /// By the device's clock.
    pub last_sync_ms: Option<i64>,
    /// The device's clock less the server's, at the last sync.
    pub clock_error_ms: i64,
}

impl Head {
    /// A head for a database that has none. Whatever is already queued counts as sealed.
    pub fn new(device: DeviceId, last_counter: Counter) -> Self {
        Self {
            device,
            revision: 0,
            content_revision: 0,
            last_counter,
            sealed_through: last_counter,
            lease: Fence::default(),
            drainer: String::new(),
            failures: 0,
            cursor: None,
            restores: 0,
            replica_born: 0,
            needs_refill: false,
            is_filled: false,
            was_filled: false,
            last_sync_ms: None,
            clock_error_ms: 0,
        }
    }
}
