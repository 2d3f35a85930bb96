//! A good row, and the intents that make its job.

use crate::{identity, text};
use jobsheet_domain::{Action, Intent, IntentId, JobId, NewJob, Step, UserId};
use serde::{Deserialize, Serialize};

/// The names under which a job keeps what could not be tied to a record or an account.
pub(crate) const KEPT_ASSET: &str = "Imported asset";
pub(crate) const KEPT_ENGINEER: &str = "Imported engineer";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub line: u64,
    /// Of its cells, for bounding a batch.
    pub size_bytes: usize,
    pub id: JobId,
    pub job: NewJob,
    /// Until [`Sites::place`](crate::Sites::place) takes it.
    pub(crate) asset: Option<String>,
    /// Each gets a visit of their own, at the same time as the first engineer's.
    pub(crate) colleagues: Vec<UserId>,
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Standing {
    Open,
    Completed,
    Cancelled,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Completed => "completed",
            Self::Cancelled => "cancelled",
        }
    }
}

/// Whether only its reference ties `new` to the job of this id, if that job has `title`.
pub fn may_be_other_than(id: JobId, new: &NewJob, title: &str) -> bool {
    text::fold(&new.details.title) != text::fold(title)
        && id.0 == identity::of_reference(&new.details.reference)
}

impl Row {
    /// Whether it names an engineer who has no account, and is left unassigned.
    pub fn lacks_account(&self) -> bool {
        let mut names = self.job.extras.iter().map(|(name, _)| name);
        names.any(|name| name == KEPT_ENGINEER)
    }

    pub fn may_be_other_than(&self, title: &str) -> bool {
        may_be_other_than(self.id, &self.job, title)
    }

    /// The first creates the job, and so has its id.
    pub fn intents(&self, now_ms: i64) -> Vec<Intent> {
        let schedule = self.job.schedule;
        let mut actions = vec![Action::Create(Box::new(self.job.clone()))];
        actions.extend(self.colleagues.iter().map(|&colleague| Action::AddVisit {
            engineer: Some(colleague),
            schedule,
        }));
        let id = |n| IntentId(self.id.0).offshoot(n);
        let complete = |n| Action::Step {
            visit: id(n).into(),
            step: Step::Complete,
        };
        match self.standing {
            Standing::Open => {}
            Standing::Completed => actions.extend((0..).take(actions.len()).map(complete)),
            Standing::Cancelled => actions.push(Action::Cancel {
                reason: String::new(),
            }),
        }
        // A site's history dates a visit by its completion, which was not today.
        let end_ms = schedule.map(|it| it.start_ms + i64::from(it.minutes) * 60_000);
        let ended_ms = end_ms.map_or(now_ms, |end_ms| end_ms.min(now_ms));
        let intents = (0..).zip(actions).map(|(n, action)| Intent {
            id: id(n),
            unit: self.id.into(),
            done_ms: match action {
                Action::Step { .. } => ended_ms,
                _ => now_ms,
            },
            action,
        });
        intents.collect()
    }
}
