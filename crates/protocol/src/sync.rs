//! The sync exchange: one request that pushes intents and pulls changes.

use crate::{Counter, Envelope};
use jobsheet_domain::{DeviceId, FirmId, IntentId, Job, People, Record, Rejection, UnitId, UserId};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// A device's place in the change feed. Only the server looks inside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Cursor(pub String);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SyncRequest {
    /// The app's [`WIRE_VERSION`](crate::WIRE_VERSION).
    pub wire: u16,
    pub firm: FirmId,
    pub user: UserId,
    pub device: DeviceId,
    /// `None` asks for everything, from the start.
    pub cursor: Option<Cursor>,
    /// Asks for a [`reset`](Changes::reset), as the device has lost its replica. Unlike sending
    /// no cursor, this still notices a restored database.
    #[serde(default)]
    pub refill: bool,
    /// Asks for no [`Changes`], as a device does while it resends to a restored server.
    #[serde(default)]
    pub push_only: bool,
    /// Lets the reply leave out a job that is still [as raised](jobsheet_domain::as_raised) by one
    /// of `intents`, count its first receipts as [`applied`](SyncReply::applied), and come as
    /// [pages](crate::pages).
    #[serde(default)]
    pub compact: bool,
    /// In order of counter. The server goes on past a rejection and stops at a [`Stall`].
    #[serde(default)]
    pub intents: Vec<Envelope>,
    /// Intents outside this batch that may have been sent before. The reply has a receipt for
    /// each that the server has decided, so that no row shows an effect without its receipt.
    #[serde(default)]
    pub awaiting: Vec<IntentId>,
    /// Handled before `intents`. One that cannot be stored gets no receipt, and causes no stall.
    #[serde(default)]
    pub withdrawals: Vec<Withdrawal>,
    #[serde(default)]
    pub panics: Vec<PanicReport>,
    #[serde(default)]
    pub health: Option<DeviceHealth>,
}

/// How a device stood as it made a request, for the office.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceHealth {
    /// The entries in its outbox, counting those in this request.
    pub queue_depth: u32,
    /// How long the oldest has waited. An age, as the device's clock may be wrong.
    pub oldest_age_ms: Option<i64>,
    /// The operations that wait for the user to repair them.
    pub repairs: u32,
    pub app_version: String,
}

/// Asks the server never to apply an intent. The receipt says [`Rejection::Withdrawn`], unless
/// the intent had already been decided: then it is the stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Withdrawal {
    pub id: IntentId,
    pub counter: Counter,
    pub unit: UnitId,
}

/// Where the app panicked. The panic's message is left out, as it may quote a customer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PanicReport {
    /// Source file and line.
    pub location: String,
    pub app_version: String,
    pub queue_depth: usize,
    pub at_ms: i64,
}

/// Read from one snapshot, after the request's intents were committed. `J` and `R` let the server
/// pass stored jobs and records through without decoding them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SyncReply<J = Job, R = Record> {
    /// The request's, which tells this reply from a stray one.
    pub device: DeviceId,
    pub server_ms: i64,
    /// Where the next request starts. Without `changes` it marks the same place in the feed as
    /// the request's, but it always vouches for the receipts here: a database restored to before
    /// them does not recognise it.
    pub cursor: Cursor,
    /// The first so many of the request's `intents` were applied, and are not in `receipts`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub applied: usize,
    /// For the decided intents among `intents`, `awaiting` and `withdrawals`.
    pub receipts: Vec<Receipt>,
    pub stall: Option<Stall>,
    /// `None` if the request was `push_only`, or its `wire` is not the server's.
    pub changes: Option<Changes<J, R>>,
    /// The server's [`WIRE_VERSION`](crate::WIRE_VERSION).
    pub wire: u16,
    /// The office is waiting to hear that this has been stored, so send a
    /// [`Confirmation`](crate::Confirmation).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wants_confirmation: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl<J, R> SyncReply<J, R> {
    /// Lists the receipts that were only counted. `sent` are the ids of the request's intents.
    pub fn spell_out(&mut self, sent: impl IntoIterator<Item = IntentId>) {
        let applied = sent.into_iter().take(std::mem::take(&mut self.applied));
        let outcome = Outcome::Applied;
        let receipts = applied.map(|id| Receipt {
            id,
            outcome: outcome.clone(),
        });
        self.receipts.splice(..0, receipts);
    }

    /// The same reply, with its jobs and records in another form.
    pub fn try_map<K, S, E>(
        self,
        job: impl FnMut(J) -> Result<K, E>,
        record: impl FnMut(R) -> Result<S, E>,
    ) -> Result<SyncReply<K, S>, E> {
        let changes = self.changes.map(|changes| {
            Ok(Changes {
                reset: changes.reset,
                jobs: changes
                    .jobs
                    .into_iter()
                    .map(job)
                    .collect::<Result<_, _>>()?,
                records: changes
                    .records
                    .into_iter()
                    .map(record)
                    .collect::<Result<_, _>>()?,
                removed: changes.removed,
                people: changes.people,
                more: changes.more,
            })
        });
        Ok(SyncReply {
            changes: changes.transpose()?,
            device: self.device,
            server_ms: self.server_ms,
            cursor: self.cursor,
            applied: self.applied,
            receipts: self.receipts,
            stall: self.stall,
            wire: self.wire,
            wants_confirmation: self.wants_confirmation,
        })
    }
}

impl SyncReply {
    /// Two [pages](crate::pages) as one. Neither is a response's first, so neither has receipts or
    /// a reset.
    pub fn followed_by(self, mut later: Self) -> Self {
        if let (Some(mut all), Some(changes)) = (self.changes, later.changes.take()) {
            let removed: HashSet<UnitId> = changes.removed.iter().copied().collect();
            all.jobs.retain(|job| !removed.contains(&job.id.into()));
            all.records.retain(|it| !removed.contains(&it.id.into()));
            all.jobs.extend(changes.jobs);
            all.records.extend(changes.records);
            all.removed.extend(changes.removed);
            all.people = changes.people.or(all.people);
            all.more = changes.more;
            later.changes = Some(all);
        }
        later
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub id: IntentId,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Applied,
    Rejected(#[serde(deserialize_with = "crate::rejection_or_unknown")] Rejection),
}

/// The intent that the server could not decide. It did not look at any after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stall {
    pub id: IntentId,
    pub cause: StallCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StallCause {
    /// Its version is above the server's.
    TooNew,
    /// It says that a photo is stored, and the server does not have both files.
    LacksImages,
    /// Storing it failed.
    #[serde(other)]
    Transient,
}

/// One page of the feed. Whatever page it is, every unit that a receipt names is in `jobs`,
/// `records` or `removed`, so that an intent never leaves the outbox before its effect arrives.
/// Only [`compact`](SyncRequest::compact) makes an exception.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes<J = Job, R = Record> {
    /// Drop the whole replica first: this is a first sync, or the user's scope has changed.
    pub reset: bool,
    /// Each job once, as it is now.
    pub jobs: Vec<J>,
    pub records: Vec<R>,
    /// Jobs and records that are not, or no longer, for this user.
    pub removed: Vec<UnitId>,
    /// Everyone, on a reset and whenever anyone has changed.
    pub people: Option<People>,
    /// Whether another page follows.
    pub more: bool,
}
