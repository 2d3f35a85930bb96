//! Taking in a reply: its rows, its cursor and its receipts, as one change.

use crate::{
    Aside, Attention, Entry, Refusal, State,
    change::Change,
    photo::twin,
    unit::{Scratch, Unit},
};
use jobsheet_domain::{Action, Intent, IntentId, Rejection, UnitId, as_raised};
use jobsheet_protocol::{Changes, Counter, Outcome, StallCause, SyncReply};
use rustc_hash::{FxHashMap, FxHashSet};
use std::convert::Infallible;

/// A reply whose units can be shared with the replica, so that planning twice copies none.
pub(crate) type Reply = SyncReply<Unit, Unit>;

pub(crate) fn share_units(reply: SyncReply) -> Reply {
    let Ok::<_, Infallible>(reply) = reply.try_map(
        |job| Ok(Unit::of_job(job, false)),
        |record| Ok(Unit::of_record(record, false)),
    );
    reply
}

impl State {
    /// Also gives how many entries were applied.
    pub(crate) fn plan_settle(&self, reply: &Reply, now_ms: i64) -> (Change, usize) {
        let mut change = self.begin_change();
        change.head.cursor = Some(reply.cursor.clone());
        change.head.last_sync_ms = Some(now_ms);
        if let Some(changes) = &reply.changes {
            self.take_units(changes, &mut change);
        }
        let applied = self.retire(reply, &mut change);
        if let Some(changes) = &reply.changes {
            self.take_unechoed(&applied, &changes.removed, &mut change);
        }
        self.fold_unreturned(&applied, reply, &mut change);
        change.history = self.history_of(&applied, reply);
        if let Some(stall) = reply.stall {
            let cause = (stall.cause == StallCause::TooNew).then_some(Aside::TooNew);
            let struck = self.strike(stall.id, cause).map(|mut entry| {
                entry.awaits_upload |= stall.cause == StallCause::LacksImages && entry.is_upload();
                entry
            });
            if let Some(entry) = struck.filter(|e| !change.entries.contains_key(&e.counter())) {
                change.put(entry);
            }
        }
        (change, applied.len())
    }

    fn take_units(&self, changes: &Changes<Unit, Unit>, change: &mut Change) {
        if changes.reset {
            change.clear_replica();
            change.head.needs_refill = false;
        }
        // Those that nothing needs are dropped when the change is prepared.
        let leaving = changes
            .removed
            .iter()
            .filter_map(|id| self.replica.get(*id));
        let arriving = changes.jobs.iter().chain(&changes.records).cloned();
        for unit in leaving.map(Unit::to_departed).chain(arriving) {
            change.units.insert(unit.id(), Some(unit));
        }
        change.people.clone_from(&changes.people);
        change.head.is_filled |= !changes.more;
        change.head.was_filled |= !changes.more;
    }

    /// A job whose creation was applied, and of which the reply says nothing, is as it was raised.
    fn take_unechoed(&self, applied: &[&Entry], removed: &[UnitId], change: &mut Change) {
        let removed: FxHashSet<UnitId> = removed.iter().copied().collect();
        for intent in applied.iter().map(|entry| &entry.intent) {
            if !change.units.contains_key(&intent.unit)
                && !removed.contains(&intent.unit)
                && let Some(job) = as_raised(intent, self.me().id)
            {
                change
                    .units
                    .insert(intent.unit, Some(Unit::of_job(job, false)));
            }
        }
    }

    /// Takes each entry with a receipt out of the outbox, and gives those that were applied.
    fn retire(&self, reply: &Reply, change: &mut Change) -> Vec<&Entry> {
        let receipts = reply.receipts.iter();
        let outcomes: FxHashMap<IntentId, &Outcome> =
            receipts.map(|r| (r.id, &r.outcome)).collect();
        let mut applied = Vec::new();
        let mut rejected = Vec::new();
        for entry in self.entries() {
            match outcomes.get(&entry.intent.id) {
                Some(Outcome::Applied) => applied.push(entry),
                Some(Outcome::Rejected(rejection)) => rejected.push((entry, rejection)),
                None => continue,
            }
            change.entries.insert(entry.counter(), None);
        }
        self.forgive_repeats(&mut rejected, change);
        for (deletion, _) in &rejected {
            for edit in deletion.supersedes.iter().filter(|it| !self.is_orphan(it)) {
                let title = deletion.title.clone();
                change.put(Entry::new(edit.clone(), title, self.head.failures));
            }
        }
        for (entry, _) in &rejected {
            // Its upload has the next counter, and is queued afresh if the photo is retried.
            if matches!(entry.intent.action, Action::AddPhoto(_)) {
                change.entries.insert(entry.counter() + 1, None);
            }
        }
        self.raise_attention(rejected, change);
        applied
    }

    /// Whether it is the upload of a photo that was rejected. A retry queues another.
    fn is_orphan(&self, intent: &Intent) -> bool {
        let mut refusals = self.attention().flat_map(Attention::refusals);
        matches!(intent.action, Action::PhotoStored(_))
            && refusals.any(|it| it.intent.id == twin(intent.id))
    }

    fn raise_attention(&self, rejected: Vec<(&Entry, &Rejection)>, change: &mut Change) {
        let mut items: FxHashMap<UnitId, Vec<Attention>> = FxHashMap::default();
        let mut changed: FxHashSet<Counter> = FxHashSet::default();
        for (entry, rejection) in rejected {
            let unit = entry.intent.unit;
            let of_unit = items.entry(unit).or_insert_with(|| {
                Vec::from_iter(self.attention().filter(|item| item.unit() == unit).cloned())
            });
            let refusal = Refusal {
                intent: entry.intent.clone(),
                rejection: rejection.clone(),
            };
            match of_unit.iter_mut().find(|item| item.explains(&refusal)) {
                Some(item) => {
                    item.knock_ons.push(refusal);
                    item.is_seen = false;
                    changed.insert(item.key());
                }
                None => {
                    of_unit.push(Attention::new(entry, refusal, self.head.last_counter));
                    changed.insert(entry.counter());
                }
            }
        }
        let items = items.into_values().flatten();
        let items = items.filter(|item| changed.contains(&item.key()));
        change
            .attention
            .extend(items.map(|item| (item.key(), Some(item))));
    }

    /// An applied intent must not vanish from the screen just because its row did not come back,
    /// as happens to an outdated app, to a departed job and to a site that no job is at yet.
    fn fold_unreturned(&self, applied: &[&Entry], reply: &Reply, change: &mut Change) {
        let mut folded = FxHashMap::default();
        for entry in applied.iter().filter(|entry| !entry.is_resend) {
            let id = entry.intent.unit;
            let base = match (change.units.get(&id), self.replica.get(id)) {
                (Some(Some(unit)), _) if unit.has_departed() => Some(unit),
                (None, stored) if stored.is_none() || reply.changes.is_none() => stored,
                _ => continue,
            };
            let (unit, _) = folded.entry(id).or_insert_with(|| {
                let has_departed = base.map_or(reply.changes.is_some(), Unit::has_departed);
                (Scratch::of(base), has_departed)
            });
            // The server's row replaces this guess as soon as the device can have it.
            let _ = unit.apply(&entry.intent, self.actor());
        }
        for (id, (unit, has_departed)) in folded {
            change.units.insert(id, unit.into_unit(has_departed));
        }
    }
}
