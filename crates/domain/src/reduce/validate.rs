//! The checks that need no job: limits on what an intent carries.

use crate::{
    Action, Edit, Field, Intent, NewJob, People, Rejection, Schedule, Subject, UserId, limits,
};

type Checked = Result<(), Rejection>;

pub(super) fn intent(intent: &Intent, people: &People) -> Checked {
    in_range(
        Subject::DeviceClock,
        limits::DONE_MS.contains(&intent.done_ms),
    )?;
    match &intent.action {
        Action::Create(new) => new_job(new, people),
        Action::Edit(Edit::Detail { field, swap }) => detail(*field, &swap.to),
        Action::Edit(Edit::Assign { swap, .. }) => engineer(swap.to, people),
        Action::Edit(Edit::Reschedule { swap, .. }) => schedule(swap.to),
        Action::Edit(Edit::Note { swap, .. }) => {
            required(Subject::Note, &swap.to, limits::PROSE_CHARS)
        }
        Action::AddNote { text } => required(Subject::Note, text, limits::PROSE_CHARS),
        Action::Cancel { reason } => optional(Subject::CancelReason, reason, limits::LINE_CHARS),
        Action::AddPart { name, quantity } => {
            required(Subject::PartName, name, limits::LINE_CHARS)?;
            in_range(Subject::Quantity, quantity.is_in_range())
        }
        Action::Delete | Action::Step { .. } | Action::DeleteNote { .. } | Action::Tick { .. } => {
            Ok(())
        }
    }
}

fn new_job(new: &NewJob, people: &People) -> Checked {
    for field in Field::ALL {
        detail(field, new.details.get(field))?;
    }
    if new.checklist.len() > limits::CHECKLIST_ITEMS {
        return Err(Rejection::TooMany {
            subject: Subject::ChecklistItem,
            max: limits::CHECKLIST_ITEMS,
        });
    }
    for item in &new.checklist {
        required(Subject::ChecklistItem, item, limits::LINE_CHARS)?;
    }
    engineer(new.engineer, people)?;
    schedule(new.schedule)
}

fn detail(field: Field, text: &str) -> Checked {
    let check = if field == Field::Title {
        required
    } else {
        optional
    };
    check(Subject::Detail(field), text, field.max_chars())
}

fn engineer(engineer: Option<UserId>, people: &People) -> Checked {
    match engineer {
        Some(id) if people.get(id).is_none() => Err(Rejection::UnknownEngineer),
        _ => Ok(()),
    }
}

fn schedule(schedule: Option<Schedule>) -> Checked {
    let Some(Schedule { start_ms, minutes }) = schedule else {
        return Ok(());
    };
    in_range(Subject::Start, limits::VISIT_START_MS.contains(&start_ms))?;
    in_range(Subject::Duration, limits::VISIT_MINUTES.contains(&minutes))
}

fn in_range(subject: Subject, holds: bool) -> Checked {
    holds.then_some(()).ok_or(Rejection::OutOfRange { subject })
}

fn required(subject: Subject, text: &str, max_chars: usize) -> Checked {
    if text.trim().is_empty() {
        return Err(Rejection::Required { subject });
    }
    optional(subject, text, max_chars)
}

fn optional(subject: Subject, text: &str, max_chars: usize) -> Checked {
    if text.len() > max_chars && text.chars().nth(max_chars).is_some() {
        return Err(Rejection::TooLong { subject, max_chars });
    }
    Ok(())
}
