//! Watching each commit on a device: nothing but a receipt, a rule or the user removes work.

use super::{Fate, Oracle, coalescing};
use crate::{Check, Work, names};
use jobsheet_client::{
    Attention, Entry,
    ports::{ImageKey, Records, Write},
};
use jobsheet_domain::{Action, Intent, IntentId};
use jobsheet_protocol::Counter;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};

/// What the user did to bring a commit about.
pub enum Cause {
    Act(Intent),
    Retry(Counter),
    Dismiss(Counter),
    SignOut { discard_through: Option<Counter> },
}

/// The work in one device's database.
#[derive(Clone, Default)]
pub struct Disk {
    outbox: BTreeMap<Counter, Entry>,
    attention: BTreeMap<Counter, Attention>,
}

/// What one commit did to that.
struct Difference {
    device: usize,
    arrived: Vec<Intent>,
    changed: Vec<Intent>,
    left: Vec<(Counter, IntentId)>,
    /// Each with its attention item's key.
    raised: Vec<(Counter, IntentId)>,
    cleared: Vec<(Counter, IntentId)>,
}

impl Disk {
    pub fn queued(&self) -> impl Iterator<Item = IntentId> {
        self.outbox.values().map(|entry| entry.intent.id)
    }

    fn places(&self) -> [Vec<(Counter, IntentId)>; 2] {
        let queued = self.outbox.iter().map(|(key, it)| (*key, it.intent.id));
        let refused = self
            .attention
            .iter()
            .flat_map(|(key, item)| item.refusals().map(|refusal| (*key, refusal.intent.id)));
        [queued.collect(), refused.collect()]
    }
}

fn write<T: DeserializeOwned>(table: &mut BTreeMap<Counter, T>, records: &Records) {
    table.retain(|key, _| !records.delete.iter().any(|keys| keys.contains(key)));
    for (key, json) in &records.put {
        table.insert(
            *key,
            serde_json::from_str(json).expect("a stored record decodes"),
        );
    }
}

fn without<T: Copy + PartialEq>(all: &[T], others: &[T]) -> Vec<T> {
    Vec::from_iter(all.iter().copied().filter(|it| !others.contains(it)))
}

impl Oracle {
    pub fn stored(&mut self, device: usize, who: &str, commit: &Write, cause: Option<&Cause>) {
        let is_empty = |it: &Records| it.put.is_empty() && it.delete.is_empty();
        if is_empty(&commit.outbox) && is_empty(&commit.attention) && cause.is_none() {
            return;
        }
        let difference = self.difference(device, commit);
        self.journal.trace(who, || difference.describe(cause));
        match cause {
            Some(Cause::Act(intent)) => self.acted(&difference, intent),
            Some(Cause::Retry(_)) => self.retried(&difference),
            Some(&Cause::SignOut { discard_through }) => self.purged(&difference, discard_through),
            Some(Cause::Dismiss(_)) | None => self.synced(&difference),
        }
        for &(key, id) in &difference.cleared {
            let is_meant = match cause {
                Some(Cause::Retry(item) | Cause::Dismiss(item)) => key == *item,
                Some(Cause::SignOut { discard_through }) => Some(key) <= *discard_through,
                _ => false,
            };
            self.rule(
                Check::Kept,
                is_meant,
                id,
                "was rejected, and that no longer shows",
            );
            self.entry(id).fate = Fate::DealtWith;
        }
        self.note_held(device);
    }

    pub fn evicted(&mut self, keys: &[ImageKey]) {
        for digest in keys.iter().map(|key| &key.digest) {
            let mut unsent = self.ledger.values().filter(|it| {
                matches!(it.fate, Fate::Queued | Fate::Refused)
                    && it.images().is_some_and(|it| it.both().contains(&digest))
            });
            let is_copy = self.confirmed.contains(digest.as_str()) || unsent.next().is_none();
            self.journal.check(Check::Photos, is_copy, || {
                format!(
                    "image {:.6} was evicted before the server had it",
                    digest.as_str()
                )
            });
            self.evicted.insert(digest.to_string());
        }
    }

