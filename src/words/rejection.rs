//! Why something was not accepted.

use super::{
    field,
    intent::{edited, values},
    job::visit_status,
    person, quoted, record, storage,
};
use jobsheet_client::{ActError, State};
use jobsheet_domain::{Property, QuantityError, Rejection, Subject, limits};

/// For the user who has just pressed a button.
pub fn not_accepted(error: &ActError, state: &State) -> String {
    match error {
        ActError::Refused(rejection) => format!("Not saved: {}.", reason(rejection, state)),
        ActError::NotStored(error) => format!("Not saved. {}", storage(error)),
    }
}

/// A clause, to follow a colon.
pub fn reason(rejection: &Rejection, state: &State) -> String {
    match rejection {
        Rejection::Reassigned { to: None } => "it was taken off your list".into(),
        Rejection::Reassigned { to } => format!("it was reassigned to {}", person(*to, state)),
        Rejection::Cancelled { because } if because.is_empty() => "it was cancelled".into(),
        Rejection::Cancelled { because } => format!("it was cancelled ({})", quoted(because)),
        Rejection::Deleted => "it was deleted".into(),
        Rejection::UnknownJob => "the office has no record of the job".into(),
        Rejection::UnknownRecord => "the office has no such record".into(),
        Rejection::Gone => "what it refers to is no longer there".into(),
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
        Rejection::InUse => "work on it has begun".into(),
        Rejection::Incomplete { items } => {
            let labels = Vec::from_iter(items.iter().map(|label| quoted(label))).join(", ");
            let verb = if items.len() == 1 { "needs" } else { "need" };
            format!("{labels} {verb} an answer before the job can be completed")
        }
        Rejection::UnknownEngineer => "the engineer has no active account".into(),
        Rejection::Required { subject } => format!("{} cannot be empty", name(*subject)),
        Rejection::TooLong { subject, max_chars } => {
            format!(
                "{} is over the limit of {max_chars} characters",
                name(*subject)
            )
        }
        Rejection::TooMany { subject, max } => {
            let (whole, parts) = whole_and_parts(*subject);
            format!("{whole} can have at most {max} {parts}")
        }
        Rejection::OutOfRange { subject } => format!("{} {}", name(*subject), range(*subject)),
        Rejection::BelowZero => "that takes back more than was used".into(),
        Rejection::IdReused => "the office already has a different change with its id".into(),
        Rejection::RejectedBefore => "an earlier import of it was not accepted".into(),
        Rejection::ReferenceTaken { title } => {
            format!("its reference was imported as {}", quoted(title))
        }
        Rejection::Malformed => "the server could not read it".into(),
        Rejection::Withdrawn => "you stopped sending it".into(),
        Rejection::Unknown => "this version of the app is too old to show the reason".into(),
    }
}

fn name(subject: Subject) -> String {
    match subject {
        Subject::Detail(detail) => return format!("the {} field", field(detail).to_lowercase()),
        Subject::Property(it) => {
            return format!("the {} field", record::property(it).to_lowercase());
        }
        Subject::Extras => "the text of the other columns",
        Subject::Note => "a note",
        Subject::PartName => "the part’s name",
        Subject::Quantity => "the quantity",
        Subject::ChecklistItem => "a checklist item",
        Subject::PartCode => "the part’s code",
        Subject::ChecklistName => "the checklist’s name",
        Subject::ChecklistText => "the checklist’s text",
        Subject::Checklists => "the list of checklists",
        Subject::Choice => "a choice",
        Subject::Unit => "a unit",
        Subject::Range => "a range",
        Subject::Answer => "the answer",
        Subject::Visits => "the list of visits",
        Subject::TimeBlock => "the time",
        Subject::Caption => "the caption",
        Subject::Signature => "the signature",
        Subject::SignerName => "the signer’s name",
        Subject::Assets => "the list of assets",
        Subject::CancelReason => "the reason",
        Subject::Start => "the start",
        Subject::Duration => "the duration",
        Subject::Timeline => "the timeline",
        Subject::Site => "the site",
        Subject::Interval => "the number of weeks or months",
        Subject::LeadDays => "the number of days ahead",
        Subject::DeviceClock => "this device’s clock",
    }
    .into()
}

fn whole_and_parts(subject: Subject) -> (&'static str, &'static str) {
    match subject {
        Subject::ChecklistItem => ("a checklist", "items"),
        Subject::Choice => ("an item", "choices"),
        Subject::Checklists => ("a job", "checklists"),
        Subject::Extras => ("a job", "other columns"),
        Subject::Visits => ("a job", "visits"),
        Subject::Signature => ("a signature", "points"),
        Subject::Assets => ("a site", "assets"),
        _ => ("a job", "entries"),
    }
}

fn range(subject: Subject) -> String {
    match subject {
        Subject::Quantity => format!("cannot be zero or over {}", limits::PART_UNITS),
        Subject::Start => "must be a date and time in the years 2000 to 2199".into(),
        Subject::Duration => {
            let (least, most) = limits::VISIT_MINUTES.into_inner();
            format!("must be a whole number of minutes from {least} to {most}")
        }
        Subject::TimeBlock => {
            let days = limits::BLOCK_MS / (24 * 60 * 60 * 1_000);
            format!("needs a start and a later end, at most {days} days apart")
        }
        Subject::Interval => {
            let (least, most) = limits::SERVICE_INTERVAL.into_inner();
            format!("must be from {least} to {most}")
        }
        Subject::LeadDays => format!("must be from 0 to {}", limits::SERVICE_LEAD_DAYS),
        Subject::Range => "cannot end below its start, or go past a billion".into(),
        Subject::Property(Property::Logo) => "is not an image".into(),
        Subject::Property(Property::TimeZone) => "must be a name such as Europe/London".into(),
        _ => "is out of range".into(),
    }
}

pub fn quantity(error: QuantityError, typed: &str) -> String {
    let typed = quoted(typed.trim());
    match error {
        QuantityError::NotANumber => format!("{typed} is not a number, such as 2 or 1.5."),
        QuantityError::TooPrecise => "A number can have at most six decimal places.".into(),
        QuantityError::Ambiguous { decimal, whole } => {
            let decimal = decimal.to_input();
            format!("{typed} can be read two ways: as {decimal} or as {whole}.")
        }
    }
}
