//! Shorthand for actions and outcomes.

use super::START_MS;
use jobsheet_domain::{
    Action, Edit, JobId, NewJob, Part, Quantity, Rejection, Schedule, Step, Swap, UserId,
};
use jobsheet_protocol::{Outcome, SyncReply};

pub const APPLIED: Outcome = Outcome::Applied;

pub fn rejected(rejection: Rejection) -> Outcome {
    Outcome::Rejected(rejection)
}

pub fn outcomes(reply: &SyncReply) -> Vec<Outcome> {
    reply.receipts.iter().map(|r| r.outcome.clone()).collect()
}

pub fn new_job(engineer: Option<UserId>) -> NewJob {
    let mut new = NewJob {
        engineer,
        schedule: Some(Schedule {
            start_ms: START_MS,
            minutes: 60,
        }),
        ..NewJob::default()
    };
    new.details.title = "Boiler service".into();
    new
}

pub fn note(text: &str) -> Action {
    Action::AddNote { text: text.into() }
}

/// Additive, so that applying it twice shows.
pub fn one_valve() -> Action {
    Action::AddPart {
        part: Part::named("Valve"),
        quantity: Quantity::units(1),
    }
}

pub fn complete(job: JobId) -> Action {
    Action::Step {
        visit: job.first_visit(),
        step: Step::Complete,
    }
}

pub fn assign(job: JobId, from: Option<UserId>, to: Option<UserId>) -> Action {
    Action::Edit(Edit::Assign {
        visit: job.first_visit(),
        swap: Swap { from, to },
    })
}