    pub(super) fn rule(&self, check: Check, holds: bool, id: IntentId, complaint: &str) {
        self.journal
            .check(check, holds, || match self.ledger.get(&id) {
                Some(accepted) => format!("{} {complaint}", names::intent(&accepted.intent)),
                None => format!("{} {complaint}", names::id(id.0)),
            });
    }

    fn difference(&mut self, device: usize, commit: &Write) -> Difference {
        let disk = &mut self.disks[device];
        let [queued, refused] = disk.places();
        write(&mut disk.outbox, &commit.outbox);
        write(&mut disk.attention, &commit.attention);
        let [now_queued, now_refused] = disk.places();
        let put = commit.outbox.put.iter().map(|(key, _)| &disk.outbox[key]);
        let (old, new): (Vec<_>, Vec<_>) =
            put.partition(|it| queued.contains(&(it.counter(), it.intent.id)));
        let intents = |entries: Vec<&Entry>| {
            Vec::from_iter(entries.iter().map(|it| Intent::clone(&it.intent)))
        };
        let (mut changed, arrived) = (intents(old), intents(new));
        changed.retain(|it| self.ledger[&it.id].intent != *it);
        Difference {
            device,
            arrived,
            changed,
            left: without(&queued, &now_queued),
            raised: without(&now_refused, &refused),
            cleared: without(&refused, &now_refused),
        }
    }

    fn acted(&mut self, difference: &Difference, intent: &Intent) {
        let Difference {
            arrived,
            changed,
            left,
            ..
        } = difference;
        let is_queued = arrived.first() == Some(intent);
        let earlier = |id: &IntentId| &self.ledger[id].intent;
        let vanishes = left
            .iter()
            .any(|it| coalescing::undoes(intent, earlier(&it.1)));
        let is_lawful = usize::from(is_queued) + usize::from(vanishes) + changed.len() == 1
            && changed
                .iter()
                .all(|it| coalescing::folded(earlier(&it.id), intent).as_ref() == Some(it))
            && left
                .iter()
                .all(|it| coalescing::supersedes(intent, earlier(&it.1), vanishes));
        let fate = match is_queued {
            true => Fate::Queued,
            false => Fate::Coalesced { by: None },
        };
        self.accept(difference.device, intent.clone(), intent.id, fate);
        self.rule(
            Check::Coalescing,
            is_lawful,
            intent.id,
            "was coalesced by no rule",
        );
        for upload in arrived.iter().filter(|it| it.id != intent.id) {
            self.accept(difference.device, upload.clone(), upload.id, Fate::Queued);
        }
        self.coalesced(difference, is_queued.then_some(intent.id));
    }

    /// Each piece of evidence must be queued again, unless the retry also deletes.
    fn retried(&mut self, difference: &Difference) {
        let mut rejected = Vec::from_iter(difference.cleared.iter().map(|it| it.1));
        for new in &difference.arrived {
            let at = rejected.iter().position(|old| {
                let old = &self.ledger[old].intent;
                (old.action.kind(), old.done_ms) == (new.action.kind(), new.done_ms)
            });
            let origin = at.map_or(new.id, |at| self.ledger[&rejected.remove(at)].origin);
            self.rule(
                Check::Once,
                !self.has_accepted(new.id),
                new.id,
                "was retried under its id",
            );
            self.accept(difference.device, new.clone(), origin, Fate::Queued);
        }
        let actions = || {
            rejected
                .iter()
                .map(|id| (*id, &self.ledger[id].intent.action))
        };
        let deletes = actions().any(|it| matches!(it.1, Action::Delete | Action::Remove { .. }));
        for (id, action) in actions() {
            let is_kept = deletes || matches!(action, Action::Edit(_));
            self.rule(Check::Kept, is_kept, id, "was left out of its retry");
        }
        self.coalesced(difference, None);
    }

    fn coalesced(&mut self, difference: &Difference, by: Option<IntentId>) {
        for folded in &difference.changed {
            let is_unsent = !self.ledger[&folded.id].was_sent;
            self.rule(
                Check::Sealed,
                is_unsent,
                folded.id,
                "changed after it was sent",
            );
            self.entry(folded.id).intent = folded.clone();
        }
        for &(_, id) in &difference.left {
            // After a restore, an upload waits again though it has been sent.
            let is_unsent = !self.ledger[&id].was_sent || self.ledger[&id].is_upload();
            self.rule(
                Check::Sealed,
                is_unsent,
                id,
                "was dropped after it was sent",
            );
            self.entry(id).fate = Fate::Coalesced { by };
        }
    }

