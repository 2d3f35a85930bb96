//! The lasting record of a rejection.

use crate::{ActError, Entry, Queued, State, Target, change::Change};
use jobsheet_domain::{Action, Edit, Intent, IntentId, JobId, NoteId, Rejection, VisitId};
use jobsheet_protocol::Counter;
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, iter};
use uuid::Uuid;

/// Stays until the user retries or dismisses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attention {
    pub job_title: String,
    pub first: Refusal,
    /// Later intents that fell because the first did.
    pub knock_ons: Vec<Refusal>,
    /// Whether the user has closed or followed its toast.
    pub is_seen: bool,
    /// The last counter when the first was rejected. Anything later was done knowing of it.
    queued_through: Counter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub intent: Queued,
    pub rejection: Rejection,
}

impl Attention {
    pub(crate) fn new(entry: &Entry, first: Refusal, queued_through: Counter) -> Self {
        Self {
            job_title: entry.job_title.clone(),
            first,
            knock_ons: Vec::new(),
            is_seen: false,
            queued_through,
        }
    }

    pub fn key(&self) -> Counter {
        self.first.intent.envelope().counter
    }

    pub fn job(&self) -> JobId {
        self.first.intent.job
    }

    pub fn refusals(&self) -> impl Iterator<Item = &Refusal> {
        iter::once(&self.first).chain(&self.knock_ons)
    }

    /// Whether `next` is a knock-on of this item.
    pub(crate) fn explains(&self, next: &Refusal) -> bool {
        let first = &self.first;
        let was_queued = next.intent.envelope().counter <= self.queued_through;
        let is_related = matches!(first.intent.action, Action::Create(_))
            || first.rejection == next.rejection
            || Target::of(&first.intent) == Target::of(&next.intent);
        next.intent.job == self.job() && was_queued && is_related
    }

    /// The same actions under new ids. After a clash, the user's value replaces the other.
    fn redo(&self, mut new_id: impl FnMut() -> Uuid) -> Vec<Intent> {
        let ids: HashMap<Uuid, Uuid> = self.refusals().map(|r| (r.intent.id.0, new_id())).collect();
        let mut intents: Vec<Intent> = self.refusals().map(|r| (*r.intent).clone()).collect();
        if let Rejection::Clash { retry } = &self.first.rejection {
            intents[0].action = Action::Edit((**retry).clone());
        }
        for intent in &mut intents {
            rename(intent, &ids);
        }
        intents
    }
}

/// Jobs, visits and notes are named after the intents that make them, so they are renamed too.
fn rename(intent: &mut Intent, ids: &HashMap<Uuid, Uuid>) {
    let renamed = |id: Uuid| ids.get(&id).copied().unwrap_or(id);
    intent.id = IntentId(renamed(intent.id.0));
    intent.job = JobId(renamed(intent.job.0));
    match &mut intent.action {
        Action::Step { visit, .. }
        | Action::Tick { visit, .. }
        | Action::Edit(Edit::Assign { visit, .. } | Edit::Reschedule { visit, .. }) => {
            *visit = VisitId(renamed(visit.0));
        }
        Action::Edit(Edit::Note { note, .. }) | Action::DeleteNote { note } => {
            *note = NoteId(renamed(note.0));
        }
        Action::Create(_)
        | Action::Edit(Edit::Detail { .. })
        | Action::Cancel { .. }
        | Action::Delete
        | Action::AddNote { .. }
        | Action::AddPart { .. } => {}
    }
}

impl State {
    pub(crate) fn plan_mark_seen(&self, keys: &[Counter]) -> Change {
        let mut change = self.begin_change();
        for item in keys.iter().filter_map(|key| self.attention.get(key)) {
            let seen = Attention {
                is_seen: true,
                ..item.clone()
            };
            change.attention.insert(item.key(), Some(seen));
        }
        change
    }

    pub(crate) fn plan_dismiss(&self, key: Counter) -> Change {
        let mut change = self.begin_change();
        change.attention.insert(key, None);
        change
    }

    /// Queues and dismisses in one change, so two tabs cannot both retry an item.
    pub(crate) fn plan_retry(
        &self,
        key: Counter,
        new_id: impl FnMut() -> Uuid,
    ) -> Result<Change, ActError> {
        let Some(item) = self.attention.get(&key) else {
            return Ok(self.begin_change());
        };
        let mut change = self.plan_append(&item.redo(new_id))?;
        change.attention.insert(key, None);
        Ok(change)
    }
}
