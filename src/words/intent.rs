//! Intents in plain words.

use super::{field, person, quoted, rejection::reason, schedule};
use jobsheet_client::{Refusal, State};
use jobsheet_domain::{Action, Edit, Field, Intent, Quantity, Rejection, Step};

/// What an intent does, to follow "Could not".
pub fn deed(intent: &Intent, state: &State) -> String {
    match &intent.action {
        Action::Create(_) => "create the job".into(),
        Action::Edit(edit) => {
            format!("change the {} to {}", edited(edit), values(edit, state).1)
        }
        Action::Cancel { .. } => "cancel the job".into(),
        Action::Delete => "delete the job".into(),
        Action::Step { step, .. } => match step {
            Step::StartTravel => "start travel",
            Step::StartWork => "start work",
            Step::Pause => "pause the job",
            Step::Complete => "complete the job",
            Step::Reopen => "reopen the job",
        }
        .into(),
        Action::AddNote { text } => format!("add the note {}", quoted(text)),
        Action::DeleteNote { .. } => "delete a note".into(),
        Action::Tick { visit, item, done } => {
            let text = state.job(intent.job).and_then(|row| {
                let visit = row.job.visits.iter().find(|v| v.id == *visit)?;
                visit.checklist.get(usize::from(*item))
            });
            let item = text.map_or(format!("checklist item {}", item + 1), |text| quoted(text));
            format!("{} {item}", if *done { "tick" } else { "untick" })
        }
        Action::AddPart { name, quantity } if *quantity < Quantity::ZERO => {
            format!("take back {} × {name}", -*quantity)
        }
        Action::AddPart { name, quantity } => format!("add {quantity} × {name}"),
    }
}

/// The action and the reason, as one sentence.
pub fn refusal(refusal: &Refusal, state: &State) -> String {
    let (intent, rejection) = (&refusal.intent, &refusal.rejection);
    let is_completion = matches!(
        intent.action,
        Action::Step {
            step: Step::Complete,
            ..
        }
    );
    let outcome = match rejection {
        Rejection::Reassigned { .. } if is_completion => ", so it stayed open",
        _ => "",
    };
    format!(
        "Could not {}: {}{outcome}.",
        deed(intent, state),
        reason(rejection, state)
    )
}

/// Everything that the user typed for an intent, in full.
pub fn own_words(intent: &Intent) -> Option<String> {
    let text = match &intent.action {
        Action::Create(job) => {
            let details = Field::ALL.map(|field| job.details.get(field));
            let lines = details
                .into_iter()
                .chain(job.checklist.iter().map(String::as_str));
            Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
        }
        Action::Edit(Edit::Detail { swap, .. } | Edit::Note { swap, .. }) => swap.to.clone(),
        Action::Cancel { reason: text } | Action::AddNote { text } => text.clone(),
        _ => return None,
    };
    (!text.is_empty()).then_some(text)
}

pub(super) fn edited(edit: &Edit) -> String {
    match edit {
        Edit::Detail { field: name, .. } => field(*name).to_lowercase(),
        Edit::Assign { .. } => "engineer".into(),
        Edit::Reschedule { .. } => "time".into(),
        Edit::Note { .. } => "note".into(),
    }
}

/// An edit's old value and its new one.
pub(super) fn values(edit: &Edit, state: &State) -> (String, String) {
    match edit {
        Edit::Detail { swap, .. } | Edit::Note { swap, .. } => {
            (quoted(&swap.from), quoted(&swap.to))
        }
        Edit::Assign { swap, .. } => (person(swap.from, state), person(swap.to, state)),
        Edit::Reschedule { swap, .. } => (schedule(swap.from), schedule(swap.to)),
    }
}
