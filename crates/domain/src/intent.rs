//! What people do to jobs and records.

use crate::{
    Activity, AssetId, ChecklistId, Completion, Details, Edit, EvidenceId, Form, Images, IntentId,
    Item, ItemRef, Part, Photo, Place, Properties, Quantity, RecordId, Schedule, Service,
    Signature, Span, Stamp, Step, UnitId, UserId, Value, VisitId,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Intent {
    pub id: IntentId,
    /// A record if the action [is for one](Action::is_for_record), or else a job. For
    /// [`Action::Create`], the intent's own id, or that of the rejected one that it redoes.
    pub unit: UnitId,
    /// When the user did it, by the device's clock. Shown, but never used for ordering.
    pub done_ms: i64,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// A return, or a second engineer.
    AddVisit {
        engineer: Option<UserId>,
        schedule: Option<Schedule>,
    },
    DropVisit {
        visit: VisitId,
    },
    AddNote {
        text: String,
    },
    /// Of a note, a block of time or a photo.
    Remove {
        evidence: EvidenceId,
    },
    AddChecklist {
        visit: VisitId,
        form: Box<Form>,
    },
    DropChecklist {
        checklist: ChecklistId,
    },
    /// `None` clears the item.
    Answer {
        at: ItemRef,
        value: Option<Value>,
    },
    AddPart {
        part: Part,
        quantity: Quantity,
    },
    /// Stops the user's timer on the job, and starts one for `activity` if there is one.
    Clock {
        activity: Option<Activity>,
    },
    AddTime {
        activity: Activity,
        span: Span,
    },
    AddPhoto(Box<Photo>),
    /// A device holds this back until the server has confirmed both uploads.
    PhotoStored(Images),
    Sign(Box<Signature>),
    /// The office has seen the flagged evidence that bears these stamps.
    AcceptEvidence {
        stamps: Vec<Stamp>,
    },
    /// The office has dealt with an engineer's rejected intent.
    Resolve {
        rejected: IntentId,
        /// `None` leaves the job as it is.
        completion: Option<Completion>,
    },
    CreateRecord {
        record: NewRecord,
        properties: Properties,
    },
    AddAsset {
        asset: AssetId,
        properties: Properties,
    },
    /// Of the record, or of one of a site's assets.
    Archive {
        asset: Option<AssetId>,
        is_archived: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NewJob {
    pub details: Details,
    pub place: Option<Place>,
    pub engineer: Option<UserId>,
    pub schedule: Option<Schedule>,
    pub checklist: Option<Form>,
    pub is_urgent: bool,
    /// See [`Job::extras`](crate::Job::extras).
    pub extras: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum NewRecord {
    Customer,
    Site { customer: Option<RecordId> },
    Template { items: Vec<Item> },
    Part,
    Service(Service),
}

impl Action {
    /// The version of this type's JSON form.
    pub const VERSION: u16 = 1;

    /// The action's name in the audit trail.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Create(_) => "create_job",
            Self::Edit(Edit::Detail { .. } | Edit::Place { .. } | Edit::Urgent { .. }) => {
                "edit_job"
            }
            Self::Edit(Edit::Assign { .. }) => "assign",
            Self::Edit(Edit::Reschedule { .. }) => "reschedule",
            Self::Edit(Edit::Note { .. }) => "edit_note",
            Self::Edit(Edit::Caption { .. }) => "edit_caption",
            Self::Edit(Edit::Time { .. }) => "correct_time",
            Self::Edit(
                Edit::Property { .. }
                | Edit::Customer { .. }
                | Edit::Items { .. }
                | Edit::Service { .. },
            ) => "edit_record",
            Self::Cancel { .. } => "cancel_job",
            Self::Delete => "delete_job",
            Self::Step { step, .. } => match step {
                Step::StartTravel => "start_travel",
                Step::StartWork => "start_work",
                Step::Pause => "pause",
                Step::Complete => "complete",
                Step::Stop(setback) => setback.as_str(),
                Step::Reopen => "reopen",
            },
            Self::AddVisit { .. } => "add_visit",
            Self::DropVisit { .. } => "drop_visit",
            Self::AddNote { .. } => "add_note",
            Self::Remove { .. } => "remove_evidence",
            Self::AddChecklist { .. } => "add_checklist",
            Self::DropChecklist { .. } => "drop_checklist",
            Self::Answer { .. } => "answer",
            Self::AddPart { .. } => "add_part",
            Self::Clock { .. } => "clock",
            Self::AddTime { .. } => "add_time",
            Self::AddPhoto(_) => "add_photo",
            Self::PhotoStored(_) => "photo_stored",
            Self::Sign(_) => "sign",
            Self::AcceptEvidence { .. } => "accept_evidence",
            Self::Resolve { .. } => "resolve",
            Self::CreateRecord { .. } => "create_record",
            Self::AddAsset { .. } => "add_asset",
            Self::Archive { .. } => "archive",
        }
    }

    /// Evidence records what happened on site, so it is accepted wherever the job has gone.
    pub fn is_evidence(&self) -> bool {
        matches!(
            self,
            Self::AddNote { .. }
                | Self::Edit(Edit::Note { .. } | Edit::Caption { .. } | Edit::Time { .. })
                | Self::Remove { .. }
                | Self::AddChecklist { .. }
                | Self::Answer { .. }
                | Self::AddPart { .. }
                | Self::Clock { .. }
                | Self::AddTime { .. }
                | Self::AddPhoto(_)
                | Self::PhotoStored(_)
                | Self::Sign(_)
        )
    }

    pub fn is_for_record(&self) -> bool {
        matches!(
            self,
            Self::CreateRecord { .. }
                | Self::Edit(
                    Edit::Property { .. }
                        | Edit::Customer { .. }
                        | Edit::Items { .. }
                        | Edit::Service { .. }
                )
                | Self::AddAsset { .. }
                | Self::Archive { .. }
        )
    }

    /// The site that the action puts its job at.
    pub fn site(&self) -> Option<RecordId> {
        let place = match self {
            Self::Create(new) => new.place,
            Self::Edit(Edit::Place { swap }) => swap.to,
            _ => None,
        };
        place.map(|place| place.site)
    }

    /// The id of the visit, checklist or evidence that it refers to. When an intent is redone
    /// under a new id, so must the references to what it created be.
    pub fn reference_mut(&mut self) -> Option<&mut Uuid> {
        Some(match self {
            Self::Step { visit, .. }
            | Self::DropVisit { visit }
            | Self::AddChecklist { visit, .. }
            | Self::Edit(Edit::Assign { visit, .. } | Edit::Reschedule { visit, .. }) => {
                &mut visit.0
            }
            Self::Remove { evidence }
            | Self::Edit(
                Edit::Note { note: evidence, .. }
                | Edit::Caption {
                    photo: evidence, ..
                }
                | Edit::Time {
                    block: evidence, ..
                },
            ) => &mut evidence.0,
            Self::DropChecklist { checklist } => &mut checklist.0,
            Self::Answer { at, .. } => &mut at.checklist.0,
            Self::AddPhoto(photo) => &mut photo.item.as_mut()?.checklist.0,
            _ => return None,
        })
    }
}
