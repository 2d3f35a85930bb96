//! The parts of a job.

use jobsheet_browser::time;
use jobsheet_client::{State, board::Slot};
use jobsheet_domain::{
    Event, Field, Flag, Job, Quantity, Schedule, Setback, Status, Step, UserId, Visit,
};

/// A job that the server has no record of has no title either.
pub fn title(title: &str) -> String {
    if title.is_empty() {
        "Unknown job"
    } else {
        title
    }
    .into()
}

pub fn field(field: Field) -> &'static str {
    match field {
        Field::Title => "Title",
        Field::Customer => "Customer",
        Field::Phone => "Phone",
        Field::Address => "Address",
        Field::AccessNotes => "Access notes",
        Field::Description => "Description",
        Field::Reference => "Reference",
    }
}

pub fn visit_status(status: Status) -> &'static str {
    match status {
        Status::Scheduled => "To do",
        Status::Travelling => "Travelling",
        Status::Working => "In progress",
        Status::Paused => "Paused",
        Status::Completed => "Completed",
        Status::Stopped(Setback::NoAccess) => "No access",
        Status::Stopped(Setback::PartsNeeded) => "Parts needed",
        Status::Stopped(Setback::Unsafe) => "Unsafe",
        Status::Stopped(Setback::ReturnVisit) => "Return visit",
    }
}

/// The label of a step's button.
pub fn step(step: Step) -> &'static str {
    match step {
        Step::StartTravel => "Start travel",
        Step::StartWork => "Start work",
        Step::Pause => "Pause",
        Step::Complete => "Complete job",
        Step::Stop(_) => "End visit",
        Step::Reopen => "Reopen job",
    }
}

/// The heading of a line of the timeline, for the events that it shows.
pub fn event(event: &Event) -> Option<String> {
    Some(match event {
        Event::Step { step, .. } => match step {
            Step::StartTravel => "Set off",
            Step::StartWork => "Started work",
            Step::Pause => "Paused work",
            Step::Complete => "Finished the job",
            Step::Stop(setback) => {
                let outcome = visit_status(Status::Stopped(*setback));
                return Some(format!("Ended the visit: {outcome}"));
            }
            Step::Reopen => "Reopened the job",
        }
        .into(),
        Event::Cancelled { .. } => "Cancelled the job".into(),
        Event::Note {
            is_internal: true, ..
        } => "Wrote a note, not for the report".into(),
        Event::Note { .. } => "Wrote a note".into(),
        Event::Part { part, quantity } if *quantity < Quantity::ZERO => {
            format!("Took back {} × {}", -*quantity, super::part(part))
        }
        Event::Part { part, quantity } => format!("Used {quantity} × {}", super::part(part)),
        Event::Signature(signature) => format!("Signed by {}", signature.name),
        Event::Time(_) | Event::Photo { .. } => return None,
    })
}

pub fn flag(flag: Flag) -> &'static str {
    match flag {
        Flag::Reassigned => "Arrived after the job was reassigned",
        Flag::Cancelled => "Arrived after the job was cancelled",
        Flag::Deleted => "Arrived after the job was deleted",
        Flag::UnknownJob => "Arrived when the office had no such job",
        Flag::UnknownChecklist => "Arrived when the job had no such checklist",
    }
}

pub fn person(user: Option<UserId>, state: &State) -> String {
    match user.map(|user| state.people().get(user)) {
        None => "no one".into(),
        Some(None) => "someone else".into(),
        Some(Some(person)) => person.name.clone(),
    }
}

/// Everyone who has yet to go, or else whoever went last.
pub fn assignees(job: &Job, state: &State) -> String {
    let current = job.current_visit();
    let visits = job.visits.iter();
    let visits = visits.filter(|visit| !visit.status.is_over() || Some(*visit) == current);
    Vec::from_iter(visits.map(|visit| assignee(visit, state))).join(", ")
}

pub fn assignee(visit: &Visit, state: &State) -> String {
    match visit.engineer {
        None => "Unassigned".into(),
        engineer => person(engineer, state),
    }
}

/// "Today 14:30", "Mon 4 Jan 09:00".
pub fn moment(time_ms: i64) -> String {
    let day = match time::today_ms().contains(&time_ms) {
        true => "Today".into(),
        false => time::day(time_ms),
    };
    format!("{day}, {}", time::clock(time_ms))
}

pub fn schedule(schedule: Option<Schedule>) -> String {
    let Some(Schedule { start_ms, minutes }) = schedule else {
        return "No date".into();
    };
    format!("{} ({})", moment(start_ms), duration(minutes))
}

/// "Demo Engineer · Today, 09:00 (1 h)".
pub fn slot(slot: Slot, state: &State) -> String {
    let when = schedule(slot.schedule);
    match slot.engineer {
        None => format!("Unassigned · {when}"),
        engineer => format!("{} · {when}", person(engineer, state)),
    }
}

pub fn day_of(engineer: UserId, state: &State) -> String {
    format!("{}’s day", person(Some(engineer), state))
}

pub fn duration(minutes: u32) -> String {
    match (minutes / 60, minutes % 60) {
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}
