//! When to exchange with the server.

mod batch_size;
mod replies;
mod round;

use crate::{
    Client, Next, SyncFailure,
    backoff::{Backoff, FIRST_BACKOFF_MS},
    error::Halt,
    ports::{Environment, Store, Transport},
};
use batch_size::BatchSize;
use jobsheet_protocol::Confirmation;
use round::Round;
use serde::{Deserialize, Serialize};

/// What the banner says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SyncStatus {
    pub is_syncing: bool,
    /// Why the last exchange failed, until one works.
    pub failure: Option<SyncFailure>,
    /// Entries applied since the outbox was last clear.
    pub synced: usize,
    /// The server still takes this build's intents, but sends it no jobs.
    pub is_outdated: bool,
    /// Whether any exchange has worked yet.
    pub has_connected: bool,
}

impl SyncStatus {
    pub fn needs_update(&self) -> bool {
        self.is_outdated || self.failure == Some(SyncFailure::Outdated)
    }
}

/// Sends the outbox and pulls changes. Two at once are wasteful, but safe.
#[derive(Default)]
pub struct Drainer {
    name: String,
    status: SyncStatus,
    is_link_good: bool,
    batch_size: BatchSize,
    backoff: Backoff,
    has_tried_set_aside: bool,
    confirmation: Option<Confirmation>,
}

impl Drainer {
    /// The name is stored with the lease, to show who is sending.
    pub fn named(name: String) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    pub fn status(&self) -> &SyncStatus {
        &self.status
    }

    /// What to tell the server, if it asked to hear that the last reply was stored.
    pub fn take_confirmation(&mut self) -> Option<Confirmation> {
        self.confirmation.take()
    }

    /// The platform has just come online, or there is reason to doubt the link.
    pub fn link_changed(&mut self, is_online: bool) {
        self.is_link_good = is_online;
        if is_online {
            self.backoff.reset();
            let failure = &mut self.status.failure;
            failure.take_if(|failure| *failure == SyncFailure::Unreachable);
        }
    }

    /// Has the next round try the entries that are set aside.
    pub fn retry_set_aside(&mut self) {
        self.has_tried_set_aside = false;
    }

    /// Exchanges until there is nothing to send or pull, or something fails.
    pub async fn round<S: Store, E: Environment>(
        &mut self,
        client: &Client<S, E>,
        transport: &impl Transport,
        report: impl Fn(&SyncStatus),
    ) -> Next {
        self.status.is_syncing = true;
        report(&self.status);
        let outcome = Round::run(self, client, transport, &report).await;
        self.status.is_syncing = outcome == Ok(true);
        let next = match outcome {
            Ok(true) => Next::AT_ONCE,
            Ok(false) => self.finish(),
            Err(Halt::Failed(failure)) => {
                let failure = self.status.failure.insert(failure);
                self.backoff.after(failure, &client.environment)
            }
            Err(Halt::Deposed) => Next::Within {
                ms: FIRST_BACKOFF_MS,
            },
        };
        report(&self.status);
        next
    }

    fn finish(&mut self) -> Next {
        self.status.synced = 0;
        self.backoff.reset();
        self.batch_size = BatchSize::default();
        self.has_tried_set_aside = true;
        Next::Idle
    }
}
