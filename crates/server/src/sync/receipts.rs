//! The receipts that a reply carries.

use crate::{
    commit::Submission,
    store::{Connection, audit},
};
use jobsheet_domain::{IntentId, UnitId, UserId};
use jobsheet_protocol::{Outcome, Receipt, Stall, StallCause};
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
    ) -> sqlx::Result<Self> {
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
        for (receipt, unit) in audit::receipts(snapshot, user, awaiting).await? {
            receipts.add(receipt.id, receipt.outcome, unit);
        }
        Ok(receipts)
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
