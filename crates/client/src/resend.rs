//! Giving a restored server what it may lack.

use crate::{Attention, Entry, State, Target, change::Change};
use jobsheet_domain::{Action, EvidenceId};
use serde_json::value::RawValue;

impl State {
    /// Queues the history again, under the same ids and counters.
    pub(crate) fn plan_resend(&self, history: &[String]) -> Change {
        let mut change = self.begin_change();
        change.head.cursor = None;
        change.head.restores += 1;
        let applied = Vec::from_iter(history.iter().flat_map(|record| decode(record)));
        let removed = Vec::from_iter(applied.iter().chain(self.entries()).filter_map(removal));
        // The images may have been lost too. Those of a removed photo are no longer wanted.
        let armed = |entry: Entry| {
            let target = Target::of(&entry.intent);
            let is_removed = |id: &EvidenceId| target == Target::Evidence(*id);
            Entry {
                awaits_upload: entry.is_upload() && !removed.iter().any(is_removed),
                ..entry
            }
        };
        for entry in self.entries().filter(|entry| entry.is_upload()) {
            change.put(armed(entry.clone()));
        }
        for old in applied.into_iter().filter(|old| !self.has_requeued(old)) {
            change.put(armed(Entry {
                is_resend: true,
                ..Entry::new(old.intent, old.title, self.head.failures)
            }));
        }
        change
    }

    /// Whether it is still queued from an earlier resend, or was rejected on one.
    fn has_requeued(&self, old: &Entry) -> bool {
        let mut refusals = self.attention().flat_map(Attention::refusals);
        self.outbox.get(old.counter()).is_some()
            || refusals.any(|refusal| refusal.intent.id == old.intent.id)
    }
}

/// Each entry by itself, so that a bad one costs no other.
fn decode(record: &str) -> impl Iterator<Item = Entry> {
    let entries = serde_json::from_str::<Vec<&RawValue>>(record).unwrap_or_default();
    let entries = entries.into_iter();
    entries.filter_map(|entry| serde_json::from_str(entry.get()).ok())
}

fn removal(entry: &Entry) -> Option<EvidenceId> {
    match entry.intent.action {
        Action::Remove { evidence } => Some(evidence),
        _ => None,
    }
}
