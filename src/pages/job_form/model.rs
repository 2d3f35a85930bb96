//! Between a job form's text and the intents that it stands for.

use crate::{
    pages::records::lines,
    state::changes::{Changes, ENGINEER, PLACE, START, URGENT},
    words,
};
use jobsheet_browser::time;
use jobsheet_client::State;
use jobsheet_domain::{
    Audience, Details, Edit, Field, Form, Item, Job, NewJob, Place, RecordId, Schedule, UserId,
    VisitId,
};
use leptos::prelude::*;

pub const DURATION: &str = "Duration (minutes)";
pub const CHECKLIST: &str = "Checklist";
pub const TEMPLATE: &str = "Checklist template";
const FILLED_BY_SITE: [Field; 3] = [Field::Customer, Field::Phone, Field::Address];

/// What the form can change.
#[derive(Clone, Default, PartialEq)]
pub struct Plan {
    pub details: Details,
    pub place: Option<Place>,
    pub is_urgent: bool,
    pub visit: Option<VisitId>,
    pub engineer: Option<UserId>,
    pub schedule: Option<Schedule>,
}

#[derive(Clone, Copy)]
pub struct JobForm {
    pub changes: Changes,
    pub saved: Signal<Plan>,
}

impl Plan {
    pub fn of(job: &Job, viewer: Audience) -> Self {
        let visit = job.visit_for(viewer);
        Self {
            details: job.details.clone(),
            place: job.place,
            is_urgent: job.is_urgent,
            visit: visit.map(|visit| visit.id),
            engineer: visit.and_then(|visit| visit.engineer),
            schedule: visit.and_then(|visit| visit.schedule),
        }
    }
}

fn detail_labelled(label: &str) -> Option<Field> {
    Field::ALL
        .into_iter()
        .find(|field| words::field(*field) == label)
}

fn site_detail(site: RecordId, field: Field, state: &State) -> Option<String> {
    let site = state.record(site)?;
    let customer = site.site()?.customer.and_then(|id| state.record(id));
    let text = site.detail(customer.map(AsRef::as_ref), field);
    text.map(String::from)
}

impl JobForm {
    pub fn text(self, label: &str) -> String {
        self.changes.draft.typed(label).unwrap_or_else(|| {
            let saved = self.saved.read();
            match (detail_labelled(label), saved.schedule) {
                (Some(field), _) => self.untyped(field, &saved),
                (None, Some(schedule)) if label == START => time::to_input(schedule.start_ms),
                (None, None) if label == START => String::new(),
                (None, schedule) => schedule
                    .map_or(Schedule::DEFAULT_MINUTES, |s| s.minutes)
                    .to_string(),
            }
        })
    }

    pub fn set(self, label: &str, text: String) {
        let saved = self.saved.get_untracked();
        match detail_labelled(label) {
            Some(field) => self.changes.touch(label, &saved.details.get(field)),
            None => self.changes.touch(START, &saved.schedule),
        }
        self.changes.draft.set(label, text);
    }

    pub fn engineer(self) -> Option<UserId> {
        match self.changes.draft.typed(ENGINEER) {
            Some(id) => id.parse().ok(),
            None => self.saved.read().engineer,
        }
    }

    pub fn set_engineer(self, engineer: Option<UserId>) {
        self.changes
            .touch(ENGINEER, &self.saved.read_untracked().engineer);
        self.changes.draft.set(
            ENGINEER,
            engineer.map(|id| id.to_string()).unwrap_or_default(),
        );
    }

    pub fn is_urgent(self) -> bool {
        let chosen = self.changes.chosen(URGENT);
        chosen.unwrap_or_else(|| self.saved.read().is_urgent)
    }

    pub fn set_urgent(self, is_urgent: bool) {
        self.changes
            .touch(URGENT, &self.saved.read_untracked().is_urgent);
        self.changes.choose(URGENT, &is_urgent);
    }

