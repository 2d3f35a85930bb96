//! What people do to jobs.

use crate::{Details, Field, IntentId, JobId, NoteId, Quantity, Schedule, Status, UserId, VisitId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    pub id: IntentId,
    /// For [`Action::Create`], the intent's own id, or that of the rejected one that it redoes.
    pub job: JobId,
    /// When the user did it, by the device's clock. Shown, but never used for ordering.
    pub done_ms: i64,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Create(Box<NewJob>),
    Edit(Edit),
    Cancel {
        reason: String,
    },
    Delete,
    Step {
        visit: VisitId,
        step: Step,
    },
    AddNote {
        text: String,
    },
    DeleteNote {
        note: NoteId,
    },
    Tick {
        visit: VisitId,
        item: u16,
        done: bool,
    },
    AddPart {
        name: String,
        quantity: Quantity,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewJob {
    pub details: Details,
    pub engineer: Option<UserId>,
    pub schedule: Option<Schedule>,
    pub checklist: Vec<String>,
}

/// A change to one value, which clashes if someone else changed that value first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Detail {
        field: Field,
        swap: Swap<String>,
    },
    Assign {
        visit: VisitId,
        swap: Swap<Option<UserId>>,
    },
    Reschedule {
        visit: VisitId,
        swap: Swap<Option<Schedule>>,
    },
    Note {
        note: NoteId,
        swap: Swap<String>,
    },
}

/// A new value and the one that the user saw it replace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swap<T> {
    pub from: T,
    pub to: T,
}

/// A change of a visit's status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    StartTravel,
    StartWork,
    Pause,
    Complete,
    Reopen,
}

impl Step {
    /// The status that this step leads to, if it can be taken from `status`.
    pub fn after(self, status: Status) -> Option<Status> {
        use Status::{Completed, Paused, Scheduled, Travelling, Working};
        match (self, status) {
            (Self::StartTravel, Scheduled | Paused) => Some(Travelling),
            (Self::StartWork, Scheduled | Travelling | Paused) => Some(Working),
            (Self::Pause, Travelling | Working) => Some(Paused),
            (Self::Complete, Scheduled | Travelling | Working | Paused) => Some(Completed),
            (Self::Reopen, Completed) => Some(Scheduled),
            _ => None,
        }
    }
}

impl Action {
    /// The version of this type's JSON form.
    pub const VERSION: u16 = 1;

    /// The action's name in the audit trail.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Create(_) => "create_job",
            Self::Edit(Edit::Detail { .. }) => "edit_job",
            Self::Edit(Edit::Assign { .. }) => "assign",
            Self::Edit(Edit::Reschedule { .. }) => "reschedule",
            Self::Edit(Edit::Note { .. }) => "edit_note",
            Self::Cancel { .. } => "cancel_job",
            Self::Delete => "delete_job",
            Self::Step { step, .. } => match step {
                Step::StartTravel => "start_travel",
                Step::StartWork => "start_work",
                Step::Pause => "pause",
                Step::Complete => "complete",
                Step::Reopen => "reopen",
            },
            Self::AddNote { .. } => "add_note",
            Self::DeleteNote { .. } => "delete_note",
            Self::Tick { .. } => "tick",
            Self::AddPart { .. } => "add_part",
        }
    }

    /// Evidence records what happened on site, so it is accepted wherever the job has gone.
    pub fn is_evidence(&self) -> bool {
        matches!(
            self,
            Self::AddNote { .. }
                | Self::Edit(Edit::Note { .. })
                | Self::DeleteNote { .. }
                | Self::Tick { .. }
                | Self::AddPart { .. }
        )
    }
}
