//! Between a service form's text and the intents that it stands for.

use crate::{
    pages::{
        job_form::{DURATION, typed_schedule},
        records::RecordForm,
    },
    state::changes::{ENGINEER, PLACE, SERVICE},
};
use jobsheet_browser::time;
use jobsheet_domain::{Action, Edit, Interval, NewRecord, Schedule, Service};
use leptos::prelude::*;
use serde::Serialize;

pub const FIRST: &str = "First date and time";
pub const EVERY: &str = "Every";
pub const PERIOD: &str = "Weeks or months";
pub const LEAD: &str = "Days ahead to raise";
pub const TEMPLATE: &str = "Template";

const BLANK: Service = Service {
    place: None,
    template: None,
    engineer: None,
    first: Schedule {
        start_ms: 0,
        minutes: Schedule::DEFAULT_MINUTES,
    },
    every: Interval::Months(12),
    lead_days: 14,
};

#[derive(Clone, Copy)]
pub struct ServiceForm(pub RecordForm);

impl ServiceForm {
    pub fn text(self, label: &str) -> String {
        self.0.changes.draft.typed(label).unwrap_or_else(|| {
            let base = self.base();
            match label {
                FIRST if base == BLANK => String::new(),
                FIRST => time::to_input(base.first.start_ms),
                EVERY => base.every.count().to_string(),
                LEAD => base.lead_days.to_string(),
                _ => base.first.minutes.to_string(),
            }
        })
    }

    pub fn set(self, label: &str, text: String) {
        self.touch();
        self.0.changes.draft.set(label, text);
    }

    pub fn choose(self, name: &str, value: &impl Serialize) {
        self.touch();
        self.0.changes.choose(name, value);
    }

    /// Text that is no time or no number becomes a value that the reducer refuses by name.
    pub fn service(self) -> Service {
        let (changes, base) = (self.0.changes, self.base());
        let number = |label| self.text(label).trim().parse().unwrap_or(u32::MAX);
        let first = typed_schedule(&self.text(FIRST), &self.text(DURATION), Some(base.first));
        let was_weekly = matches!(base.every, Interval::Weeks(_));
        Service {
            place: changes.chosen(PLACE).unwrap_or(base.place),
            template: changes.chosen(TEMPLATE).unwrap_or(base.template),
            engineer: changes.chosen(ENGINEER).unwrap_or(base.engineer),
            first: first.unwrap_or(BLANK.first),
            every: match changes.chosen(PERIOD).unwrap_or(was_weekly) {
                true => Interval::Weeks(number(EVERY)),
                false => Interval::Months(number(EVERY)),
            },
            lead_days: number(LEAD),
        }
    }

    pub fn actions(self) -> Vec<Action> {
        if self.0.record.is_none() {
            let (record, properties) = (NewRecord::Service(self.service()), self.0.values());
            return vec![Action::CreateRecord { record, properties }];
        }
        let swap = self.0.changes.swap(SERVICE, self.service()).map(Box::new);
        let edits = self.0.property_edits().into_iter();
        let edits = edits.chain(swap.map(|swap| Edit::Service { swap }));
        edits.map(Action::Edit).collect()
    }

    fn touch(self) {
        self.0.changes.touch(SERVICE, &untrack(|| self.base()));
    }

    /// The service as the user saw it when they began to change it.
    fn base(self) -> Service {
        let changes = self.0.changes;
        let saved = || {
            changes
                .session
                .read(|state| state.record(self.0.record?)?.service().copied())
        };
        changes.seen(SERVICE).or_else(saved).unwrap_or(BLANK)
    }
}
