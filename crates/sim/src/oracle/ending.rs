//! What must hold once the world is at rest.

use super::{Accepted, Fate, Oracle};
use crate::{Check, Ending, names, office::Office};
use jobsheet_client::State;
use jobsheet_domain::{Action, Digest, Event, IntentId, Job, UserId};
use jobsheet_protocol::Changes;
use std::collections::{BTreeMap, BTreeSet};

impl Oracle {
    pub fn check_endings(&self, office: &Office) {
        let unseen = office.decisions_after(self.model.last_order).len();
        self.journal.check(Check::Once, unseen == 0, || {
            format!("{unseen} intents were decided with no request for them")
        });
        let mut origins = BTreeSet::new();
        for (&id, accepted) in &self.ledger {
            let is_applied = self.model.decided.get(&id) == Some(&true);
            match self.ending(accepted, is_applied) {
                Ok(ending) => self.journal.count(ending),
                Err(complaint) => self.rule(Check::Once, false, id, complaint),
            }
            let is_single = !is_applied || origins.insert(accepted.origin);
            self.rule(
                Check::Once,
                is_single,
                id,
                "was applied, and so was its retry",
            );
        }
        let jobs = office.jobs();
        self.check_jobs(&jobs);
        jobs.iter().for_each(|job| self.check_photos(job, office));
    }

    fn ending(&self, accepted: &Accepted, is_applied: bool) -> Result<Ending, &'static str> {
        match (accepted.fate, is_applied) {
            (Fate::Queued, _) => Err("is still queued"),
            // Discarding does not call back what was sent, and an upload only sets a mark.
            (Fate::Settled | Fate::Discarded, true) => Ok(Ending::Applied),
            (_, true) if accepted.is_upload() => Ok(Ending::Applied),
            (Fate::Refused | Fate::DealtWith, true) => Err("was shown as rejected, and applied"),
            (Fate::Coalesced { .. } | Fate::Orphaned, true) => Err("was coalesced, and applied"),
            (Fate::Settled, false) if accepted.is_beyond_recall => Ok(Ending::Expired),
            (Fate::Settled, false) if self.has_no_photo(accepted) => Ok(Ending::Coalesced),
            (Fate::Settled, false) => Err("was shown as synced, and the server lacks it"),
            (Fate::Refused | Fate::DealtWith | Fate::Orphaned, false) => Ok(Ending::Rejected),
            (Fate::Coalesced { .. }, false) => Ok(Ending::Coalesced),
            (Fate::Discarded, false) => Ok(Ending::Discarded),
        }
    }

    /// A photo may lack its files only if its author has given up the upload.
    fn check_photos(&self, job: &Job, office: &Office) {
        for happening in &job.timeline {
            let Event::Photo { photo, is_stored } = &happening.event else {
                continue;
            };
            let id = IntentId(happening.id.0);
            let upload = self.ledger.get(&id.offshoot(1));
            let is_given_up = upload.is_some_and(|it| match it.fate {
                Fate::Settled => {
                    it.is_beyond_recall || self.removals(id).any(|it| self.is_given_up(it))
                }
                Fate::Coalesced { by } => by.is_none_or(|by| self.is_given_up(by)),
                _ => true,
            });
            let has_files = photo
                .images
                .both()
                .iter()
                .all(|it| office.has_image(job.id, it));
            self.rule(
                Check::Photos,
                has_files || !is_stored,
                id,
                "is marked as stored, and is not",
            );
            self.rule(
                Check::Photos,
                is_given_up || *is_stored,
                id,
                "never arrived",
            );
        }
    }

    /// Whether this is an upload to a job that is no business of the user's, or of a file that
    /// the device had let go before a restore lost it.
    pub fn is_hopeless(&self, id: IntentId, user: UserId, office: &Office) -> bool {
        let Action::PhotoStored(images) = &self.ledger[&id].intent.action else {
            return false;
        };
        let job = self.ledger[&id].intent.unit.job();
        let is_lost =
            |it: &&Digest| self.evicted.contains(it.as_str()) && !office.has_image(job, it);
        self.model.is_stranger(user, job) || images.both().iter().any(is_lost)
    }

    /// Whether the removal of a photo was itself discarded, or lost beyond recall.
    fn is_given_up(&self, removal: IntentId) -> bool {
        let removal = &self.ledger[&removal];
        removal.fate == Fate::Discarded || removal.is_beyond_recall
    }

    /// Whether it is the upload of a photo that has been removed or rejected since.
    fn has_no_photo(&self, upload: &Accepted) -> bool {
        let photo = upload.intent.id.offshoot(1);
        upload.is_upload()
            && (self.ledger[&photo].was_rejected || self.removals(photo).next().is_some())
    }

    fn removals(&self, evidence: IntentId) -> impl Iterator<Item = IntentId> {
        let removal = Action::Remove {
            evidence: evidence.into(),
        };
        let intents = self.ledger.values().map(|it| &it.intent);
        intents
            .filter(move |it| it.action == removal)
            .map(|it| it.id)
    }

    /// Every rejection that the user has not dealt with must be on their screen, with its words.
    pub fn check_attention(&self, device: usize, state: &State) {
        let refused = self.ledger.values();
        for it in refused.filter(|it| it.device == device && it.fate == Fate::Refused) {
            let mut shown = state.attention().flat_map(|item| item.refusals());
            let is_shown = shown.any(|refusal| *refusal.intent == it.intent);
            self.rule(
                Check::Kept,
                is_shown,
                it.intent.id,
                "was rejected, and that does not show",
            );
        }
    }

    /// `fresh` is what a new device of the same user is sent.
    pub fn check_replica(&self, who: &str, user: UserId, state: &State, fresh: &Changes) {
        let jobs = BTreeMap::from_iter(fresh.jobs.iter().map(|job| (job.id, job)));
        let records = BTreeMap::from_iter(fresh.records.iter().map(|it| (it.id, it)));
        let units = BTreeSet::from_iter(self.ledger.values().map(|it| it.intent.unit));
        for unit in units {
            let (job, record) = (unit.job(), state.record(unit.record()));
            let name = || names::id(unit.0);
            // Unlike `job`, this also finds one that the screens hide.
            let holds_job = state.known_title(job).is_some();
            let is_allowed = (!holds_job || self.model.may_see(user, job))
                && record.is_none_or(|it| self.model.may_see_record(user, it.id));
            self.journal.check(Check::Scope, is_allowed, || {
                format!("{who} holds {}", name())
            });
            let shown = (state.job(job).map(|row| &row.job), record.map(|it| &**it));
            let sent = (
                jobs.get(&job).copied(),
                records.get(&unit.record()).copied(),
            );
            self.journal.check(Check::Replica, shown == sent, || {
                format!(
                    "{who} has {} as {shown:?}, and a new device as {sent:?}",
                    name()
                )
            });
        }
        for &job in self.model.jobs.keys() {
            let is_there = jobs.contains_key(&job) || !self.model.must_see(user, job);
            self.journal.check(Check::Replica, is_there, || {
                format!("{who} is never sent job {}", names::id(job.0))
            });
        }
        let is_same = fresh.people.as_ref() == Some(state.people()) && !fresh.more;
        self.journal.check(Check::Replica, is_same, || {
            format!("{who} has other people")
        });
    }
}
