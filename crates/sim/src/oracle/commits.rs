//! Judging each commit on a device: nothing but a receipt, a rule or the user removes work.

use super::{Cause, Fate, Oracle, coalescing, disk::Difference};
use crate::{Check, Work};
use jobsheet_client::ports::{ImageKey, Records, Write};
use jobsheet_domain::{Action, Intent, IntentId};
use jobsheet_protocol::Counter;
use std::collections::BTreeSet;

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
            let origin = self.take_origin(&mut rejected, new).unwrap_or(new.id);
            self.rule(
                Check::Once,
                !self.has_accepted(new.id),
                new.id,
                "was retried under its id",
            );
            self.accept(difference.device, new.clone(), origin, Fate::Queued);
        }
        for photo in &difference.arrived {
            self.note_unqueued_upload(difference, photo);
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
        self.left_out.extend(rejected);
        self.coalesced(difference, None);
    }

    /// Finds which of `rejected` is redone by `new`.
    fn take_origin(&self, rejected: &mut Vec<IntentId>, new: &Intent) -> Option<IntentId> {
        let at = rejected.iter().position(|old| {
            let old = &self.ledger[old].intent;
            (old.action.kind(), old.done_ms) == (new.action.kind(), new.done_ms)
        })?;
        Some(self.ledger[&rejected.remove(at)].origin)
    }

    /// An edit that gave way to a deletion in the same retry is first seen if that is rejected.
    fn note_unqueued_edit(&mut self, device: usize, edit: &Intent) {
        let mut left_out = std::mem::take(&mut self.left_out);
        let origin = self.take_origin(&mut left_out, edit);
        self.left_out = left_out;
        self.rule(Check::Once, origin.is_some(), edit.id, "was never done");
        let fate = Fate::Coalesced { by: None };
        self.accept(device, edit.clone(), origin.unwrap_or(edit.id), fate);
    }

    /// A retry that adds a photo and removes it never stores its upload, which may yet return.
    fn note_unqueued_upload(&mut self, difference: &Difference, added: &Intent) {
        let (id, evidence) = (added.id.offshoot(1), added.id.into());
        let mut arrived = difference.arrived.iter();
        if let Action::AddPhoto(photo) = &added.action
            && !self.has_accepted(id)
            && let Some(removal) = arrived.find(|it| it.action == Action::Remove { evidence })
        {
            let action = Action::PhotoStored(photo.images.clone());
            let fate = Fate::Coalesced {
                by: Some(removal.id),
            };
            self.accept(
                difference.device,
                Intent {
                    id,
                    action,
                    ..*added
                },
                id,
                fate,
            );
        }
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
            if !self.has_accepted(intent.id) {
                self.note_unqueued_edit(difference.device, intent);
            }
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
