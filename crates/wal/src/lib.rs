//! The device's write-ahead log, with no I/O of its own.
//!
//! Work that crosses browser APIs is an [`Operation`]. It is recorded before it starts and after
//! each [`Step`], so whoever finds it half done can finish it, undo it or ask for repair.
//!
//! [`Log`] makes each change to the [`Records`] inside one transaction. [`Wal`] runs those
//! transactions on a [`Host`], and gives whoever owns an operation a [`Handle`] on it.

mod compaction;
#[cfg(feature = "test-build")]
pub mod crash;
mod handle;
mod host;
pub mod lease;
mod log;
mod operation;
mod records;
mod recovery;
mod task;

pub use handle::{Handle, Wal};
pub use host::{Fault, Host};
pub use log::{Log, Refusal};
pub use operation::{Operation, Outcome, State, Trace, Trouble};
pub use records::{Record, Records};
pub use recovery::CanAdvance;
pub use task::{Kind, RebuildCause, Step, Task};

/// Rises with any new task, step or field. A build never changes a record of a later schema.
/// An operation keeps the schema that it began with, so a rollback does not strand it.
pub const SCHEMA: u16 = if cfg!(feature = "test-build") { 2 } else { 1 };
