//! Time spent travelling and working.
//!
//! Time is evidence of its own, and not worked out from status changes, so that it reaches the
//! office even when those are rejected. Every figure is a difference of instants, which midnight
//! and clock changes do not disturb.

use crate::{Action, Event, Happening, Job, Step, UserId, VisitId};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Block {
    pub activity: Activity,
    pub span: Span,
    /// Whether someone typed the block, or corrected it other than while it ran.
    pub is_typed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Travel,
    Work,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span {
    pub start_ms: i64,
    /// `None` while the timer runs.
    pub end_ms: Option<i64>,
}

impl Span {
    pub fn length_ms(self, now_ms: i64) -> i64 {
        self.length_within_ms(&(i64::MIN..i64::MAX), now_ms)
    }

    /// How much of it falls in `period_ms`, such as one local day.
    pub fn length_within_ms(self, period_ms: &Range<i64>, now_ms: i64) -> i64 {
        let end_ms = self.end_ms.unwrap_or(now_ms).min(period_ms.end);
        let start_ms = self.start_ms.max(period_ms.start);
        end_ms.saturating_sub(start_ms).max(0)
    }
}

impl Job {
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (&Happening, Block)> {
        self.events(|event| match event {
            Event::Time(block) => Some(*block),
            _ => None,
        })
    }

    /// The timer that `user` has running on this job. There is never a second.
    pub fn running(&self, user: UserId) -> Option<(&Happening, Block)> {
        let mut blocks = self.blocks();
        blocks.rfind(|(it, block)| it.stamp.by == user && block.span.end_ms.is_none())
    }

    /// What a status button does: the step, and whatever that means for the user's timer.
    pub fn step_actions(&self, user: UserId, visit: VisitId, step: Step) -> Vec<Action> {
        let is_own = self.visit(visit).and_then(|visit| visit.engineer) == Some(user);
        let activity = match step {
            Step::StartTravel => Some(Activity::Travel),
            Step::StartWork => Some(Activity::Work),
            _ => None,
        };
        let running = self.running(user).map(|(_, block)| block.activity);
        let clock = (is_own && activity != running).then_some(Action::Clock { activity });
        let step = Action::Step { visit, step };
        clock.into_iter().chain([step]).collect()
    }
}
