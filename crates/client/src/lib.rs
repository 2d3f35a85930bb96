//! The device's side of sync, with no I/O of its own.
//!
//! [`State`] is this tab's copy of the user's local database. Each operation (append, seal,
//! settle) is a pure function from that state to one change, and [`Client`] commits the change
//! through a [`Store`] only if no other tab got there first. Screens see a change only after
//! that commit. The [`Drainer`] runs the exchanges, and the [`Uploader`] sends photos.

mod append;
mod attention;
mod backoff;
pub mod board;
mod change;
mod client;
mod coalesce;
mod departure;
mod drain;
mod error;
mod evict;
mod export;
mod failure;
mod head;
mod import;
mod listing;
mod outbox;
mod overlay;
mod photo;
pub mod ports;
mod purge;
mod records;
mod replica;
mod resend;
mod roll;
mod seal;
mod search;
mod settle;
mod state;
mod target;
mod timesheet;
mod unit;
mod upload;
pub mod zone;

pub use attention::{Attention, Refusal};
pub use backoff::Next;
pub use client::Client;
pub use coalesce::{Coalesced, coalesce};
pub use drain::{Drainer, SyncStatus};
pub use error::{ActError, StorageError};
pub use evict::evict;
pub use failure::{Answer, SyncFailure};
pub use listing::{Filter, Listing, Query, Tab, Who};
pub use outbox::{Aside, Entry, Queued};
pub use overlay::Badge;
pub use photo::NewPhoto;
pub use purge::purge;
pub use state::{ReplicaHealth, State};
pub use target::Target;
pub use timesheet::Timesheet;
pub use unit::Row;
pub use upload::Uploader;
