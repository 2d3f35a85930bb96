//! Accepting what the user does.

use crate::{
    ActError, Coalesced, Entry, Queued, State, Target, change::Change, coalesce, photo,
    unit::Scratch,
};
use jobsheet_domain::{Action, Intent, IntentId, Job, UnitId, apply};
use rustc_hash::FxHashMap;
use uuid::Uuid;

/// One job or record as the intents accepted so far have left it.
struct Draft {
    unit: Scratch,
    unsealed: Vec<Entry>,
}

impl State {
    /// Checks each intent with the reducer, gives it the next counter and coalesces it.
    /// If one is refused, all are.
    pub(crate) fn plan_append(&self, intents: &[Intent]) -> Result<Change, ActError> {
        let mut change = self.begin_change();
        let mut drafts: FxHashMap<UnitId, Draft> = FxHashMap::default();
        for intent in intents {
            let draft = drafts.entry(intent.unit);
            let draft = draft.or_insert_with(|| self.draft(intent.unit));
            let applied = draft.unit.apply(intent, self.actor());
            applied.map_err(ActError::Refused)?;
            draft.queue(intent, &mut change);
            if let Some(upload) = photo::upload_for(intent) {
                draft.queue(&upload, &mut change);
            }
        }
        Ok(change)
    }

    /// Whether the reducer would accept `action` now, so that a screen can leave out its button.
    pub fn allows(&self, job: &Job, action: Action) -> bool {
        let intent = Intent {
            id: IntentId(Uuid::nil()),
            unit: job.id.into(),
            done_ms: 0,
            action,
        };
        apply(&mut Some(job.clone()), &intent, self.actor()).is_ok()
    }

    fn draft(&self, unit: UnitId) -> Draft {
        // Nothing may move past a record that cannot be read.
        let unreadable = self.outbox.unreadable.iter().map(|record| record.counter);
        let frozen_through = unreadable.fold(self.head.sealed_through, Ord::max);
        let is_unsealed = |entry: &&Entry| entry.counter() > frozen_through || entry.awaits_upload;
        Draft {
            unit: Scratch::of(self.unit(unit)),
            unsealed: self.entries_of(unit).filter(is_unsealed).cloned().collect(),
        }
    }
}

impl Draft {
    fn queue(&mut self, intent: &Intent, change: &mut Change) {
        let title = self.unit.title().to_owned();
        let unsealed: Vec<&Intent> = self.unsealed.iter().map(|entry| &*entry.intent).collect();
        match coalesce(&unsealed, intent) {
            Coalesced::Queue { dropping } => {
                let mut dropped = self.drop_entries(&dropping, change);
                if matches!(intent.action, Action::Remove { .. }) {
                    dropped.extend(self.drop_entries(&self.unwanted_uploads(intent), change));
                }
                change.head.last_counter += 1;
                let queued = Queued::new(change.head.last_counter, intent.clone());
                let mut entry = Entry::new(queued, title, change.head.failures);
                if matches!(intent.action, Action::Delete | Action::Remove { .. }) {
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
                entry.title = title;
                // It now holds the user's own words, which must not be dropped as a repeat.
                entry.is_imported = false;
                change.put(entry.clone());
            }
            Coalesced::Vanish { dropping } => drop(self.drop_entries(&dropping, change)),
        }
    }

    /// The positions of the waiting uploads of the files that `removal` takes off the job. No other
    /// counts, even if the job does not show its photo: the server may have that all the same.
    fn unwanted_uploads(&self, removal: &Intent) -> Vec<usize> {
        let waiting = (self.unsealed.iter().enumerate()).filter(|(_, it)| it.awaits_upload);
        let is_its_own = |(_, it): &(_, &Entry)| Target::of(&it.intent) == Target::of(removal);
        let own = waiting.clone().find(is_its_own);
        let files = own.and_then(|(_, it)| photo::images_of(&it.intent));
        let mut photos = self.unit.job.iter().flat_map(Job::photos);
        if photos.any(|(_, photo)| Some(&photo.images) == files) {
            return Vec::new();
        }
        let unwanted = waiting.filter(|(_, it)| photo::images_of(&it.intent) == files);
        unwanted.map(|(at, _)| at).collect()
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
