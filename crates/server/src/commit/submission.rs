//! What the commit path is given, and how it recognises a repeat.

use jobsheet_domain::{Action, DeviceId, Intent, IntentId, NewJob, Rejection, UnitId, UserId};
use jobsheet_protocol::{Counter, Envelope, Outcome, Unopened, Withdrawal};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug)]
pub struct Author {
    pub user: UserId,
    pub device: DeviceId,
}

#[derive(Clone, Debug)]
pub enum Submission {
    Intent(Arc<Sent>),
    Withdrawal(Withdrawal),
    /// What retention has left of one of those, in an [`Entry`]. A withdrawal has no `done_ms`.
    Tombstone {
        id: IntentId,
        unit: UnitId,
        done_ms: Option<i64>,
    },
}

/// An envelope that is opened at most once, however many look inside.
#[derive(Debug)]
pub struct Sent {
    envelope: Envelope,
    opened: OnceLock<Result<Intent, Unopened>>,
}

impl From<Envelope> for Submission {
    fn from(envelope: Envelope) -> Self {
        let opened = OnceLock::new();
        Self::Intent(Sent { envelope, opened }.into())
    }
}

impl Submission {
    pub fn id(&self) -> IntentId {
        match self {
            Self::Intent(sent) => sent.envelope.id,
            Self::Withdrawal(Withdrawal { id, .. }) | Self::Tombstone { id, .. } => *id,
        }
    }

    pub fn unit(&self) -> UnitId {
        match self {
            Self::Intent(sent) => sent.envelope.unit,
            Self::Withdrawal(Withdrawal { unit, .. }) | Self::Tombstone { unit, .. } => *unit,
        }
    }

    pub fn counter(&self) -> Counter {
        match self {
            Self::Intent(sent) => sent.envelope.counter,
            Self::Withdrawal(withdrawal) => withdrawal.counter,
            Self::Tombstone { .. } => 0,
        }
    }

    pub fn envelope(&self) -> Option<&Envelope> {
        match self {
            Self::Intent(sent) => Some(&sent.envelope),
            Self::Withdrawal(_) | Self::Tombstone { .. } => None,
        }
    }

    /// `None` if it has no envelope.
    pub fn open(&self) -> Option<Result<&Intent, Unopened>> {
        let Self::Intent(sent) = self else {
            return None;
        };
        let opened = sent.opened.get_or_init(|| sent.envelope.open());
        Some(opened.as_ref().map_err(|why| *why))
    }

    pub fn intent(&self) -> Option<&Intent> {
        self.open()?.ok()
    }

    pub fn new_job(&self) -> Option<Box<NewJob>> {
        match &self.intent()?.action {
            Action::Create(new) => Some(new.clone()),
            _ => None,
        }
    }

    pub fn is_too_new(&self) -> bool {
        self.open() == Some(Err(Unopened::TooNew))
    }

    /// The device and counter are left out: they say how an intent travelled, not what it means.
    fn is_repeat_of(&self, first: &Self) -> bool {
        // The millisecond tells a second import of a row from a repeat of the first.
        if let (Some(again), Self::Tombstone { done_ms, .. }) = (self.envelope(), first)
            && done_ms.is_some_and(|done_ms| done_ms != again.done_ms)
        {
            return false;
        }
        let (Some(again), Some(stored)) = (self.envelope(), first.envelope()) else {
            return self.unit() == first.unit();
        };
        let is_same_text =
            again.version == stored.version && again.action.get() == stored.action.get();
        (again.unit, again.done_ms) == (stored.unit, stored.done_ms)
            && (is_same_text || self.intent().is_some_and(|it| first.intent() == Some(it)))
    }
}

/// A submission that has been decided.
#[derive(Clone, Debug)]
pub struct Entry {
    pub user: UserId,
    pub submission: Submission,
    pub outcome: Outcome,
}

impl Entry {
    /// The outcome for another submission under this entry's id, or `None` if it is too new to
    /// compare.
    pub fn answer(&self, user: UserId, again: &Submission) -> Option<Outcome> {
        if user == self.user && again.is_repeat_of(&self.submission) {
            Some(self.outcome.clone())
        } else if again.is_too_new() {
            None
        } else {
            Some(Outcome::Rejected(Rejection::IdReused))
        }
    }
}
