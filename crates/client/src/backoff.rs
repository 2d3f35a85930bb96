//! How long to wait after a failure.

use crate::{SyncFailure, ports::Environment};

pub(crate) const FIRST_BACKOFF_MS: u32 = 1_000;
/// Short, as a phone is often not told that its signal is back.
const MAX_BACKOFF_MS: u32 = 15_000;

/// When the next round is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// When something happens.
    Idle,
    /// After this long, or sooner if something happens.
    Within { ms: u32 },
    /// After this long, whatever happens.
    NotBefore { ms: u32 },
}

#[derive(Default)]
pub(crate) struct Backoff {
    failed_rounds: u32,
}

impl Next {
    pub const AT_ONCE: Self = Self::Within { ms: 0 };
}

impl Backoff {
    pub fn reset(&mut self) {
        self.failed_rounds = 0;
    }

    pub fn after(&mut self, failure: &SyncFailure, environment: &impl Environment) -> Next {
        let ceiling_ms = MAX_BACKOFF_MS.min(FIRST_BACKOFF_MS << self.failed_rounds.min(8));
        self.failed_rounds += 1;
        // Jitter, so that a fleet does not return to a restarted server all at once.
        let jitter = |ms: u32| (f64::from(ms) * environment.random_fraction()) as u32;
        match failure {
            SyncFailure::RateLimited { wait_ms } => Next::NotBefore {
                ms: *wait_ms + jitter(FIRST_BACKOFF_MS),
            },
            _ => Next::Within {
                ms: ceiling_ms / 2 + jitter(ceiling_ms / 2),
            },
        }
    }
}
