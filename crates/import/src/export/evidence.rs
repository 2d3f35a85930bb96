//! One row for each block of time, for payroll, and for each use of a part, for invoicing.

use super::{Export, text_cell, yes_or_no};
use jobsheet_domain::{Activity, Event, Job, Stamp};

const COMMON: [&str; 7] = [
    "jobsheet_id",
    "reference",
    "title",
    "customer",
    "engineer",
    "email",
    "flagged",
];
pub const TIME: [&str; 5] = ["activity", "start", "end", "minutes", "typed"];
pub const PARTS: [&str; 4] = ["used", "code", "part", "quantity"];

pub fn header(own: &[&str]) -> Vec<String> {
    COMMON.iter().chain(own).map(|&name| name.into()).collect()
}

impl Export {
    pub(super) fn time_rows(&self, job: &Job) -> Vec<Vec<String>> {
        let blocks = job
            .blocks()
            .filter(|(_, block)| self.covers(block.span.start_ms));
        let rows = blocks.map(|(happening, block)| {
            let span = block.span;
            let minutes = |end_ms| format!("{:.2}", span.length_ms(end_ms) as f64 / 60_000.0);
            let activity = match block.activity {
                Activity::Travel => "travel",
                Activity::Work => "work",
            };
            let own: [String; TIME.len()] = [
                activity.to_owned(),
                self.time(span.start_ms),
                span.end_ms
                    .map_or_else(String::new, |end_ms| self.time(end_ms)),
                span.end_ms.map_or_else(String::new, minutes),
                yes_or_no(block.is_typed),
            ];
            self.row(job, happening.stamp, own)
        });
        rows.collect()
    }

    pub(super) fn part_rows(&self, job: &Job) -> Vec<Vec<String>> {
        let rows = job.timeline.iter().filter_map(|happening| {
            let (stamp, Event::Part { part, quantity }) = (happening.stamp, &happening.event)
            else {
                return None;
            };
            let own: [String; PARTS.len()] = [
                self.time(stamp.done_ms),
                text_cell(&part.code),
                text_cell(&part.name),
                quantity.to_string(),
            ];
            self.covers(stamp.done_ms)
                .then(|| self.row(job, stamp, own))
        });
        rows.collect()
    }

    fn row(&self, job: &Job, stamp: Stamp, own: impl IntoIterator<Item = String>) -> Vec<String> {
        let common: [String; COMMON.len()] = [
            job.id.to_string(),
            text_cell(&job.details.reference),
            text_cell(&job.details.title),
            text_cell(&job.details.customer),
            text_cell(self.firm.name(stamp.by)),
            text_cell(self.firm.email(stamp.by)),
            yes_or_no(stamp.awaits_office()),
        ];
        common.into_iter().chain(own).collect()
    }
}
