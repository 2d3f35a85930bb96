//! What the server should hold, worked out from the intents that it says it applied.

use crate::names::{self, STAFF};
use jobsheet_domain::{
    Action, Edit, Event, Field, Images, Intent, IntentId, Job, JobId, Life, Quantity, RecordId,
    Rejection, Role, Status, Step, Swap, UserId,
};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub struct Model {
    pub roles: BTreeMap<UserId, Role>,
    pub jobs: BTreeMap<JobId, Sheet>,
    /// Whether each was applied.
    pub decided: BTreeMap<IntentId, bool>,
    /// Of the last row of the audit trail.
    pub last_order: i64,
    /// Each job with everyone who has been its engineer.
    held: BTreeSet<(JobId, UserId)>,
}

/// As much of a job as the simulated users change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    life: Life,
    engineer: Option<UserId>,
    status: Status,
    title: String,
    description: String,
    site: Option<RecordId>,
    /// Each after the name of the intent that made it.
    marks: Vec<(String, Mark)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mark {
    Part(Quantity),
    Note(String),
    Photo(Images),
    Status,
}

impl Model {
    pub fn new() -> Self {
        Self {
            roles: STAFF.iter().map(|it| (it.id, it.role)).collect(),
            jobs: BTreeMap::new(),
            decided: BTreeMap::new(),
            last_order: 0,
            held: BTreeSet::new(),
        }
    }

    pub fn is_office(&self, user: UserId) -> bool {
        self.roles[&user] != Role::Engineer
    }

    /// Whether the job has been raised, and has never been the user's business.
    pub fn is_stranger(&self, user: UserId, job: JobId) -> bool {
        let is_raised = self
            .jobs
            .get(&job)
            .is_some_and(|it| it.life != Life::Missing);
        is_raised && !self.is_office(user) && !self.held.contains(&(job, user))
    }

    pub fn may_see(&self, user: UserId, job: JobId) -> bool {
        let is_theirs = |it: &Sheet| it.life != Life::Deleted && it.engineer == Some(user);
        self.jobs
            .get(&job)
            .is_some_and(|it| self.is_office(user) || is_theirs(it))
    }

    /// A job that is over may have left devices.
    pub fn must_see(&self, user: UserId, job: JobId) -> bool {
        let sheet = &self.jobs[&job];
        self.may_see(user, job) && sheet.life == Life::Live && sheet.status != Status::Completed
    }

    /// The simulated records are sites and customers.
    pub fn may_see_record(&self, user: UserId, record: RecordId) -> bool {
        let mut there = self.jobs.iter().filter(|it| it.1.site == Some(record));
        self.is_office(user) || there.any(|it| self.may_see(user, *it.0))
    }

    /// What is wrong with this outcome, if anything. Call it before [`Self::apply`].
    pub fn objection(
        &self,
        intent: &Intent,
        user: UserId,
        rejection: Option<&Rejection>,
        is_recovering: bool,
    ) -> Option<&'static str> {
        let job = intent.unit.job();
        let sheet = self.jobs.get(&job);
        let clashes = sheet.is_some_and(|it| it.clashes(&intent.action));
        let is_evidence = matches!(
            intent.action,
            Action::AddPart { .. }
                | Action::AddNote { .. }
                | Action::AddPhoto(_)
                | Action::PhotoStored(_)
        );
        let is_step = matches!(intent.action, Action::Step { .. });
        let is_stranger = self.is_stranger(user, job);
        // After a restore, a stranger's evidence may have overtaken their assignment.
        let is_excused = is_recovering && intent.action.is_evidence();
        let takes_back =
            matches!(intent.action, Action::AddPart { quantity, .. } if quantity < Quantity::ZERO);
        let is_welcome = !is_stranger || is_excused && !takes_back;
        match rejection {
            None if clashes => Some("overwrote a value that its author never saw"),
            None if is_stranger && !is_excused => Some("was applied for a stranger to the job"),
            None if is_step && !self.may_see(user, job) => Some("moved someone else's visit"),
            None | Some(Rejection::Withdrawn) => None,
            Some(Rejection::Clash { .. }) if !clashes => Some("clashed with nothing"),
            Some(_) if is_evidence && is_welcome => Some("is refused evidence"),
            Some(_) => None,
        }
    }

    pub fn apply(&mut self, intent: &Intent) {
        if matches!(intent.action, Action::CreateRecord { .. }) {
            return;
        }
        let job = intent.unit.job();
        let sheet = self.jobs.entry(job).or_insert_with(Sheet::missing);
        sheet.apply(intent);
        self.held.extend(sheet.engineer.map(|user| (job, user)));
    }
}

