//! What the client needs from the world around it.

// Everything runs on one thread, so these futures need no `Send` bound.
#![allow(async_fn_in_trait)]

use crate::{Answer, StorageError};
use futures::stream::LocalBoxStream;
use jobsheet_domain::{Digest, JobId};
use jobsheet_protocol::{Counter, SyncRequest};
use std::{ops::RangeInclusive, sync::Arc};
use uuid::Uuid;

/// Counts the commits to one local database.
pub type Revision = u32;

/// Names a pack of the replica. Keys sort by day, then come the records'. They fit in 53 bits.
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

    async fn image(&self, key: &ImageKey) -> Result<Option<Vec<u8>>, StorageError>;

    async fn image_keys(&self) -> Result<Vec<ImageKey>, StorageError>;

    /// Deletes images and writes nothing, so that it works on a full disk.
    ///
    /// Gives `false`, having deleted nothing, if the stored head is not `base`.
    async fn evict(&self, base: Option<&str>, keys: &[ImageKey]) -> Result<bool, StorageError>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageKey {
    pub job: JobId,
    pub digest: Digest,
}

/// One JPEG file of a photo.
#[derive(Debug)]
pub struct Image {
    pub key: ImageKey,
    pub bytes: Vec<u8>,
}

/// Which packs to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packs {
    All,
    Within(RangeInclusive<PackKey>),
    WrittenAfter(Revision),
}

impl Packs {
    pub(crate) const NONE: Self = Self::WrittenAfter(Revision::MAX);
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
    pub images: Vec<Arc<Image>>,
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

/// A tab that is held up for longer may have been frozen, and another may have settled its batch.
/// A repeat is harmless, unless a restore has made the server forget that it rejected the first.
pub const STALE_AFTER_MS: u64 = 4_000;

pub trait Transport {
    /// Posts the request, unless it [goes stale](STALE_AFTER_MS) before it can leave. Gives `None`
    /// if no answer came within a time-out.
    async fn exchange(&self, request: SyncRequest) -> Option<Response>;

    /// Lasts as long as a page that has come should wait for those behind it.
    async fn linger(&self) {}
}

pub enum Response {
    Whole(Answer),
    /// A body whose type is [pages](jobsheet_protocol::pages), as it arrives. It just ends if
    /// the link fails or goes quiet, and dropping it hangs up.
    Pages(LocalBoxStream<'static, Vec<u8>>),
}

/// Each gives `None` if no whole answer came within a time-out.
pub trait ImageTransport {
    /// Uploads one file, in the name of the client's user.
    async fn put(&self, key: &ImageKey, bytes: Vec<u8>) -> Option<Answer>;

    /// Asks for the [`Welcome`](jobsheet_protocol::Welcome), which is small and open to anyone.
    async fn probe(&self) -> Option<Answer>;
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
