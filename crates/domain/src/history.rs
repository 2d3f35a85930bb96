//! A site's last visits, in brief, for engineers who have never held those jobs.

use crate::{
    AssetId, Happening, Item, ItemKind, Job, JobId, Life, Part, Quantity, Site, Status, UserId,
    Value, Visit, VisitId, parts,
};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// A site keeps its latest visits, and beyond those the latest to each asset.
const SITE_VISITS: usize = 5;
const ASSET_VISITS: usize = 3;
const MOST_VISITS: usize = 200;
/// Of one visit's findings, and of its parts.
const MOST_LINES: usize = 15;
const NOTES_CHARS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub item: Item,
    pub value: Value,
}

impl Site {
    /// Takes in a job that is at this site, as it is now.
    pub fn remember(&mut self, job: &Job) {
        self.forget(job.id);
        if job.life != Life::Deleted {
            let visits = job.visits.iter();
            self.history
                .extend(visits.filter_map(|visit| PastVisit::of(job, visit)));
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

impl PastVisit {
    fn of(job: &Job, visit: &Visit) -> Option<Self> {
        let ended_ms = job.ending(visit.id)?.stamp.done_ms;
        let is_its_own = |it: &&Happening| visit_of(job, it) == Some(visit.id);
        let notes = job.notes().filter(|(it, _)| is_its_own(it));
        let notes = Vec::from_iter(notes.map(|(_, text)| text)).join("\n");
        let used = parts::sum(job.timeline.iter().filter(is_its_own)).into_iter();
        let used = used.filter(|total| total.quantity > Quantity::ZERO);
        Some(Self {
            job: job.id,
            visit: visit.id,
            title: job.details.title.clone(),
            asset: job.place.and_then(|place| place.asset),
            engineer: visit.engineer,
            ended_ms,
            status: visit.status,
            notes: match notes.char_indices().nth(NOTES_CHARS) {
                Some((end, _)) => format!("{}…", &notes[..end]),
                None => notes,
            },
            findings: findings(job, visit.id),
            parts: Vec::from_iter(used.take(MOST_LINES).map(|it| (it.part, it.quantity))),
        })
    }
}

/// The author's first visit that had not ended by then, or else their last. The office's notes
/// belong to no visit, and so stay off other engineers' phones.
fn visit_of(job: &Job, happening: &Happening) -> Option<VisitId> {
    let theirs = || {
        let visits = job.visits.iter();
        visits.filter(|visit| visit.engineer == Some(happening.stamp.by))
    };
    let was_open = |visit: &&Visit| {
        let ending = job.ending(visit.id);
        ending.is_none_or(|ending| ending.stamp.done_ms >= happening.stamp.done_ms)
    };
    let visit = theirs().find(was_open).or_else(|| theirs().next_back());
    visit.map(|visit| visit.id)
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
