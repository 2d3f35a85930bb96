//! A job and its visits, which are stored and synced as one unit.
//!
//! Devices pack these types in a positional binary format, so they use no serde attribute that
//! skips or flattens a field.

use crate::{JobId, Record, Stamp, UserId, VisitId, limits};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub id: JobId,
    pub life: Life,
    pub created: Stamp,
    pub details: Details,
    pub visits: Vec<Visit>,
    /// In the order of commit, whatever the devices' clocks said.
    pub timeline: Vec<Record>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Life {
    Live,
    Cancelled {
        reason: String,
    },
    Deleted,
    /// Evidence arrived for a job that the server does not know. This holds it until the job
    /// is created.
    Missing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub title: String,
    pub customer: String,
    pub phone: String,
    pub address: String,
    pub access_notes: String,
    pub description: String,
}

/// One of a job's [`Details`]. Edits merge field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Title,
    Customer,
    Phone,
    Address,
    AccessNotes,
    Description,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visit {
    pub id: VisitId,
    pub engineer: Option<UserId>,
    pub schedule: Option<Schedule>,
    pub status: Status,
    /// An item is identified by its position.
    pub checklist: Vec<String>,
    /// The latest tick of each item that has one, sorted by item.
    pub ticks: Vec<Tick>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub start_ms: i64,
    pub minutes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Scheduled,
    Travelling,
    Working,
    Paused,
    Completed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick {
    pub item: u16,
    pub done: bool,
    pub stamp: Stamp,
}

impl Job {
    /// The visit that lists show: the latest one.
    pub fn current_visit(&self) -> Option<&Visit> {
        self.visits.last()
    }

    pub fn schedule(&self) -> Option<Schedule> {
        self.current_visit()?.schedule
    }

    /// Where the job sits in a list: its visit's start, or else when it was raised.
    pub fn listed_ms(&self) -> i64 {
        self.schedule()
            .map_or(self.created.done_ms, |schedule| schedule.start_ms)
    }

    /// Whether someone still has to go there.
    pub fn is_open(&self) -> bool {
        self.life == Life::Live
            && self
                .visits
                .iter()
                .any(|visit| visit.status != Status::Completed)
    }

    pub fn has_engineer(&self, user: UserId) -> bool {
        self.visits.iter().any(|visit| visit.engineer == Some(user))
    }

    /// Whether any evidence arrived after the job had moved.
    pub fn is_flagged(&self) -> bool {
        self.stamps().any(|stamp| stamp.flag.is_some())
    }

    /// Who did what when, for everything recorded since the job was raised.
    pub(crate) fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        let ticks = self.visits.iter().flat_map(|visit| &visit.ticks);
        let records = self.timeline.iter().map(|record| &record.stamp);
        records.chain(ticks.map(|tick| &tick.stamp))
    }
}

impl Visit {
    pub(crate) fn blank(id: VisitId) -> Self {
        Self {
            id,
            engineer: None,
            schedule: None,
            status: Status::Scheduled,
            checklist: Vec::new(),
            ticks: Vec::new(),
        }
    }

    pub fn is_ticked(&self, item: u16) -> bool {
        self.ticks.iter().any(|tick| tick.item == item && tick.done)
    }
}

impl Details {
    pub fn get(&self, field: Field) -> &str {
        match field {
            Field::Title => &self.title,
            Field::Customer => &self.customer,
            Field::Phone => &self.phone,
            Field::Address => &self.address,
            Field::AccessNotes => &self.access_notes,
            Field::Description => &self.description,
        }
    }

    pub fn get_mut(&mut self, field: Field) -> &mut String {
        match field {
            Field::Title => &mut self.title,
            Field::Customer => &mut self.customer,
            Field::Phone => &mut self.phone,
            Field::Address => &mut self.address,
            Field::AccessNotes => &mut self.access_notes,
            Field::Description => &mut self.description,
        }
    }
}

impl Field {
    pub const ALL: [Self; 6] = [
        Self::Title,
        Self::Customer,
        Self::Phone,
        Self::Address,
        Self::AccessNotes,
        Self::Description,
    ];

    pub fn max_chars(self) -> usize {
        match self {
            Self::Title => limits::TITLE_CHARS,
            Self::Customer => limits::CUSTOMER_CHARS,
            Self::Phone => limits::PHONE_CHARS,
            Self::Address => limits::ADDRESS_CHARS,
            Self::AccessNotes | Self::Description => limits::PROSE_CHARS,
        }
    }
}
