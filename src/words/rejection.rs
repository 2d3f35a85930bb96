//! Why something was not accepted.

use super::{
    field,
    intent::{edited, values},
    job::visit_status,
    person, quoted, storage,
};
use jobsheet_client::{ActError, State};
use jobsheet_domain::{QuantityError, Rejection, Subject, limits};

/// For the user who has just pressed a button.
pub fn not_accepted(error: &ActError, state: &State) -> String {
    match error {
        ActError::Refused(rejection) => format!("Not saved: {}.", reason(rejection, state)),
        ActError::NotStored(error) => format!("Not saved. {}", storage(error)),
    }
}

/// A clause, to follow a colon.
pub(super) fn reason(rejection: &Rejection, state: &State) -> String {
    match rejection {
        Rejection::Reassigned { to: None } => "it was taken off your list".into(),
        Rejection::Reassigned { to } => format!("it was reassigned to {}", person(*to, state)),
        Rejection::Cancelled { because } if because.is_empty() => "it was cancelled".into(),
        Rejection::Cancelled { because } => format!("it was cancelled ({})", quoted(because)),
        Rejection::Deleted => "it was deleted".into(),
        Rejection::UnknownJob => "the office has no record of the job".into(),
        Rejection::Gone => "what it refers to is no longer on the job".into(),
        Rejection::NotYours => "the job has not been assigned to you".into(),
        Rejection::NotAllowed => "your role does not allow that".into(),
        Rejection::WrongStatus { status } => {
            format!("the job’s status is now “{}”", visit_status(*status))
        }
        Rejection::Clash { retry } => {
            let (theirs, _) = values(retry, state);
            format!("meanwhile the {} was changed to {theirs}", edited(retry))
        }
        Rejection::WorkedOn => "someone else has worked on it, so it can only be cancelled".into(),
        Rejection::UnknownEngineer => "the engineer has no account".into(),
        Rejection::Required { subject } => format!("{} cannot be empty", name(*subject)),
        Rejection::TooLong { subject, max_chars } => {
            format!(
                "{} is over the limit of {max_chars} characters",
                name(*subject)
            )
        }
        Rejection::TooMany {
            subject: Subject::Timeline,
            max,
        } => {
            format!("the job has reached its limit of {max} entries")
        }
        Rejection::TooMany { max, .. } => format!("a checklist can have at most {max} items"),
        Rejection::OutOfRange { subject } => format!("{} {}", name(*subject), range(*subject)),
        Rejection::BelowZero => "that takes back more than was used".into(),
        Rejection::IdReused => "the office already has a different change with its id".into(),
        Rejection::Malformed => "the server could not read it".into(),
        Rejection::Withdrawn => "you stopped sending it".into(),
        Rejection::Unknown => "this version of the app is too old to show the reason".into(),
    }
}

fn name(subject: Subject) -> String {
    match subject {
        Subject::Detail(detail) => return format!("the {} field", field(detail).to_lowercase()),
        Subject::Note => "a note",
        Subject::PartName => "the part’s name",
        Subject::Quantity => "the quantity",
        Subject::ChecklistItem => "a checklist item",
        Subject::CancelReason => "the reason",
        Subject::Start => "the start",
        Subject::Duration => "the duration",
        Subject::Timeline => "the timeline",
        Subject::DeviceClock => "this device’s clock",
    }
    .into()
}

fn range(subject: Subject) -> String {
    match subject {
        Subject::Quantity => format!("cannot be zero or over {}", limits::PART_UNITS),
        Subject::Start => "must be a date and time in the years 2000 to 2199".into(),
        Subject::Duration => {
            let (least, most) = limits::VISIT_MINUTES.into_inner();
            format!("must be a whole number of minutes from {least} to {most}")
        }
        _ => "is out of range".into(),
    }
}

pub fn quantity(error: QuantityError, typed: &str) -> String {
    match error {
        QuantityError::NotANumber => "Type the quantity as a number, such as 2 or 1.5.".into(),
        QuantityError::TooPrecise => "A quantity can have at most three decimal places.".into(),
        QuantityError::Ambiguous => {
            let (typed, digits) = (typed.trim(), typed.trim().replace(['.', ','], ""));
            format!("“{typed}” can be read two ways. Type {digits}, or {typed}0 for a decimal.")
        }
    }
}
