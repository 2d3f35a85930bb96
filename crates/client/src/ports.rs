//! What the client needs from the world around it.

// Everything runs on one thread, so these futures need no `Send` bound.
#![allow(async_fn_in_trait)]

use crate::{Answer, StorageError};
use jobsheet_protocol::{Counter, SyncRequest};
use std::ops::RangeInclusive;
use uuid::Uuid;

/// Counts the commits to one local database.
pub type Revision = u32;

/// Names a pack of the replica. Keys sort by day, and fit in 53 bits.
pub type PackKey = i64;

/// One user's local database. Records are opaque to it.
pub trait Store {
    /// Reads the head, the people, the outbox, the attention items and some packs, all from one
    /// snapshot.
    async fn read(&self, packs: Packs) -> Result<Snapshot, StorageError>;

    /// Every history record.
    async fn history(&self) -> Result<Vec<String>, StorageError>;

    /// Writes all of `write` durably, or none of it.
    ///
    /// Gives `false`, having written nothing, if the stored head is not [`Write::base`].
    async fn commit(&self, write: &Write) -> Result<bool, StorageError>;
}

/// Which packs to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packs {
    All,
    Within(RangeInclusive<PackKey>),
    WrittenAfter(Revision),
}

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub head: Option<String>,
    pub people: Option<String>,
    pub outbox: Vec<(Counter, String)>,
    pub attention: Vec<(Counter, String)>,
    pub packs: Vec<Vec<u8>>,
}

/// One whole operation: an append, a seal or a settle.
#[derive(Clone, Debug)]
pub struct Write {
    /// The head that the operation was planned against. Every write changes the head.
    pub base: Option<String>,
    pub head: String,
    pub revision: Revision,
    pub people: Option<String>,
    pub outbox: Records,
    pub attention: Records,
    /// Delete every pack before writing `packs`.
    pub clear_packs: bool,
    pub packs: Vec<(PackKey, Vec<u8>)>,
    pub history: Option<HistoryWrite>,
}

/// No key is in both lists.
#[derive(Clone, Debug)]
pub struct Records {
    pub put: Vec<(Counter, String)>,
    pub delete: Vec<RangeInclusive<Counter>>,
}

/// Times are the server's.
#[derive(Clone, Debug)]
pub struct HistoryWrite {
    pub settled_ms: i64,
    pub record: String,
    /// Delete the records settled before this.
    pub expire_before_ms: i64,
}

pub trait Transport {
    /// Posts the request. Gives `None` if no whole answer came within a time-out.
    async fn exchange(&self, request: SyncRequest) -> Option<Answer>;
}

/// The clock and the dice.
pub trait Environment {
    fn now_ms(&self) -> i64;

    fn random_id(&self) -> Uuid;

    /// A number from 0 up to 1.
    fn random_fraction(&self) -> f64;

    /// The platform's own claim to have no network. It never stops an attempt.
    fn claims_offline(&self) -> bool;
}
