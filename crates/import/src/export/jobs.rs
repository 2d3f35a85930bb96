//! One row for each job, in columns that an import recognises.

use super::{Export, text_cell, yes_or_no};
use crate::{
    Field,
    columns::EXTRA_PREFIX,
    row::{KEPT_ASSET, KEPT_ENGINEER, Standing},
};
use jobsheet_domain::{Job, Life, Place};
use std::collections::HashMap;

const FIELDS: [Field; 14] = [
    Field::Id,
    Field::Reference,
    Field::Title,
    Field::Status,
    Field::Urgent,
    Field::Customer,
    Field::Phone,
    Field::Address,
    Field::Asset,
    Field::Engineer,
    Field::Start,
    Field::Duration,
    Field::Description,
    Field::AccessNotes,
];

impl Export {
    pub(super) fn lists(&self, job: &Job) -> bool {
        matches!(job.life, Life::Live | Life::Cancelled { .. }) && self.covers(job.listed_ms())
    }

    pub(super) fn job_header(&self) -> Vec<String> {
        let extras = self
            .extras
            .iter()
            .map(|name| format!("{EXTRA_PREFIX}{name}"));
        FIELDS.iter().map(Field::to_string).chain(extras).collect()
    }

    pub(super) fn job_row(&self, job: &Job, assets: &HashMap<Place, String>) -> Vec<String> {
        let asset = job.place.and_then(|place| assets.get(&place));
        let (details, visit) = (&job.details, job.current_visit());
        let schedule = visit.and_then(|visit| visit.schedule);
        let engineer = visit.and_then(|visit| Some(self.firm.email(visit.engineer?)));
        let cells: [String; FIELDS.len()] = [
            job.id.to_string(),
            text_cell(&details.reference),
            text_cell(&details.title),
            standing(job).word().to_owned(),
            yes_or_no(job.is_urgent),
            text_cell(&details.customer),
            text_cell(&details.phone),
            text_cell(&details.address),
            text_cell(asset.map_or_else(|| extra(job, KEPT_ASSET), String::as_str)),
            text_cell(engineer.unwrap_or_else(|| extra(job, KEPT_ENGINEER))),
            schedule.map_or_else(String::new, |it| self.time(it.start_ms)),
            schedule.map_or_else(String::new, |it| it.minutes.to_string()),
            text_cell(&details.description),
            text_cell(&details.access_notes),
        ];
        let extras = self.extras.iter().map(|name| text_cell(extra(job, name)));
        cells.into_iter().chain(extras).collect()
    }
}

/// Those that need a column of their own.
pub(super) fn extra_names(job: &Job) -> impl Iterator<Item = &String> {
    let names = job.extras.iter().map(|(name, _)| name);
    names.filter(|name| ![KEPT_ASSET, KEPT_ENGINEER].contains(&name.as_str()))
}

fn extra<'a>(job: &'a Job, wanted: &str) -> &'a str {
    let found = job.extras.iter().find(|(name, _)| name == wanted);
    found.map_or("", |(_, value)| value)
}

fn standing(job: &Job) -> Standing {
    match job.life {
        Life::Cancelled { .. } => Standing::Cancelled,
        _ if job.is_open() => Standing::Open,
        _ => Standing::Completed,
    }
}
