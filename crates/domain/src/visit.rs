//! One engineer's attendance on a job.

use crate::{Action, Audience, Edit, Job, Life, Swap, UserId, VisitId};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Visit {
    pub id: VisitId,
    pub engineer: Option<UserId>,
    pub schedule: Option<Schedule>,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Schedule {
    pub start_ms: i64,
    pub minutes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Scheduled,
    Travelling,
    Working,
    Paused,
    Completed,
    Stopped(Setback),
}

/// Why a visit ended with the job unfinished. Each raises a return visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Setback {
    NoAccess,
    PartsNeeded,
    Unsafe,
    ReturnVisit,
}

/// A change of a visit's status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Step {
    StartTravel,
    StartWork,
    Pause,
    Complete,
    Stop(Setback),
    Reopen,
}

/// A visit that was finished after all, and by whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Completion {
    pub visit: VisitId,
    pub engineer: UserId,
}

impl Completion {
    /// `None` unless `action` completes a visit.
    pub fn claimed_by(engineer: UserId, action: &Action) -> Option<Self> {
        match *action {
            Action::Step {
                visit,
                step: Step::Complete,
            } => Some(Self { visit, engineer }),
            _ => None,
        }
    }
}

impl Schedule {
    pub const DEFAULT_MINUTES: u32 = 60;

    /// `old` with another start, or else one of the usual length.
    pub fn moved(old: Option<Self>, start_ms: i64) -> Self {
        let minutes = old.map_or(Self::DEFAULT_MINUTES, |old| old.minutes);
        Self { start_ms, minutes }
    }

    pub fn end_ms(self) -> i64 {
        self.start_ms + i64::from(self.minutes) * 60_000
    }
}

impl Visit {
    /// What gives it this engineer and time: one edit for each that differs.
    pub fn replan(&self, engineer: Option<UserId>, schedule: Option<Schedule>) -> Vec<Action> {
        let (visit, mut actions) = (self.id, Vec::new());
        if engineer != self.engineer {
            let (from, to) = (self.engineer, engineer);
            let swap = Swap { from, to };
            actions.push(Action::Edit(Edit::Assign { visit, swap }));
        }
        if schedule != self.schedule {
            let (from, to) = (self.schedule, schedule);
            let swap = Swap { from, to };
            actions.push(Action::Edit(Edit::Reschedule { visit, swap }));
        }
        actions
    }

    pub(crate) fn blank(id: VisitId) -> Self {
        Self {
            id,
            engineer: None,
            schedule: None,
            status: Status::Scheduled,
        }
    }
}

impl Status {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Completed | Self::Stopped(_))
    }
}

impl Setback {
    pub const ALL: [Self; 4] = [
        Self::NoAccess,
        Self::PartsNeeded,
        Self::Unsafe,
        Self::ReturnVisit,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::NoAccess => "no_access",
            Self::PartsNeeded => "parts_needed",
            Self::Unsafe => "unsafe",
            Self::ReturnVisit => "return_visit",
        }
    }
}

impl Step {
    /// The status that this step leads to, if it can be taken from `status`.
    pub fn after(self, status: Status) -> Option<Status> {
        use Status::{Completed, Paused, Scheduled, Stopped, Travelling, Working};
        match (self, status) {
            (Self::Reopen, Completed | Stopped(_)) => Some(Scheduled),
            (_, Completed | Stopped(_)) => None,
            (Self::StartTravel, Scheduled | Paused) => Some(Travelling),
            (Self::StartWork, Scheduled | Travelling | Paused) => Some(Working),
            (Self::Pause, Travelling | Working) => Some(Paused),
            (Self::Complete, _) => Some(Completed),
            (Self::Stop(setback), _) => Some(Stopped(setback)),
            _ => None,
        }
    }
}

impl Job {
    pub fn visit(&self, id: VisitId) -> Option<&Visit> {
        self.visits.iter().find(|visit| visit.id == id)
    }

    /// The first visit that is not over, or else the last.
    pub fn current_visit(&self) -> Option<&Visit> {
        current(self.visits.iter())
    }

    /// The same among an engineer's own visits, if they have any.
    pub fn visit_for(&self, viewer: Audience) -> Option<&Visit> {
        // Lists ask this of every job, and most have one visit.
        if let [only] = &self.visits[..] {
            return Some(only);
        }
        let is_theirs = |visit: &&Visit| visit.engineer.map(Audience::Engineer) == Some(viewer);
        current(self.visits.iter().filter(is_theirs)).or_else(|| self.current_visit())
    }

    /// Where the job sits in the office's list.
    pub fn listed_ms(&self) -> i64 {
        self.listed_ms_for(Audience::Office)
    }

    /// The start of the viewer's visit, or else when the job was raised.
    pub fn listed_ms_for(&self, viewer: Audience) -> i64 {
        let schedule = self.visit_for(viewer).and_then(|visit| visit.schedule);
        schedule.map_or(self.created.done_ms, |schedule| schedule.start_ms)
    }

    /// Whether someone still has to go there.
    pub fn is_open(&self) -> bool {
        self.is_open_for(Audience::Office)
    }

    /// An engineer is done with a job once their own visits are over.
    pub fn is_open_for(&self, viewer: Audience) -> bool {
        let visit = self.visit_for(viewer);
        self.life == Life::Live && visit.is_some_and(|visit| !visit.status.is_over())
    }

    pub fn has_engineer(&self, user: UserId) -> bool {
        self.visits.iter().any(|visit| visit.engineer == Some(user))
    }
}

fn current<'a>(mut visits: impl Iterator<Item = &'a Visit> + Clone) -> Option<&'a Visit> {
    let last = visits.clone().last();
    visits.find(|visit| !visit.status.is_over()).or(last)
}
