//! Giving a restored server what it may lack, from the history of what was applied.

use crate::{
    Entry, State, Target,
    change::{Change, json},
    photo::twin,
    ports::HistoryWrite,
    settle::Reply,
};
use jobsheet_domain::{Action, EvidenceId, IntentId};
use jobsheet_protocol::{Outcome, limits};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A record of the history is a list of these.
#[derive(Serialize)]
#[serde(untagged)]
enum Line<'a> {
    Applied(&'a Entry),
    Undone(Undone),
}

/// An intent that was applied once and then rejected on a resend. It is never sent again: the user
/// may have redone it under a new id, and a server restored once more could apply both.
#[derive(Serialize, Deserialize)]
struct Undone {
    undone: IntentId,
}

impl State {
    /// What a reply adds to the history. A resend that was applied is there already.
    pub(crate) fn history_of(&self, applied: &[&Entry], reply: &Reply) -> Option<HistoryWrite> {
        let new = applied.iter().filter(|entry| !entry.is_resend);
        let mut lines = Vec::from_iter(new.map(|entry| Line::Applied(entry)));
        let rejected = reply.receipts.iter();
        let rejected = rejected.filter(|receipt| receipt.outcome != Outcome::Applied);
        let rejected = FxHashSet::<IntentId>::from_iter(rejected.map(|receipt| receipt.id));
        for entry in self.entries().filter(|entry| entry.is_resend) {
            let undone = entry.intent.id;
            if rejected.contains(&undone) {
                lines.push(Line::Undone(Undone { undone }));
            }
        }
        (!lines.is_empty()).then(|| HistoryWrite {
            settled_ms: reply.server_ms,
            record: json(&lines),
            expire_before_ms: reply.server_ms - limits::RETAIN_MS,
        })
    }

    /// Queues the history again, under the same ids and counters. Each photo waits for its upload
    /// again, as the images may have been lost too.
    pub(crate) fn plan_resend(&self, history: &[String]) -> Change {
        let mut change = self.begin_change();
        change.head.cursor = None;
        change.head.restores += 1;
        for entry in self.entries().filter(|entry| entry.is_upload()) {
            change.put(Entry {
                awaits_upload: true,
                ..entry.clone()
            });
        }
        let (applied, undone) = decode(history);
        for old in applied {
            let id = old.intent.id;
            let is_queued = self.outbox.get(old.counter()).is_some();
            let is_void = undone.contains(&id) || old.is_upload() && undone.contains(&twin(id));
            if !is_queued && !is_void {
                change.put(Entry {
                    is_resend: true,
                    // It may be rejected this time.
                    supersedes: old.supersedes,
                    ..Entry::new(old.intent, old.title, self.head.failures)
                });
            }
        }
        self.spare_removed_photos(&mut change);
        change
    }

    /// The upload of a photo that has been removed is resent only if the removal is rejected.
    fn spare_removed_photos(&self, change: &mut Change) {
        let entries = change.entries.values().flatten().chain(self.entries());
        let removals = entries.filter_map(|entry| Some((removal(entry)?, entry.clone())));
        for (photo, mut removal) in Vec::from_iter(removals) {
            let is_its_upload = |entry: &&Entry| {
                entry.is_upload() && Target::of(&entry.intent) == Target::Evidence(photo)
            };
            let upload = change.entries.values().flatten().find(is_its_upload);
            let Some(upload) = upload.filter(|it| self.outbox.get(it.counter()).is_none()) else {
                continue;
            };
            let counter = upload.counter();
            if !removal.supersedes.contains(&upload.intent) {
                removal.supersedes.push(upload.intent.clone());
            }
            change.entries.remove(&counter);
            change.put(removal);
        }
    }
}

/// Each line by itself, so that a bad one costs no other.
fn decode(history: &[String]) -> (Vec<Entry>, FxHashSet<IntentId>) {
    let (mut applied, mut undone) = (Vec::new(), FxHashSet::default());
    for record in history {
        for line in serde_json::from_str::<Vec<&RawValue>>(record).unwrap_or_default() {
            match serde_json::from_str::<Entry>(line.get()) {
                Ok(entry) => applied.push(entry),
                Err(_) => {
                    undone.extend(serde_json::from_str(line.get()).map(|it: Undone| it.undone))
                }
            }
        }
    }
    (applied, undone)
}

fn removal(entry: &Entry) -> Option<EvidenceId> {
    match entry.intent.action {
        Action::Remove { evidence } => Some(evidence),
        _ => None,
    }
}
