//! One author's submissions, and what has to be read to decide them.

use super::{Author, Submission, resent::removed_by};
use jobsheet_domain::{Action, IntentId, UnitId};
use uuid::Uuid;

pub struct Batch {
    pub author: Author,
    pub submissions: Vec<Submission>,
    pub now_ms: i64,
}

impl Batch {
    /// Opens the envelopes now, so that nobody waits for the lock while they are decoded.
    pub fn new(author: Author, submissions: &[Submission], now_ms: i64) -> Self {
        let opened = submissions.iter().inspect(|it| _ = it.open());
        Self {
            author,
            submissions: opened.cloned().collect(),
            now_ms,
        }
    }

    /// A withdrawal needs no unit, and may be the way out when the unit is what cannot be read.
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        let envelopes = self.submissions.iter().filter_map(Submission::envelope);
        envelopes.map(|envelope| envelope.unit)
    }

    /// Its own, and those whose evidence it removes.
    pub fn intent_ids(&self) -> impl Iterator<Item = IntentId> {
        let own = self.submissions.iter().map(Submission::id);
        own.chain(self.actions().filter_map(removed_by))
    }

    pub fn sites(&self) -> impl Iterator<Item = UnitId> {
        self.actions().filter_map(Action::site).map(UnitId::from)
    }

    /// Its units and its intents.
    pub fn names(&self) -> impl Iterator<Item = Uuid> {
        let units = self.units().map(|unit| unit.0);
        units.chain(self.intent_ids().map(|id| id.0))
    }

    /// Another batch can change a site, and who holds it, without naming it.
    pub fn may_read_sites(&self) -> bool {
        self.actions().any(Action::is_for_record) || self.sites().next().is_some()
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        let intents = self.submissions.iter().filter_map(Submission::intent);
        intents.map(|intent| &intent.action)
    }
}
