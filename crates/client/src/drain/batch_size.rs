//! How many intents to send at once.

use jobsheet_protocol::limits;

/// Halving a batch that fails finds a size that gets through, or the one entry that never does.
/// The smaller size applies only to that batch's entries, so it never slows a later queue.
#[derive(Clone, Copy, Default)]
pub(super) struct BatchSize {
    halved: usize,
    /// Entries of failed batches that have yet to get through.
    suspects: usize,
}

impl BatchSize {
    pub fn max_intents(self) -> usize {
        match self.suspects {
            0 => limits::BATCH_INTENTS,
            _ => self.halved,
        }
    }

    pub fn failed(&mut self, intents: usize) {
        self.halved = (intents / 2).max(1);
        self.suspects = self.suspects.max(intents);
    }

    pub fn delivered(&mut self, intents: usize) {
        self.suspects = self.suspects.saturating_sub(intents);
    }
}
