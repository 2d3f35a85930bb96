//! The user's own time, across jobs.

use crate::{Row, State, unit::Unit};
use jobsheet_domain::{Activity, Block, Job, JobId, UserId};
use std::{ops::Range, sync::Arc};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timesheet {
    pub travel_ms: i64,
    pub work_ms: i64,
    /// Oldest first, whichever day they began on.
    pub running: Vec<(JobId, Block)>,
}

impl State {
    /// Over every job on the device, departed ones too. `day_ms` is the user's local day.
    pub fn timesheet(&self, day_ms: &Range<i64>, now_ms: i64) -> Timesheet {
        let user = self.me().id;
        let may_count = |row: &&Arc<Row>| {
            let timed_ms = row.timed_ms(user);
            timed_ms.start < day_ms.end && day_ms.start < timed_ms.end
        };
        let stored = self.replica.jobs().filter(may_count);
        let unchanged = stored.filter(|row| !self.is_changed(row.job.id.into()));
        let changed = self.overlay.values().filter_map(Unit::as_job);
        let mut sheet = Timesheet::default();
        for Row { job, .. } in unchanged.chain(changed.filter(may_count)).map(|row| &**row) {
            if job.is_for(self.audience()) {
                own_blocks(job, user).for_each(|block| sheet.add(job.id, block, day_ms, now_ms));
            }
        }
        sheet
    }

    /// Whether the user has a timer on the job, and could open the job to stop it.
    pub(crate) fn is_timing(&self, job: &Job) -> bool {
        job.running(self.me().id).is_some() && job.is_for(self.audience())
    }
}

impl Timesheet {
    fn add(&mut self, job: JobId, block: Block, day_ms: &Range<i64>, now_ms: i64) {
        let total_ms = match block.activity {
            Activity::Travel => &mut self.travel_ms,
            Activity::Work => &mut self.work_ms,
        };
        *total_ms += block.span.length_within_ms(day_ms, now_ms);
        if block.span.end_ms.is_none() {
            let key = |(job, block): &(JobId, Block)| (block.span.start_ms, *job);
            let at = self
                .running
                .partition_point(|it| key(it) < key(&(job, block)));
            self.running.insert(at, (job, block));
        }
    }
}

impl Row {
    /// When the job can appear on the user's timesheet. Kept, so that a day's total reads few
    /// timelines. A row is only ever one user's.
    fn timed_ms(&self, user: UserId) -> &Range<i64> {
        self.timed_ms.get_or_init(|| {
            let (mut first_ms, mut last_ms) = (i64::MAX, i64::MIN);
            for Block { span, .. } in own_blocks(&self.job, user) {
                let Some(end_ms) = span.end_ms else {
                    return i64::MIN..i64::MAX;
                };
                (first_ms, last_ms) = (first_ms.min(span.start_ms), last_ms.max(end_ms));
            }
            first_ms..last_ms
        })
    }
}

fn own_blocks(job: &Job, user: UserId) -> impl Iterator<Item = Block> {
    let own = job.blocks().filter(move |(it, _)| it.stamp.by == user);
    own.map(|(_, block)| block)
}