    pub fn place(self) -> Option<Place> {
        let chosen = self.changes.chosen(PLACE);
        chosen.unwrap_or_else(|| self.saved.read().place)
    }

    pub fn set_place(self, place: Option<Place>) {
        let saved = self.saved.get_untracked();
        for field in FILLED_BY_SITE {
            self.changes
                .touch(words::field(field), &saved.details.get(field));
        }
        self.changes.touch(PLACE, &saved.place);
        self.changes.choose(PLACE, &place);
    }

    /// A copy of the chosen template, as it is now.
    pub fn template(self) -> Option<Form> {
        let id = self.changes.draft.text(TEMPLATE).parse().ok()?;
        self.changes.session.read(|state| state.record(id)?.form())
    }

    pub fn new_job(self) -> NewJob {
        let mut details = Details::default();
        for field in Field::ALL {
            *details.get_mut(field) = self.detail(field);
        }
        NewJob {
            details,
            place: self.place(),
            engineer: self.engineer(),
            schedule: self.schedule(),
            checklist: self.template().or_else(|| self.typed_checklist()),
            is_urgent: self.is_urgent(),
            extras: Vec::new(),
        }
    }

    /// One intent for each value that differs, so that a clash on one spares the others.
    pub fn edits(self) -> Vec<Edit> {
        let details = Field::ALL.into_iter().filter_map(|field| {
            let swap = self.changes.swap(words::field(field), self.detail(field))?;
            Some(Edit::Detail { field, swap })
        });
        let mut edits = Vec::from_iter(details);
        let place = self.changes.swap(PLACE, self.place());
        edits.extend(place.map(|swap| Edit::Place { swap }));
        let urgency = self.changes.swap(URGENT, self.is_urgent());
        edits.extend(urgency.map(|swap| Edit::Urgent { swap }));
        if let Some(visit) = self.saved.read().visit {
            let schedule = self.changes.swap(START, self.schedule());
            edits.extend(schedule.map(|swap| Edit::Reschedule { visit, swap }));
            let engineer = self.changes.swap(ENGINEER, self.engineer());
            edits.extend(engineer.map(|swap| Edit::Assign { visit, swap }));
        }
        edits
    }

    /// A newly chosen site fills a detail that is empty or came from the last site. It is worked
    /// out and not typed in, so that it follows if the user chooses again.
    fn untyped(self, field: Field, saved: &Plan) -> String {
        let text = saved.details.get(field);
        let (old, new) = (
            saved.place.map(|it| it.site),
            self.place().map(|it| it.site),
        );
        let Some(new) = new.filter(|new| Some(*new) != old) else {
            return text.into();
        };
        self.changes.session.read(|state| {
            let given = old.and_then(|old| site_detail(old, field, state));
            match text.is_empty() || given.as_deref() == Some(text) {
                true => site_detail(new, field, state).unwrap_or_default(),
                false => text.into(),
            }
        })
    }

    fn typed_checklist(self) -> Option<Form> {
        let items = Vec::from_iter(lines(&self.changes.draft.text(CHECKLIST)).map(Item::tick));
        (!items.is_empty()).then(|| Form {
            items,
            ..Form::default()
        })
    }

    fn detail(self, field: Field) -> String {
        self.text(words::field(field)).trim().to_owned()
    }

    fn schedule(self) -> Option<Schedule> {
        typed_schedule(
            &self.text(START),
            &self.text(DURATION),
            self.saved.read().schedule,
        )
    }
}

/// Text that is no time or no number becomes a zero, which the reducer refuses by name.
pub fn typed_schedule(start: &str, minutes: &str, saved: Option<Schedule>) -> Option<Schedule> {
    // In the hour that a clock change repeats, the text alone does not say which time it is.
    let untouched = saved
        .map(|it| it.start_ms)
        .filter(|ms| time::to_input(*ms) == start);
    (!start.is_empty()).then(|| Schedule {
        start_ms: untouched.or_else(|| time::from_input(start)).unwrap_or(0),
        minutes: minutes.trim().parse().unwrap_or(0),
    })
}
