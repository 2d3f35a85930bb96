//! One person's intents, with ids that are the same at every start.

use super::derived_id;
use crate::commit::Submission;
use jobsheet_domain::{Action, Intent, IntentId, UnitId, UserId};
use jobsheet_protocol::{Counter, Envelope};

pub struct Batch {
    pub user: UserId,
    pub intents: Vec<Submission>,
}

impl Batch {
    pub fn new(user: UserId) -> Self {
        let intents = Vec::new();
        Self { user, intents }
    }

    /// Adds the intent that creates `unit`, and so shares its id.
    pub fn create(&mut self, unit: impl Into<UnitId>, done_ms: i64, action: Action) {
        let unit = unit.into();
        self.push(IntentId(unit.0), unit, done_ms, action);
    }

    /// `name` tells the intent from the unit's others.
    pub fn change(&mut self, unit: impl Into<UnitId>, name: &str, done_ms: i64, action: Action) {
        let unit = unit.into();
        let id = IntentId(derived_id(&format!("{unit} {name}")));
        self.push(id, unit, done_ms, action);
    }

    fn push(&mut self, id: IntentId, unit: UnitId, done_ms: i64, action: Action) {
        let intent = Intent {
            id,
            unit,
            done_ms,
            action,
        };
        let counter = self.intents.len() as Counter + 1;
        let envelope = Envelope::new(counter, &intent);
        self.intents.push(Submission::from(envelope));
    }
}
