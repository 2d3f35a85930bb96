//! What the log needs from the page or worker that it runs in.

// Everything runs on one thread, so these futures need no `Send` bound.
#![allow(async_fn_in_trait)]

use crate::{Records, Refusal, Trouble};

pub trait Host: Clone {
    type Error: Fault;
    /// Held until it is dropped, or its holder dies.
    type Lock;

    /// Names this page or worker, apart from every other.
    fn owner(&self) -> String;

    fn now_ms(&self) -> i64;

    async fn read(&self) -> Result<Records, Self::Error>;

    /// Reads the records and durably writes what `change` does to them, in one transaction. If
    /// `change` fails nothing is written. It may be called again, on fresh records.
    async fn update(
        &self,
        change: &dyn Fn(&mut Records) -> Result<(), Refusal>,
    ) -> Result<(), Self::Error>;

    /// Waits for the lock. A holder that has stopped running may have it taken away.
    async fn lock(&self, name: &str) -> Self::Lock;

    async fn try_lock(&self, name: &str) -> Option<Self::Lock>;

    /// Lets a test stop the world at one of the [`points`](crate::crash::points).
    #[cfg(feature = "test-build")]
    async fn reach(&self, _point: &str) {}
}

/// Why a step failed.
pub trait Fault: From<Refusal> {
    /// What to record against the operation. `None` if the failure is the log's own refusal.
    fn trouble(&self) -> Option<Trouble>;
}
