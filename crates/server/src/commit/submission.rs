//! What the commit path is given, and how it recognises a repeat.

use jobsheet_domain::{Action, DeviceId, IntentId, NewJob, Rejection, UnitId, UserId};
use jobsheet_protocol::{Counter, Envelope, Outcome, Unopened, Withdrawal};

#[derive(Clone, Copy, Debug)]
pub struct Author {
    pub user: UserId,
    pub device: DeviceId,
}

#[derive(Clone, Debug)]
pub enum Submission {
    Intent(Envelope),
    Withdrawal(Withdrawal),
    /// What retention has left of one of those, in an [`Entry`]. A withdrawal has no `done_ms`.
    Tombstone {
        id: IntentId,
        unit: UnitId,
        done_ms: Option<i64>,
    },
}

impl Submission {
    pub fn id(&self) -> IntentId {
        match self {
            Self::Intent(Envelope { id, .. }) | Self::Withdrawal(Withdrawal { id, .. }) => *id,
            Self::Tombstone { id, .. } => *id,
        }
    }

    pub fn unit(&self) -> UnitId {
        match self {
            Self::Intent(Envelope { unit, .. }) | Self::Withdrawal(Withdrawal { unit, .. }) => {
                *unit
            }
            Self::Tombstone { unit, .. } => *unit,
        }
    }

    pub fn counter(&self) -> Counter {
        match self {
            Self::Intent(envelope) => envelope.counter,
            Self::Withdrawal(withdrawal) => withdrawal.counter,
            Self::Tombstone { .. } => 0,
        }
    }

    pub fn envelope(&self) -> Option<&Envelope> {
        match self {
            Self::Intent(envelope) => Some(envelope),
            Self::Withdrawal(_) | Self::Tombstone { .. } => None,
        }
    }

    pub fn new_job(&self) -> Option<Box<NewJob>> {
        match self.envelope()?.open().ok()?.action {
            Action::Create(new) => Some(new),
            _ => None,
        }
    }

    pub fn is_too_new(&self) -> bool {
        self.envelope()
            .is_some_and(|envelope| envelope.open() == Err(Unopened::TooNew))
    }

    /// The device and counter are left out: they say how an intent travelled, not what it means.
    fn is_repeat_of(&self, first: &Self) -> bool {
        // The millisecond tells a second import of a row from a repeat of the first.
        if let (Some(again), Self::Tombstone { done_ms, .. }) = (self.envelope(), first)
            && done_ms.is_some_and(|done_ms| done_ms != again.done_ms)
        {
            return false;
        }
        let (Some(again), Some(first)) = (self.envelope(), first.envelope()) else {
            return self.unit() == first.unit();
        };
        let is_same_text =
            again.version == first.version && again.action.get() == first.action.get();
        (again.unit, again.done_ms) == (first.unit, first.done_ms)
            && (is_same_text || again.open().is_ok_and(|intent| first.open() == Ok(intent)))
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
