//! Taking in a reply: its rows, its cursor and its receipts, as one change.

use crate::{
    Aside, Attention, Entry, Refusal, Row, State,
    change::{Change, json},
    ports::HistoryWrite,
};
use jobsheet_domain::{IntentId, JobId, Rejection, apply};
use jobsheet_protocol::{Changes, Counter, Outcome, StallCause, SyncReply, limits};
use serde_json::value::RawValue;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// A reply whose jobs can be shared with the replica, so that planning twice copies none.
pub(crate) type Reply = SyncReply<Arc<Row>>;

pub(crate) fn share_jobs(reply: SyncReply) -> Reply {
    let share = |changes: Changes| Changes {
        jobs: Vec::from_iter(changes.jobs.into_iter().map(|job| Row::new(job, false))),
        reset: changes.reset,
        removed: changes.removed,
        people: changes.people,
        more: changes.more,
    };
    SyncReply {
        changes: reply.changes.map(share),
        device: reply.device,
        server_ms: reply.server_ms,
        cursor: reply.cursor,
        receipts: reply.receipts,
        stall: reply.stall,
        wire: reply.wire,
    }
}

impl State {
    /// Also gives how many entries were applied.
    pub(crate) fn plan_settle(&self, reply: &Reply, now_ms: i64) -> (Change, usize) {
        let mut change = self.begin_change();
        change.head.cursor = Some(reply.cursor.clone());
        change.head.last_sync_ms = Some(now_ms);
        change.head.clock_error_ms = now_ms.saturating_sub(reply.server_ms);
        if let Some(changes) = &reply.changes {
            self.take_rows(changes, &mut change);
        }
        let applied = self.retire(reply, &mut change);
        self.fold_unreturned(&applied, reply, &mut change);
        change.history = history(&applied, reply.server_ms);
        if let Some(stall) = reply.stall {
            let cause = (stall.cause == StallCause::TooNew).then_some(Aside::TooNew);
            let struck = self.strike(stall.id, cause);
            if let Some(entry) = struck.filter(|e| !change.entries.contains_key(&e.counter())) {
                change.put(entry);
            }
        }
        (change, applied.len())
    }

    /// The server was restored: queue what it may lack, under the same ids and counters.
    pub(crate) fn plan_resend(&self, history: &[String]) -> Change {
        let mut change = self.begin_change();
        change.head.cursor = None;
        let records = history
            .iter()
            .flat_map(|record| serde_json::from_str::<Vec<&RawValue>>(record).unwrap_or_default());
        for old in records.filter_map(|entry| serde_json::from_str::<Entry>(entry.get()).ok()) {
            // Rejected on an earlier resend, or still queued from one.
            let mut refusals = self.attention().flat_map(Attention::refusals);
            if self.outbox.get(old.counter()).is_some()
                || refusals.any(|refusal| refusal.intent.id == old.intent.id)
            {
                continue;
            }
            change.put(Entry {
                is_resend: true,
                ..Entry::new(old.intent, old.job_title, self.head.failures)
            });
        }
        change
    }

    fn take_rows(&self, changes: &Changes<Arc<Row>>, change: &mut Change) {
        let mut leaving = changes.removed.clone();
        if changes.reset {
            change.clear_replica();
            change.head.needs_refill = false;
            leaving.extend(
                self.outbox
                    .jobs()
                    .chain(self.attention().map(Attention::job)),
            );
        }
        // Those that nothing refers to are dropped when the change is prepared.
        for row in leaving.into_iter().filter_map(|id| self.replica.get(id)) {
            let departed = Row::new(row.job.clone(), true);
            change.rows.insert(row.job.id, Some(departed));
        }
        let rows = changes.jobs.iter();
        change
            .rows
            .extend(rows.map(|row| (row.job.id, Some(Arc::clone(row)))));
        change.people.clone_from(&changes.people);
        change.head.is_filled |= !changes.more;
        change.head.was_filled |= !changes.more;
    }

    /// Takes each entry with a receipt out of the outbox, and gives those that were applied.
    fn retire(&self, reply: &Reply, change: &mut Change) -> Vec<&Entry> {
        let receipts = reply.receipts.iter();
        let outcomes: HashMap<IntentId, &Outcome> = receipts.map(|r| (r.id, &r.outcome)).collect();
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
        for (deletion, _) in &rejected {
            for edit in &deletion.supersedes {
                let title = deletion.job_title.clone();
                change.put(Entry::new(edit.clone(), title, self.head.failures));
            }
        }
        self.raise_attention(rejected, change);
        applied
    }

    fn raise_attention(&self, rejected: Vec<(&Entry, &Rejection)>, change: &mut Change) {
        let mut items: HashMap<JobId, Vec<Attention>> = HashMap::new();
        let mut changed: HashSet<Counter> = HashSet::new();
        for (entry, rejection) in rejected {
            let job = entry.intent.job;
            let of_job = items.entry(job).or_insert_with(|| {
                Vec::from_iter(self.attention().filter(|item| item.job() == job).cloned())
            });
            let refusal = Refusal {
                intent: entry.intent.clone(),
                rejection: rejection.clone(),
            };
            match of_job.iter_mut().find(|item| item.explains(&refusal)) {
                Some(item) => {
                    item.knock_ons.push(refusal);
                    item.is_seen = false;
                    changed.insert(item.key());
                }
                None => {
                    of_job.push(Attention::new(entry, refusal, self.head.last_counter));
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
    /// as happens to an outdated app and to a departed job.
    fn fold_unreturned(&self, applied: &[&Entry], reply: &Reply, change: &mut Change) {
        let mut folded = HashMap::new();
        for entry in applied.iter().filter(|entry| !entry.is_resend) {
            let id = entry.intent.job;
            let base = match change.rows.get(&id) {
                Some(Some(row)) if row.has_departed => Some(row),
                _ if reply.changes.is_none() => self.replica.get(id),
                _ => continue,
            };
            let (job, _) = folded.entry(id).or_insert_with(|| {
                let has_departed = base.is_some_and(|row| row.has_departed);
                (base.map(|row| row.job.clone()), has_departed)
            });
            // The server's row replaces this guess as soon as the device can have it.
            let _ = apply(job, &entry.intent, self.actor());
        }
        for (id, (job, has_departed)) in folded {
            change
                .rows
                .insert(id, job.map(|job| Row::new(job, has_departed)));
        }
    }
}

/// A resend is in the history already.
fn history(applied: &[&Entry], server_ms: i64) -> Option<HistoryWrite> {
    let new: Vec<&&Entry> = applied.iter().filter(|entry| !entry.is_resend).collect();
    (!new.is_empty()).then(|| HistoryWrite {
        settled_ms: server_ms,
        record: json(&new),
        expire_before_ms: server_ms - limits::RETAIN_MS,
    })
}
