//! Why an intent was not applied. Stored on both sides, and put into words by the app.

use crate::{Edit, Field, Property, Status, UserId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    /// The visit now belongs to someone else, or to no one.
    Reassigned {
        to: Option<UserId>,
    },
    Cancelled {
        because: String,
    },
    Deleted,
    UnknownJob,
    UnknownRecord,
    /// The visit, evidence, checklist item or asset is not there.
    Gone,
    /// The job or site was never this engineer's.
    NotYours,
    /// The user's role does not allow it, or the evidence is someone else's.
    NotAllowed,
    WrongStatus {
        status: Status,
    },
    /// Someone else changed the same value. `retry` swaps their value for the user's.
    Clash {
        retry: Box<Edit>,
    },
    /// A job that others have worked on can be cancelled, but not deleted.
    WorkedOn,
    /// A visit or checklist that has been begun stays, and so does a job's only visit.
    InUse,
    /// The labels of the first required items that have no answer.
    Incomplete {
        items: Vec<String>,
    },
    /// The engineer has no account, or it is disabled.
    UnknownEngineer,
    Required {
        subject: Subject,
    },
    TooLong {
        subject: Subject,
        max_chars: usize,
    },
    TooMany {
        subject: Subject,
        max: usize,
    },
    OutOfRange {
        subject: Subject,
    },
    /// More of a part was taken back than had been used.
    BelowZero,
    /// The id already belongs to an intent with other content.
    IdReused,
    /// An imported row's id is spent on an earlier import that was rejected, so it has no job.
    RejectedBefore,
    /// An imported row's reference belongs to a job that was imported with this other title.
    ReferenceTaken {
        title: String,
    },
    /// The intent does not decode as the version that it claims.
    Malformed,
    /// The user withdrew it, and the server has recorded that it will never apply.
    Withdrawn,
    /// A reason that only a newer server knows.
    #[serde(other)]
    Unknown,
}

/// The input that broke a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Detail(Field),
    /// The columns kept from an imported file.
    Extras,
    Note,
    PartName,
    Quantity,
    PartCode,
    ChecklistItem,
    ChecklistName,
    /// All of one checklist's text together.
    ChecklistText,
    Checklists,
    Choice,
    Unit,
    Range,
    Answer,
    Visits,
    TimeBlock,
    Caption,
    Signature,
    SignerName,
    Property(Property),
    Assets,
    CancelReason,
    Start,
    Duration,
    Timeline,
    DeviceClock,
    Site,
    Interval,
    LeadDays,
}
