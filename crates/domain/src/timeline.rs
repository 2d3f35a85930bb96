//! What has happened on a job.

use crate::{Block, EvidenceId, Job, Part, Photo, Quantity, Signature, Step, UserId, VisitId};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Happening {
    pub id: EvidenceId,
    pub stamp: Stamp,
    pub event: Event,
}

/// Who did something, and when by their own clock. When it synced is in the audit trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Stamp {
    pub by: UserId,
    pub done_ms: i64,
    pub flag: Option<Flag>,
    /// Whether the office has looked at the flag.
    pub is_accepted: bool,
}

/// What had become of the job when a piece of evidence arrived. The office should look at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    Reassigned,
    Cancelled,
    Deleted,
    UnknownJob,
    UnknownChecklist,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Step {
        visit: VisitId,
        step: Step,
    },
    Cancelled {
        reason: String,
    },
    Note {
        text: String,
        /// The office wrote it, so it stays off the customer's report.
        is_internal: bool,
    },
    /// A negative quantity takes parts back.
    Part {
        part: Part,
        quantity: Quantity,
    },
    Time(Block),
    Photo {
        photo: Box<Photo>,
        /// Whether the server has confirmed the images' hashes.
        is_stored: bool,
    },
    Signature(Box<Signature>),
}

impl Stamp {
    pub fn awaits_office(&self) -> bool {
        self.flag.is_some() && !self.is_accepted
    }
}

impl Event {
    pub(crate) fn note_for_customer(&self) -> Option<&str> {
        match self {
            Self::Note { text, is_internal } if !is_internal => Some(text),
            _ => None,
        }
    }
}

impl Job {
    pub fn happening(&self, id: EvidenceId) -> Option<&Happening> {
        self.timeline.iter().rfind(|happening| happening.id == id)
    }

    /// The happenings that `pick` finds something in, each with what it found.
    pub(crate) fn events<'a, T>(
        &'a self,
        pick: fn(&'a Event) -> Option<T>,
    ) -> impl DoubleEndedIterator<Item = (&'a Happening, T)> {
        let timeline = self.timeline.iter();
        timeline.filter_map(move |happening| Some((happening, pick(&happening.event)?)))
    }

    pub fn notes_for_customer(&self) -> impl DoubleEndedIterator<Item = (&Happening, &str)> {
        self.events(Event::note_for_customer)
    }

    /// The step that ended a visit, if it is over.
    pub fn ending(&self, id: VisitId) -> Option<&Happening> {
        self.visit(id).filter(|visit| visit.status.is_over())?;
        let is_step =
            |it: &&Happening| matches!(it.event, Event::Step { visit, .. } if visit == id);
        self.timeline.iter().rfind(is_step)
    }
}
