//! The receipts that a reply carries.

use crate::{
    commit::Submission,
    store::{self, Connection, audit, jobs},
};
use jobsheet_domain::{IntentId, Life, Rejection, UnitId, UserId};
use jobsheet_import::may_be_other_than;
use jobsheet_protocol::{Outcome, Receipt, Stall, StallCause, limits::COUNTED_RECEIPTS};
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Receipts {
    pub list: Vec<Receipt>,
    /// The units that they name.
    pub units: BTreeSet<UnitId>,
    pub stall: Option<Stall>,
    positions: HashMap<IntentId, usize>,
}

impl Receipts {
    /// `outcomes` are the commit path's, which never change and so agree with any later snapshot.
    pub async fn gather(
        snapshot: &mut Connection,
        user: UserId,
        batch: &[Submission],
        outcomes: Vec<Outcome>,
        awaiting: &[IntentId],
    ) -> store::Result<Self> {
        let mut receipts = Self::default();
        let (reached, unreached) = batch.split_at(outcomes.len());
        for (submission, outcome) in reached.iter().zip(outcomes) {
            receipts.add(submission.id(), outcome, submission.unit());
        }
        // Another request may have decided these, and then this snapshot shows their effects.
        let entries = audit::entries(snapshot, unreached).await?;
        for submission in unreached {
            let entry = entries.get(&submission.id());
            match entry.and_then(|entry| entry.answer(user, submission)) {
                Some(outcome) => receipts.add(submission.id(), outcome, submission.unit()),
                None => drop(receipts.stall.get_or_insert_with(|| stall(submission))),
            }
        }
        receipts.tell_from_repeats(snapshot, batch).await?;
        for (receipt, unit) in audit::receipts(snapshot, user, awaiting).await? {
            receipts.add(receipt.id, receipt.outcome, unit);
        }
        Ok(receipts)
    }

    /// A device takes `IdReused` for an imported row as a harmless repeat, so a creation that is
    /// not one gets its own reason.
    async fn tell_from_repeats(
        &mut self,
        snapshot: &mut Connection,
        batch: &[Submission],
    ) -> store::Result<()> {
        let reused = Outcome::Rejected(Rejection::IdReused);
        let creations = batch.iter().filter_map(|it| {
            let at = *self.positions.get(&it.id())?;
            let is_reused = it.unit() == it.id().into() && self.list[at].outcome == reused;
            Some((at, it.id(), is_reused.then(|| it.new_job())??))
        });
        let creations = Vec::from_iter(creations);
        let ids = Vec::from_iter(creations.iter().map(|(_, id, _)| *id));
        let firsts = audit::entries_by_id(snapshot, &ids).await?;
        let units = Vec::from_iter(ids.into_iter().map(UnitId::from));
        let stored = jobs::load(snapshot, &units).await?;
        for (at, id, new) in creations {
            let Some(first) = firsts.get(&id) else {
                continue;
            };
            let job = stored.get(&id.into());
            let rejection = match job.filter(|job| job.life != Life::Missing) {
                None => (first.outcome != Outcome::Applied).then_some(Rejection::RejectedBefore),
                Some(job) => {
                    let differs = |title: &String| may_be_other_than(job.id, &new, title);
                    let now = &job.details.title;
                    let title = first.submission.new_job().map(|it| it.details.title);
                    let title = title.unwrap_or_else(|| now.clone());
                    (differs(now) && differs(&title)).then_some(Rejection::ReferenceTaken { title })
                }
            };
            if let Some(rejection) = rejection {
                self.list[at].outcome = Outcome::Rejected(rejection);
            }
        }
        Ok(())
    }

    /// Takes out the receipts of the batch's first intents, if many in a row were applied, and
    /// gives their number. A withdrawal comes before those, so a batch with one has none taken.
    pub fn take_applied(&mut self, batch: &[Submission]) -> usize {
        let is_applied = |(receipt, submission): &(&Receipt, &Submission)| {
            submission.envelope().is_some_and(|it| it.id == receipt.id)
                && receipt.outcome == Outcome::Applied
        };
        match self.list.iter().zip(batch).take_while(is_applied).count() {
            ..COUNTED_RECEIPTS => 0,
            count => self.list.drain(..count).len(),
        }
    }

    /// How many different intents have a receipt.
    pub fn intent_count(&self) -> usize {
        self.positions.len()
    }

    /// An intent that the request mentions twice gets one receipt, unless the answers differ.
    fn add(&mut self, id: IntentId, outcome: Outcome, unit: UnitId) {
        let at = *self.positions.entry(id).or_insert(self.list.len());
        let receipt = Receipt { id, outcome };
        if self.list.get(at) != Some(&receipt) {
            self.list.push(receipt);
        }
        self.units.insert(unit);
    }
}

fn stall(submission: &Submission) -> Stall {
    let cause = if submission.is_too_new() {
        StallCause::TooNew
    } else {
        StallCause::Transient
    };
    let id = submission.id();
    Stall { id, cause }
}
