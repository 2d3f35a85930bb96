//! What a list asks of each job, side by side, so that a keystroke need not walk their visits and
//! timelines.

use crate::{Row, State, unit::Unit};
use jobsheet_domain::{Audience, JobId};
use std::{cell::Ref, ops::Range, sync::Arc};

#[derive(Default)]
pub(crate) struct Roll {
    /// The [jobs' version](State::jobs_version), and the user's day.
    made_for: Option<(u64, Range<i64>)>,
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    pub row: Arc<Row>,
    pub id: JobId,
    pub group: Group,
    pub listed_ms: i64,
    pub created_ms: i64,
    pub is_open: bool,
    pub is_flagged: bool,
    /// Otherwise it has left the list, and only a filter that picks it shows it.
    pub is_listed: bool,
}

/// Where a job stands in time. Lists show the groups in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Today,
    Undated,
    Overdue,
    Upcoming,
    Past,
}

impl Line {
    fn new(row: &Arc<Row>, is_listed: bool, viewer: Audience, today_ms: &Range<i64>) -> Self {
        let job = &row.job;
        let (is_open, listed_ms) = (job.is_open_for(viewer), job.listed_ms_for(viewer));
        let group = match job.visit_for(viewer).and_then(|visit| visit.schedule) {
            None if is_open => Group::Undated,
            _ if today_ms.contains(&listed_ms) => Group::Today,
            Some(schedule) if is_open && schedule.start_ms < today_ms.start => Group::Overdue,
            _ if is_open => Group::Upcoming,
            _ => Group::Past,
        };
        Self {
            row: Arc::clone(row),
            id: job.id,
            group,
            listed_ms,
            created_ms: job.created.done_ms,
            is_open,
            is_flagged: job.is_flagged(),
            is_listed,
        }
    }
}

impl State {
    /// Made again only when the jobs or the day have changed.
    pub(crate) fn roll(&self, today_ms: &Range<i64>) -> Ref<'_, Roll> {
        let made_for = Some((self.jobs_version(), today_ms.clone()));
        if self.roll.borrow().made_for != made_for {
            let viewer = self.audience();
            let mut roll = self.roll.borrow_mut();
            roll.made_for = made_for;
            roll.lines.clear();
            let mut add = |row, is_listed| {
                roll.lines.push(Line::new(row, is_listed, viewer, today_ms));
            };
            for row in self.jobs() {
                add(row, true);
            }
            for row in self.replica.departed().filter_map(Unit::as_job) {
                if !self.is_listed(row) && row.job.is_for(viewer) {
                    add(row, false);
                }
            }
        }
        self.roll.borrow()
    }
}
