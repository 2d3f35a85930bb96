//! Between a job form's text and the intents that it stands for.

use crate::{state::Draft, words};
use jobsheet_browser::time;
use jobsheet_domain::{Action, Details, Edit, Field, Job, NewJob, Schedule, Swap, UserId, VisitId};
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

pub const START: &str = "Start";
pub const DURATION: &str = "Duration (minutes)";
pub const ENGINEER: &str = "Engineer";
pub const CHECKLIST: &str = "Checklist";
pub const DEFAULT_MINUTES: u32 = 60;

/// What the form can change.
#[derive(Clone, Default, PartialEq)]
pub struct Plan {
    pub details: Details,
    pub visit: Option<VisitId>,
    pub engineer: Option<UserId>,
    pub schedule: Option<Schedule>,
}

/// Inputs follow `saved` until they are touched. From then on the draft holds the user's text
/// and the value that they saw it replace, so a change made meanwhile is a clash, not a loss.
#[derive(Clone, Copy)]
pub struct JobForm {
    pub draft: Draft,
    pub saved: Signal<Plan>,
}

impl Plan {
    pub fn of(job: &Job) -> Self {
        let visit = job.current_visit();
        Self {
            details: job.details.clone(),
            visit: visit.map(|visit| visit.id),
            engineer: visit.and_then(|visit| visit.engineer),
            schedule: job.schedule(),
        }
    }
}

fn detail_labelled(label: &str) -> Option<Field> {
    Field::ALL
        .into_iter()
        .find(|field| words::field(*field) == label)
}

fn replaced_key(label: &str) -> String {
    format!("replaced {label}")
}

impl JobForm {
    pub fn text(self, label: &str) -> String {
        self.draft.typed(label).unwrap_or_else(|| {
            let saved = self.saved.read();
            match (detail_labelled(label), saved.schedule) {
                (Some(field), _) => saved.details.get(field).to_owned(),
                (None, Some(schedule)) if label == START => time::to_input(schedule.start_ms),
                (None, None) if label == START => String::new(),
                (None, schedule) => schedule.map_or(DEFAULT_MINUTES, |s| s.minutes).to_string(),
            }
        })
    }

    pub fn set(self, label: &str, text: String) {
        let saved = self.saved.get_untracked();
        match detail_labelled(label) {
            Some(field) => self.note_replaced(label, &saved.details.get(field)),
            None => self.note_replaced(START, &saved.schedule),
        }
        self.draft.set(label, text);
    }

    pub fn engineer(self) -> Option<UserId> {
        match self.draft.typed(ENGINEER) {
            Some(id) => id.parse().ok(),
            None => self.saved.read().engineer,
        }
    }

    pub fn set_engineer(self, engineer: Option<UserId>) {
        self.note_replaced(ENGINEER, &self.saved.read_untracked().engineer);
        self.draft.set(
            ENGINEER,
            engineer.map(|id| id.to_string()).unwrap_or_default(),
        );
    }

    pub fn new_job(self) -> NewJob {
        let mut details = Details::default();
        for field in Field::ALL {
            *details.get_mut(field) = self.detail(field);
        }
        let checklist = self.draft.text(CHECKLIST);
        let items = checklist
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        NewJob {
            details,
            engineer: self.engineer(),
            schedule: self.schedule(),
            checklist: items.map(str::to_owned).collect(),
        }
    }

    /// One intent for each value that differs, so that a clash on one spares the others.
    pub fn edits(self) -> Vec<Action> {
        let details = Field::ALL.into_iter().filter_map(|field| {
            let swap = self.swap(words::field(field), self.detail(field))?;
            Some(Edit::Detail { field, swap })
        });
        let mut edits = Vec::from_iter(details);
        if let Some(visit) = self.saved.read().visit {
            edits.extend(
                self.swap(START, self.schedule())
                    .map(|swap| Edit::Reschedule { visit, swap }),
            );
            edits.extend(
                self.swap(ENGINEER, self.engineer())
                    .map(|swap| Edit::Assign { visit, swap }),
            );
        }
        edits.into_iter().map(Action::Edit).collect()
    }

    /// The user has been shown the value that `clash` ran into.
    pub fn accept_replaced(self, clash: &Edit) {
        match clash {
            Edit::Detail { field, swap } => self.set_replaced(words::field(*field), &swap.from),
            Edit::Assign { swap, .. } => self.set_replaced(ENGINEER, &swap.from),
            Edit::Reschedule { swap, .. } => self.set_replaced(START, &swap.from),
            Edit::Note { .. } => {}
        }
    }

    fn detail(self, field: Field) -> String {
        self.text(words::field(field)).trim().to_owned()
    }

    /// Text that is no time or no number becomes a zero, which the reducer refuses by name.
    fn schedule(self) -> Option<Schedule> {
        let start = Some(self.text(START)).filter(|start| !start.is_empty())?;
        Some(Schedule {
            start_ms: time::from_input(&start).unwrap_or(0),
            minutes: self.text(DURATION).trim().parse().unwrap_or(0),
        })
    }

    fn swap<T: DeserializeOwned + PartialEq>(self, label: &str, to: T) -> Option<Swap<T>> {
        let from = serde_json::from_str(&self.draft.typed(&replaced_key(label))?).ok()?;
        (from != to).then_some(Swap { from, to })
    }

    fn note_replaced(self, label: &str, value: &impl Serialize) {
        if untrack(|| self.draft.typed(&replaced_key(label))).is_none() {
            self.set_replaced(label, value);
        }
    }

    fn set_replaced(self, label: &str, value: &impl Serialize) {
        let json = serde_json::to_string(value).unwrap_or_default();
        self.draft.set(&replaced_key(label), json);
    }
}