    fn purged(&mut self, difference: &Difference, discard_through: Option<Counter>) {
        for &(counter, id) in &difference.left {
            let is_meant = Some(counter) <= discard_through;
            self.rule(Check::Kept, is_meant, id, "was deleted by a sign-out");
            self.entry(id).fate = Fate::Discarded;
        }
    }

    fn synced(&mut self, difference: &Difference) {
        for changed in &difference.changed {
            self.rule(Check::Sealed, false, changed.id, "was changed by a sync");
        }
        let is_raised = |id| difference.raised.iter().any(|it| it.1 == id);
        for &(_, id) in &difference.left {
            let accepted = &self.ledger[&id];
            let (fate, has_grounds) = match is_raised(id) {
                true => (Fate::Refused, accepted.was_rejected),
                false if accepted.is_upload() && is_raised(id.offshoot(1)) => {
                    (Fate::Orphaned, true)
                }
                false => (Fate::Settled, accepted.applied_ms.is_some()),
            };
            self.rule(
                Check::Kept,
                has_grounds,
                id,
                "left the outbox with no receipt to match",
            );
            self.entry(id).fate = fate;
        }
        for intent in &difference.arrived {
            self.requeued(intent);
        }
        for (&id, accepted) in &self.ledger {
            if let Fate::Coalesced { by: Some(by) } = accepted.fate
                && is_raised(by)
            {
                self.rule(
                    Check::Kept,
                    accepted.is_upload(),
                    id,
                    "gave way to a rejected deletion",
                );
            }
        }
    }

    fn requeued(&mut self, intent: &Intent) {
        let accepted = self.entry(intent.id);
        let before = std::mem::replace(&mut accepted.fate, Fate::Queued);
        accepted.has_returned |= before != Fate::Settled;
        let is_same = accepted.intent == *intent;
        self.rule(Check::Sealed, is_same, intent.id, "came back changed");
        let was_refused = matches!(before, Fate::Refused | Fate::DealtWith);
        self.rule(
            Check::Once,
            !was_refused,
            intent.id,
            "was queued again after its rejection",
        );
        if before == Fate::Settled {
            self.journal.count(Work::Resent);
        }
    }

    /// An entry that is set aside holds back the rest of its unit, and the jobs put at its site.
    fn note_held(&mut self, device: usize) {
        let mut held = BTreeSet::new();
        for entry in self.disks[device].outbox.values() {
            let intent = &entry.intent;
            let site = intent.action.site().filter(|it| held.contains(&it.0));
            if entry.aside.is_some() || site.is_some() || held.contains(&intent.unit.0) {
                held.insert(intent.unit.0);
                let accepted = self.ledger.get_mut(&intent.id).expect("it was accepted");
                if !std::mem::replace(&mut accepted.was_held, true) {
                    self.journal.count(Work::SetAside);
                }
            }
        }
    }
}

impl Difference {
    fn describe(&self, cause: Option<&Cause>) -> String {
        let mut text = match cause {
            Some(Cause::Act(intent)) => format!("accepts {}", names::intent(intent)),
            Some(Cause::Retry(_)) => "retries".into(),
            Some(Cause::Dismiss(_)) => "dismisses".into(),
            Some(Cause::SignOut { .. }) => "purges".into(),
            None => "stores".into(),
        };
        let of_intents = |all: &[Intent]| Vec::from_iter(all.iter().map(|it| it.id.0));
        let of_places = |all: &[(Counter, IntentId)]| Vec::from_iter(all.iter().map(|it| it.1.0));
        for (word, ids) in [
            ("queued", of_intents(&self.arrived)),
            ("changed", of_intents(&self.changed)),
            ("unqueued", of_places(&self.left)),
            ("raised", of_places(&self.raised)),
            ("cleared", of_places(&self.cleared)),
        ] {
            if !ids.is_empty() {
                text += &format!(", {word} {}", names::ids(ids.into_iter()));
            }
        }
        text
    }
}
