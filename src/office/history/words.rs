//! The audit trail in plain words, for a reader who is not the author.

use super::Entry;
use crate::words;
use jobsheet_browser::time;
use jobsheet_client::State;
use jobsheet_domain::{Field, Intent, Job, Rejection};

pub fn what(intent: Option<&Intent>, state: &State) -> String {
    match intent {
        Some(intent) => words::capitalised(&words::deed(intent, state)),
        None => "A change that was withdrawn or unreadable".into(),
    }
}

pub fn who_and_when(entry: &Entry, state: &State) -> String {
    let who = match (entry.user.0.is_nil(), entry.device.0.is_nil()) {
        (true, true) => "An import".into(),
        (true, false) => "A recurring service".into(),
        (false, _) => words::person(Some(entry.user), state),
    };
    let done = entry.done_ms.map(words::moment);
    let done = done
        .map(|done| format!(" · Done: {done}"))
        .unwrap_or_default();
    format!("{who}{done} · Synced: {}", words::moment(entry.synced_ms))
}

pub fn rejected(rejection: &Rejection, state: &State) -> String {
    let reason = match rejection {
        Rejection::Reassigned { to: None } => "it was taken off their list".into(),
        Rejection::NotYours => "the job had not been assigned to them".into(),
        Rejection::NotAllowed => "their role did not allow that".into(),
        Rejection::Withdrawn => "they stopped sending it".into(),
        Rejection::WrongStatus { status } => {
            format!("the job’s status was “{}”", words::visit_status(*status))
        }
        _ => words::reason(rejection, state),
    };
    format!("Rejected: {reason}.")
}

/// "4 Jan 2027 · Demo Engineer · PO-1042 · Fable Court · 1 Specimen Square".
pub fn summary(job: &Job, state: &State) -> String {
    let (date, engineers) = (time::date(job.listed_ms()), words::assignees(job, state));
    let details = [Field::Reference, Field::Customer, Field::Address].map(|it| job.details.get(it));
    let parts = [date.as_str(), &engineers].into_iter().chain(details);
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" · ")
}
