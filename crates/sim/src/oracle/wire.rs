//! Watching the server: what it is sent, what it decides and what it answers.

use super::{Accepted, Fate, HISTORY_MS, Oracle, model::Sheet};
use crate::{Check, Fault, Work, names, office::Response};
use jobsheet_client::ports::ImageKey;
use jobsheet_domain::{Action, Edit, IntentId, Job, Rejection, UserId};
use jobsheet_protocol::{Envelope, Outcome, SyncReply, SyncRequest, pages};

/// A row of the audit trail.
pub struct Decision {
    pub order: i64,
    pub intent: IntentId,
    pub user: UserId,
    pub rejection: Option<Rejection>,
    pub synced_ms: i64,
    /// When the server last noticed a restore, or 0.
    pub restored_ms: i64,
}

impl Oracle {
    pub fn sent(&mut self, envelopes: &[Envelope]) {
        for envelope in envelopes {
            let accepted = self.ledger.get(&envelope.id);
            let is_stored = accepted.is_some_and(|it| envelope.open().as_ref() == Ok(&it.intent));
            self.rule(
                Check::Sealed,
                is_stored,
                envelope.id,
                "was sent other than as stored",
            );
            if is_stored {
                self.entry(envelope.id).was_sent = true;
            }
        }
    }

    pub fn decided(&mut self, decision: Decision) {
        let (id, rejection) = (decision.intent, decision.rejection.as_ref());
        self.model.last_order = decision.order;
        let accepted = &self.ledger[&id];
        self.journal.trace("server", || match rejection {
            None => format!("applies {}", names::intent(&accepted.intent)),
            Some(Rejection::Clash { .. }) => format!("rejects {}: Clash", names::id(id.0)),
            Some(why) => format!("rejects {}: {why:?}", names::id(id.0)),
        });
        let is_recovering = (decision.synced_ms - decision.restored_ms).abs() <= HISTORY_MS;
        let objection =
            self.model
                .objection(&accepted.intent, decision.user, rejection, is_recovering);
        self.rule(
            Check::Verdict,
            objection.is_none(),
            id,
            objection.unwrap_or_default(),
        );
        if rejection != Some(&Rejection::Withdrawn) {
            self.check_order(accepted);
        }
        if rejection.is_none() {
            self.model.apply(&accepted.intent);
            if matches!(accepted.intent.action, Action::Edit(Edit::Assign { .. })) {
                self.journal.count(Fault::Reassignment);
            }
        }
        let is_first = self.model.decided.insert(id, rejection.is_none()).is_none();
        self.rule(Check::Once, is_first, id, "was decided twice");
    }

    /// `caller` is whose cookie the request carried.
    pub fn answered(&mut self, caller: Option<UserId>, request: &SyncRequest, response: &Response) {
        if response.answer.status != 200 {
            return;
        }
        let user = request.user;
        self.journal.check(Check::Scope, caller == Some(user), || {
            format!(
                "{} was answered as {}",
                names::user(caller),
                names::user(Some(user))
            )
        });
        let mut replies: Vec<SyncReply> = Vec::new();
        match response.pages.clone() {
            Some(mut bytes) => {
                while let Some(page) = pages::take_first(&mut bytes).expect("a page decodes") {
                    replies.push(page);
                }
            }
            None => replies.extend(serde_json::from_str(&response.answer.body)),
        }
        replies[0].spell_out(request.intents.iter().map(|it| it.id));
        replies.into_iter().for_each(|it| self.replied(user, it));
    }

    fn replied(&mut self, user: UserId, reply: SyncReply) {
        for receipt in &reply.receipts {
            let is_applied = receipt.outcome == Outcome::Applied;
            let is_true = self.model.decided.get(&receipt.id) == Some(&is_applied);
            self.rule(
                Check::Once,
                is_true,
                receipt.id,
                "has a receipt unlike its audit row",
            );
            let accepted = self.entry(receipt.id);
            accepted.was_rejected |= !is_applied;
            accepted.applied_ms = accepted
                .applied_ms
                .or(is_applied.then_some(reply.server_ms));
        }
        let Some(changes) = reply.changes else { return };
        if changes.more {
            self.journal.count(Work::Pages);
        }
        let jobs = changes
            .jobs
            .iter()
            .map(|it| (it.id.0, self.model.may_see(user, it.id)));
        let records = changes.records.iter();
        let records = records.map(|it| (it.id.0, self.model.may_see_record(user, it.id)));
        for (unit, may_see) in jobs.chain(records) {
            self.journal.check(Check::Scope, may_see, || {
                format!("{} was sent {}", names::user(Some(user)), names::id(unit))
            });
        }
        changes.jobs.iter().for_each(|job| self.check_job(job));
    }

    pub fn uploaded(&mut self, key: &ImageKey) {
        self.journal.count(Work::Uploads);
        self.confirmed.insert(key.digest.to_string());
    }

    /// `jobs` is every one that the server has stored.
    pub fn check_jobs(&self, jobs: &[Job]) {
        let (stored, expected) = (jobs.len(), self.model.jobs.len());
        self.journal.check(Check::Once, stored == expected, || {
            format!("the server has {stored} jobs, and its receipts make {expected}")
        });
        jobs.iter().for_each(|job| self.check_job(job));
    }

    fn check_job(&self, job: &Job) {
        let (sheet, expected) = (Sheet::of(job), self.model.jobs.get(&job.id));
        self.journal
            .check(Check::Once, Some(&sheet) == expected, || {
                let name = names::id(job.id.0);
                format!("job {name} is {sheet:?}, and its receipts make {expected:?}")
            });
    }

    /// Whatever its device did earlier must have been decided first. After a restore, that takes
    /// in all that the device should resend.
    fn check_order(&self, later: &Accepted) {
        let overtaken = self.ledger.values().find(|it| {
            let is_owed = match it.fate {
                Fate::Queued | Fate::Settled => !it.is_beyond_recall,
                _ => false,
            };
            let may_wait = it.is_upload()
                || it.has_returned
                || (it.was_held && it.intent.unit != later.intent.unit);
            (it.device == later.device && it.turn < later.turn)
                && (is_owed && !may_wait && !self.model.decided.contains_key(&it.intent.id))
        });
        self.journal.check(Check::Order, overtaken.is_none(), || {
            let earlier = overtaken
                .map(|it| names::intent(&it.intent))
                .unwrap_or_default();
            format!("{} overtook {earlier}", names::intent(&later.intent))
        });
    }
}