impl Sheet {
    pub fn of(job: &Job) -> Self {
        let marks = job.timeline.iter().map(|happening| {
            let mark = match &happening.event {
                Event::Part { quantity, .. } => Mark::Part(*quantity),
                Event::Note { text, .. } => Mark::Note(text.clone()),
                Event::Photo { photo, .. } => Mark::Photo(photo.images.clone()),
                _ => Mark::Status,
            };
            (names::id(happening.id.0), mark)
        });
        Self {
            life: job.life.clone(),
            engineer: job.visits[0].engineer,
            status: job.visits[0].status,
            title: job.details.title.clone(),
            description: job.details.description.clone(),
            site: job.place.map(|place| place.site),
            marks: marks.collect(),
        }
    }

    fn missing() -> Self {
        Self {
            life: Life::Missing,
            engineer: None,
            status: Status::Scheduled,
            title: String::new(),
            description: String::new(),
            site: None,
            marks: Vec::new(),
        }
    }

    fn clashes(&self, action: &Action) -> bool {
        fn is_third<T: PartialEq>(value: &T, swap: &Swap<T>) -> bool {
            *value != swap.from && *value != swap.to
        }
        match action {
            Action::Edit(Edit::Detail { field, swap }) => match field {
                Field::Title => is_third(&self.title, swap),
                _ => is_third(&self.description, swap),
            },
            Action::Edit(Edit::Assign { swap, .. }) => is_third(&self.engineer, swap),
            Action::Edit(Edit::Note { note, swap }) => self.marks.iter().any(|(name, mark)| {
                *name == names::id(note.0)
                    && matches!(mark, Mark::Note(text) if is_third(text, swap))
            }),
            _ => false,
        }
    }

    fn apply(&mut self, intent: &Intent) {
        let mut add = |mark| self.marks.push((names::id(intent.id.0), mark));
        match &intent.action {
            Action::AddPart { quantity, .. } => add(Mark::Part(*quantity)),
            Action::AddNote { text } => add(Mark::Note(text.clone())),
            Action::AddPhoto(photo) => add(Mark::Photo(photo.images.clone())),
            Action::Cancel { reason } => {
                add(Mark::Status);
                let reason = reason.clone();
                self.life = Life::Cancelled { reason };
            }
            Action::Step { step, .. } => {
                add(Mark::Status);
                self.life = Life::Live;
                self.status = match step {
                    Step::StartTravel => Status::Travelling,
                    Step::StartWork => Status::Working,
                    Step::Pause => Status::Paused,
                    Step::Complete => Status::Completed,
                    Step::Stop(setback) => Status::Stopped(*setback),
                    Step::Reopen => Status::Scheduled,
                };
            }
            Action::Create(new) => {
                (self.life, self.engineer) = (Life::Live, new.engineer);
                self.title.clone_from(&new.details.title);
                self.description.clone_from(&new.details.description);
                self.site = new.place.map(|place| place.site);
            }
            Action::Delete => self.life = Life::Deleted,
            Action::Remove { evidence } => self.marks.retain(|it| it.0 != names::id(evidence.0)),
            Action::Edit(edit) => self.edit(edit),
            _ => {}
        }
    }

    fn edit(&mut self, edit: &Edit) {
        match edit {
            Edit::Detail { field, swap } => match field {
                Field::Title => self.title.clone_from(&swap.to),
                _ => self.description.clone_from(&swap.to),
            },
            Edit::Assign { swap, .. } if self.engineer != swap.to => {
                (self.engineer, self.status) = (swap.to, Status::Scheduled);
            }
            Edit::Note { note, swap } => {
                for (_, mark) in self.marks.iter_mut().filter(|it| it.0 == names::id(note.0)) {
                    *mark = Mark::Note(swap.to.clone());
                }
            }
            _ => {}
        }
    }
}
