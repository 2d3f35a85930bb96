//! A site's last visits, in brief, for engineers who have never held those jobs.

use crate::{
    AssetId, Happening, Item, ItemKind, Job, JobId, Life, Part, Quantity, Site, Status, UserId,
    Value, Visit, VisitId, parts,
};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// A site keeps its latest visits, and beyond those the latest to each asset.
const SITE_VISITS: usize = 5;
const ASSET_VISITS: usize = 3;
const MOST_VISITS: usize = 200;
/// Of one visit's findings, and of its parts.
const MOST_LINES: usize = 15;
const NOTES_CHARS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PastVisit {
    pub job: JobId,
    pub visit: VisitId,
    pub title: String,
    pub asset: Option<AssetId>,
    pub engineer: Option<UserId>,
    pub ended_ms: i64,
    pub status: Status,
    pub notes: String,
    /// Defects first, then the other readings.
    pub findings: Vec<Finding>,
    pub parts: Vec<(Part, Quantity)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    pub item: Item,
    pub value: Value,
}

impl Site {
    /// Takes in a job that is at this site, as it is now.
    pub fn remember(&mut self, job: &Job) {
        self.forget(job.id);
        if job.life != Life::Deleted {
            self.history.extend(past_visits(job));
        }
        self.history
            .sort_by_key(|past| (Reverse(past.ended_ms), past.visit));
        let mut seen: Vec<Option<AssetId>> = Vec::new();
        self.history.retain(|past| {
            let to_asset = seen.iter().filter(|asset| **asset == past.asset).count();
            let is_kept = seen.len() < SITE_VISITS
                || (past.asset.is_some() && to_asset < ASSET_VISITS && seen.len() < MOST_VISITS);
            seen.extend(is_kept.then_some(past.asset));
            is_kept
        });
    }

    /// The job is no longer at this site.
    pub fn forget(&mut self, job: JobId) {
        self.history.retain(|past| past.job != job);
    }
}

fn past_visits(job: &Job) -> impl Iterator<Item = PastVisit> {
    let endings = Vec::from_iter(job.visits.iter().map(|visit| job.ending(visit.id)));
    let shares = share_out(job, &endings);
    let visits = job.visits.iter().zip(endings).zip(shares);
    visits.filter_map(|((visit, ending), share)| Some(PastVisit::of(job, visit, ending?, &share)))
}

/// Each visit's part of the timeline. A happening goes to its author's first visit that had not
/// ended by then, or else their last. The office's notes belong to no visit, and so stay off other
/// engineers' phones.
fn share_out<'a>(job: &'a Job, endings: &[Option<&Happening>]) -> Vec<Vec<&'a Happening>> {
    let mut shares = vec![Vec::new(); endings.len()];
    let mut has_ended = vec![false; endings.len()];
    for happening in &job.timeline {
        let author = Some(happening.stamp.by);
        let mut theirs = (0..endings.len()).filter(|at| job.visits[*at].engineer == author);
        let open = theirs.clone().find(|at| !has_ended[*at]);
        if let Some(at) = open.or_else(|| theirs.next_back()) {
            shares[at].push(happening);
        }
        for (has_ended, ending) in has_ended.iter_mut().zip(endings) {
            *has_ended |= ending.is_some_and(|ending| ending.id == happening.id);
        }
    }
    shares
}

impl PastVisit {
    fn of(job: &Job, visit: &Visit, ending: &Happening, share: &[&Happening]) -> Self {
        let notes = share.iter().filter_map(|it| it.event.note_for_customer());
        let notes = Vec::from_iter(notes).join("\n");
        let used = parts::sum(share.iter().copied()).into_iter();
        let used = used.filter(|total| total.quantity > Quantity::ZERO);
        Self {
            job: job.id,
            visit: visit.id,
            title: job.details.title.clone(),
            asset: job.place.and_then(|place| place.asset),
            engineer: visit.engineer,
            ended_ms: ending.stamp.done_ms,
            status: visit.status,
            notes: match notes.char_indices().nth(NOTES_CHARS) {
                Some((end, _)) => format!("{}…", &notes[..end]),
                None => notes,
            },
            findings: findings(job, visit.id),
            parts: Vec::from_iter(used.take(MOST_LINES).map(|it| (it.part, it.quantity))),
        }
    }
}

fn findings(job: &Job, visit: VisitId) -> Vec<Finding> {
    let (mut defects, mut readings) = (Vec::new(), Vec::new());
    for list in job.live_checklists().filter(|list| list.visit == visit) {
        for (at, item) in list.items() {
            let Some(value) = list.value(at.item).cloned() else {
                continue;
            };
            if item.is_defect(&value) {
                defects.push(Finding { item, value });
            } else if matches!(item.kind, ItemKind::Number(_)) {
                readings.push(Finding { item, value });
            }
        }
    }
    let findings = defects.into_iter().chain(readings);
    findings.take(MOST_LINES).collect()
}
