//! The device's side of sync, with no I/O of its own.
//!
//! [`State`] is this tab's copy of the user's local database. Each operation (append, seal,
//! settle) is a pure function from that state to one change, and [`Client`] commits the change
//! through a [`Store`] only if no other tab got there first. Screens see a change only after
//! that commit. The [`Drainer`] runs the exchanges.

mod append;
mod attention;
mod change;
mod client;
mod coalesce;
mod drain;
mod error;
mod export;
mod failure;
mod head;
mod listing;
mod outbox;
mod overlay;
pub mod ports;
mod purge;
mod replica;
mod seal;
mod settle;
mod state;
mod target;

pub use attention::{Attention, Refusal};
pub use client::Client;
pub use coalesce::{Coalesced, coalesce};
pub use drain::{Drainer, Next, SyncStatus};
pub use error::{ActError, StorageError};
pub use failure::{Answer, SyncFailure};
pub use listing::{Filter, Listing, Query, Tab, Who};
pub use outbox::{Aside, Entry, Queued};
pub use overlay::Badge;
pub use purge::purge;
pub use replica::Row;
pub use state::{ReplicaHealth, State};
pub use target::Target;
