//! Why an intent was not applied. Stored on both sides, and put into words by the app.

use crate::{Edit, Field, Status, UserId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The visit, note or checklist item is not on the job.
    Gone,
    /// The job was never this engineer's.
    NotYours,
    /// The user's role does not allow it, or the note is someone else's.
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
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Detail(Field),
    Note,
    PartName,
    Quantity,
    ChecklistItem,
    CancelReason,
    Start,
    Duration,
    Timeline,
    DeviceClock,
}
