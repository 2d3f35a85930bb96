//! Jobs and records as the device holds them. Storing, replaying and settling treat both alike.

use bitcode::Encode;
use jobsheet_domain::{
    Actor, Intent, Job, Kind, Life, Record, Rejection, UnitId, apply, apply_to_record,
};
use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

/// A job as the device holds it. It encodes as the job alone does.
#[derive(Debug, Encode)]
pub struct Row {
    pub job: Job,
    /// The job has left the user's scope. This last copy stays only while unsent work, an
    /// attention item or a running timer needs it.
    #[bitcode(skip)]
    pub has_departed: bool,
    #[bitcode(skip)]
    pub(crate) search_text: OnceLock<String>,
    #[bitcode(skip)]
    pub(crate) timed_ms: OnceLock<Range<i64>>,
}

#[derive(Debug, Encode)]
pub(crate) struct RecordRow {
    pub record: Arc<Record>,
    #[bitcode(skip)]
    has_departed: bool,
    #[bitcode(skip)]
    pub search_text: OnceLock<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Unit {
    Job(Arc<Row>),
    Record(Arc<RecordRow>),
}

/// A copy of a unit for the reducer to change.
pub(crate) struct Scratch {
    pub job: Option<Job>,
    record: Option<Record>,
    is_new: bool,
}

impl Row {
    pub fn new(job: Job, has_departed: bool) -> Self {
        Self {
            job,
            has_departed,
            search_text: OnceLock::new(),
            timed_ms: OnceLock::new(),
        }
    }
}

/// Rows never change, so a screen need only ask whether it still has the same one.
impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Unit {
    pub fn of_job(job: Job, has_departed: bool) -> Self {
        Self::Job(Arc::new(Row::new(job, has_departed)))
    }

    pub fn of_record(record: Record, has_departed: bool) -> Self {
        Self::Record(Arc::new(RecordRow {
            record: Arc::new(record),
            has_departed,
            search_text: OnceLock::new(),
        }))
    }

    pub fn id(&self) -> UnitId {
        match self {
            Self::Job(row) => row.job.id.into(),
            Self::Record(row) => row.record.id.into(),
        }
    }

    /// Whether both are one and the same row.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Job(one), Self::Job(other)) => Arc::ptr_eq(one, other),
            (Self::Record(one), Self::Record(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }

    pub fn as_job(&self) -> Option<&Arc<Row>> {
        match self {
            Self::Job(row) => Some(row),
            Self::Record(_) => None,
        }
    }

    pub fn as_record(&self) -> Option<&Arc<RecordRow>> {
        match self {
            Self::Job(_) => None,
            Self::Record(row) => Some(row),
        }
    }

    pub fn has_departed(&self) -> bool {
        match self {
            Self::Job(row) => row.has_departed,
            Self::Record(row) => row.has_departed,
        }
    }

    pub fn to_departed(&self) -> Self {
        match self {
            _ if self.has_departed() => self.clone(),
            Self::Job(row) => Self::of_job(row.job.clone(), true),
            Self::Record(row) => Self::of_record(Record::clone(&row.record), true),
        }
    }
}

impl Scratch {
    pub fn of(unit: Option<&Unit>) -> Self {
        let record = unit.and_then(Unit::as_record);
        Self {
            job: unit.and_then(Unit::as_job).map(|row| row.job.clone()),
            record: record.map(|row| Record::clone(&row.record)),
            is_new: unit.is_none(),
        }
    }

    pub fn apply(&mut self, intent: &Intent, actor: Actor) -> Result<(), Rejection> {
        match intent.action.is_for_record() {
            true => apply_to_record(&mut self.record, intent, actor),
            false => apply(&mut self.job, intent, actor),
        }
    }

    pub fn title(&self) -> &str {
        let job = self.job.as_ref().map_or("", |job| &job.details.title);
        self.record.as_ref().map_or(job, |it| match it.kind() {
            Kind::Letterhead => "Letterhead",
            Kind::Registration => "Registration number",
            _ => it.name(),
        })
    }

    pub fn into_unit(self, has_departed: bool) -> Option<Unit> {
        match (self.job, self.record) {
            // Evidence alone makes a placeholder, which only the server's word should show.
            (Some(job), _) if self.is_new && job.life == Life::Missing => None,
            (Some(job), _) => Some(Unit::of_job(job, has_departed)),
            (None, record) => Some(Unit::of_record(record?, has_departed)),
        }
    }
}
