//! Accepting what the user does.

use crate::{ActError, Coalesced, Entry, Queued, State, change::Change, coalesce};
use jobsheet_domain::{Action, Intent, IntentId, Job, JobId, apply};
use std::collections::HashMap;
use uuid::Uuid;

/// One job as the intents accepted so far have left it.
struct Draft {
    job: Option<Job>,
    unsealed: Vec<Entry>,
}

impl State {
    /// Checks each intent with the reducer, gives it the next counter and coalesces it.
    /// If one is refused, all are.
    pub(crate) fn plan_append(&self, intents: &[Intent]) -> Result<Change, ActError> {
        let mut change = self.begin_change();
        let mut drafts: HashMap<JobId, Draft> = HashMap::new();
        for intent in intents {
            let draft = drafts.entry(intent.job);
            let draft = draft.or_insert_with(|| self.draft(intent.job));
            apply(&mut draft.job, intent, self.actor()).map_err(ActError::Refused)?;
            draft.queue(intent, &mut change);
        }
        Ok(change)
    }

    /// Whether the reducer would accept `action` now, so that a screen can leave out its button.
    pub fn allows(&self, job: &Job, action: Action) -> bool {
        let intent = Intent {
            id: IntentId(Uuid::nil()),
            job: job.id,
            done_ms: 0,
            action,
        };
        apply(&mut Some(job.clone()), &intent, self.actor()).is_ok()
    }

    fn draft(&self, job: JobId) -> Draft {
        // Nothing may move past a record that cannot be read.
        let unreadable = self.outbox.unreadable.iter().map(|record| record.counter);
        let frozen_through = unreadable.fold(self.head.sealed_through, Ord::max);
        let entries = self.entries_of(job);
        Draft {
            job: self.row(job).map(|row| row.job.clone()),
            unsealed: entries
                .filter(|entry| entry.counter() > frozen_through)
                .cloned()
                .collect(),
        }
    }
}

impl Draft {
    fn queue(&mut self, intent: &Intent, change: &mut Change) {
        let title = self.job.as_ref().map(|job| job.details.title.clone());
        let title = title.unwrap_or_default();
        let unsealed: Vec<&Intent> = self.unsealed.iter().map(|entry| &*entry.intent).collect();
        match coalesce(&unsealed, intent) {
            Coalesced::Queue { dropping } => {
                let dropped = self.drop_entries(&dropping, change);
                change.head.last_counter += 1;
                let queued = Queued::new(change.head.last_counter, intent.clone());
                let mut entry = Entry::new(queued, title, change.head.failures);
                if matches!(intent.action, Action::Delete | Action::DeleteNote { .. }) {
                    entry.supersedes = dropped;
                }
                self.unsealed.push(entry.clone());
                change.put(entry);
            }
            Coalesced::Fold { into, action } => {
                let entry = &mut self.unsealed[into];
                let folded = Intent {
                    action,
                    ..*entry.intent
                };
                entry.intent = Queued::new(entry.counter(), folded);
                entry.job_title = title;
                change.put(entry.clone());
            }
            Coalesced::Vanish { dropping } => drop(self.drop_entries(&dropping, change)),
        }
    }

    /// `positions` ascend.
    fn drop_entries(&mut self, positions: &[usize], change: &mut Change) -> Vec<Queued> {
        let dropped = positions.iter().rev().map(|at| {
            let entry = self.unsealed.remove(*at);
            change.entries.insert(entry.counter(), None);
            entry.intent
        });
        dropped.collect()
    }
}
