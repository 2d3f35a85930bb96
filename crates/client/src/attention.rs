//! The lasting record of a rejection.

use crate::{ActError, Entry, Queued, State, Target, change::Change};
use jobsheet_domain::{Action, Intent, IntentId, Rejection, UnitId};
use jobsheet_protocol::Counter;
use serde::{Deserialize, Serialize};
use std::iter;
use uuid::Uuid;

/// Stays until the user retries or dismisses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attention {
    pub title: String,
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
    #[serde(deserialize_with = "jobsheet_protocol::rejection_or_unknown")]
    pub rejection: Rejection,
}

impl Attention {
    pub(crate) fn new(entry: &Entry, first: Refusal, queued_through: Counter) -> Self {
        Self {
            title: entry.title.clone(),
            first,
            knock_ons: Vec::new(),
            is_seen: false,
            queued_through,
        }
    }

    pub fn key(&self) -> Counter {
        self.first.intent.envelope().counter
    }

    pub fn unit(&self) -> UnitId {
        self.first.intent.unit
    }

    pub fn refusals(&self) -> impl Iterator<Item = &Refusal> {
        iter::once(&self.first).chain(&self.knock_ons)
    }

    /// Whether `next` is a knock-on of this item.
    pub(crate) fn explains(&self, next: &Refusal) -> bool {
        let first = &self.first;
        let was_queued = next.intent.envelope().counter <= self.queued_through;
        let reference = next.intent.action.clone().reference_mut().copied();
        let made_it = |it: &Refusal| {
            reference
                .and_then(|id| it.intent.id.which_offshoot(id))
                .is_some()
        };
        let is_related = matches!(
            first.intent.action,
            Action::Create(_) | Action::CreateRecord { .. }
        ) || first.rejection == next.rejection
            || Target::of(&first.intent) == Target::of(&next.intent)
            || self.refusals().any(made_it);
        next.intent.unit == self.unit() && was_queued && is_related
    }

    /// The same actions under new ids. After a clash, the user's value replaces the other.
    ///
    /// A job keeps its id even when its creation is redone, so that it gets the evidence that
    /// the server has been holding for it.
    fn redo(&self, mut new_id: impl FnMut() -> Uuid) -> Vec<Intent> {
        let mut intents: Vec<Intent> = self.refusals().map(|r| (*r.intent).clone()).collect();
        if let Rejection::Clash { retry } = &self.first.rejection {
            intents[0].action = Action::Edit((**retry).clone());
        }
        let mut renamed: Vec<(IntentId, IntentId)> = Vec::new();
        for intent in &mut intents {
            if let Some(id) = intent.action.reference_mut() {
                let rename = |(old, new): &(IntentId, IntentId)| {
                    Some(new.offshoot(old.which_offshoot(*id)?).0)
                };
                *id = renamed.iter().find_map(rename).unwrap_or(*id);
            }
            let old = std::mem::replace(&mut intent.id, IntentId(new_id()));
            // The first visit and checklist are named after the job.
            if !matches!(intent.action, Action::Create(_)) {
                renamed.push((old, intent.id));
            }
        }
        intents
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
    ) -> (Change, Result<(), ActError>) {
        let mut unqueued = self.begin_change();
        let Some(item) = self.attention.get(&key) else {
            return (unqueued, Ok(()));
        };
        match self.plan_append(&item.redo(new_id)) {
            Ok(mut change) => {
                change.attention.insert(key, None);
                (change, Ok(()))
            }
            Err(error) => {
                // The other value has changed again. Show the new one, for the user to pick anew.
                if let ActError::Refused(clash @ Rejection::Clash { .. }) = &error
                    && matches!(item.first.intent.action, Action::Edit(_))
                {
                    let mut item = item.clone();
                    item.first.rejection = clash.clone();
                    unqueued.attention.insert(key, Some(item));
                }
                (unqueued, Err(error))
            }
        }
    }
}
