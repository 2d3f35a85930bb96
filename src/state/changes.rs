//! Drafts of changes to values that someone else may be changing too.

use super::{Draft, Session};
use crate::words;
use jobsheet_client::ActError;
use jobsheet_domain::{Action, Edit, Rejection, Swap, UnitId};
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

// The names of values in a draft. Text goes under its label.
pub const START: &str = "Start";
pub const ENGINEER: &str = "Engineer";
pub const PLACE: &str = "Place";
pub const URGENT: &str = "Urgent";
pub const CUSTOMER: &str = "Customer";
pub const SERVICE: &str = "Service";
pub const ITEMS: &str = "Items";

/// Inputs follow what is saved until they are touched. From then on the draft holds the user's
/// value and the one that they saw it replace, so a change made meanwhile is a clash, not a loss.
#[derive(Clone, Copy)]
pub struct Changes {
    pub session: Session,
    pub draft: Draft,
}

impl Changes {
    pub fn new(session: Session, name: String) -> Self {
        let draft = Draft::new(session, name);
        Self { session, draft }
    }

    /// The user's value for something that is not text, if they have touched it.
    pub fn chosen<T: DeserializeOwned>(self, name: &str) -> Option<T> {
        serde_json::from_str(&self.draft.typed(name)?).ok()
    }

    pub fn choose(self, name: &str, value: &impl Serialize) {
        let json = serde_json::to_string(value).unwrap_or_default();
        self.draft.set(name, json);
    }

    /// Call on each change, with what is saved. Only the first call counts.
    pub fn touch(self, name: &str, saved: &impl Serialize) {
        if untrack(|| self.draft.typed(&replaced(name))).is_none() {
            self.choose(&replaced(name), saved);
        }
    }

    /// What was saved when the user first touched the value.
    pub fn seen<T: DeserializeOwned>(self, name: &str) -> Option<T> {
        self.chosen(&replaced(name))
    }

    /// `None` if the value is untouched, or is back as it was.
    pub fn swap<T: DeserializeOwned + PartialEq>(self, name: &str, to: T) -> Option<Swap<T>> {
        let from = self.seen(name)?;
        (from != to).then_some(Swap { from, to })
    }

    pub fn save_edits(self, unit: UnitId, edits: Vec<Edit>, then: Option<Callback<()>>) {
        let actions = edits.into_iter().map(|edit| (unit, Action::Edit(edit)));
        self.save(actions.collect(), then);
    }

    /// Queues all of `actions` or none. `then` runs once they are stored.
    pub fn save(self, actions: Vec<(UnitId, Action)>, then: Option<Callback<()>>) {
        let save = async move {
            let outcome = self.session.act_all(actions).await;
            if let Err(ActError::Refused(Rejection::Clash { retry })) = &outcome
                && !self.draft.error.is_disposed()
            {
                self.accept(retry);
            }
            outcome
        };
        self.draft.submit(save, move |()| {
            if let Some(then) = then {
                then.run(());
            }
        });
    }

    /// The error shows the value that `clash` ran into, so saving again chooses the user's.
    fn accept(self, clash: &Edit) {
        match clash {
            Edit::Detail { field, swap } => self.saw(words::field(*field), swap),
            Edit::Property { property, swap, .. } => {
                self.saw(words::record::property(*property), swap);
            }
            Edit::Place { swap } => self.saw(PLACE, swap),
            Edit::Urgent { swap } => self.saw(URGENT, swap),
            Edit::Assign { swap, .. } => self.saw(ENGINEER, swap),
            Edit::Reschedule { swap, .. } => self.saw(START, swap),
            Edit::Customer { swap } => self.saw(CUSTOMER, swap),
            Edit::Items { swap } => self.saw(ITEMS, swap),
            Edit::Service { swap } => self.saw(SERVICE, &**swap),
            Edit::Note { .. } | Edit::Caption { .. } | Edit::Time { .. } => {}
        }
    }

    fn saw(self, name: &str, theirs: &Swap<impl Serialize>) {
        self.choose(&replaced(name), &theirs.from);
    }
}

fn replaced(name: &str) -> String {
    format!("replaced {name}")
}
