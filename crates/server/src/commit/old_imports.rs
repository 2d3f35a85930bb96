//! Keeping imported history off devices.

use super::decide::Plan;
use crate::store::feed::Feed;
use jobsheet_domain::{Audience, IntentId, Job, Schedule, UnitId};
use jobsheet_protocol::{Outcome, limits::RETAIN_MS};
use std::collections::HashSet;

/// Their feed rows stay, though not present, so that the API's changes report them.
pub fn withhold(plan: &mut Plan, now_ms: i64) {
    let submissions = plan.decisions.iter().map(|decision| decision.submission);
    // An imported row's intents are all offshoots of its job's id.
    let by_hand =
        submissions.filter(|it| IntentId(it.unit().0).which_offshoot(it.id().0).is_none());
    let worked_on = HashSet::<UnitId>::from_iter(by_hand.map(|it| it.unit()));
    let mut withheld = HashSet::<UnitId>::new();
    for job in &plan.jobs {
        if !worked_on.contains(&job.id.into()) && ended_before(job, now_ms - RETAIN_MS) {
            withheld.insert(job.id.into());
            if let Some(site) = job.site() {
                plan.sites.touch(site).withheld.insert(job.id);
            }
        }
    }
    let applied = plan.decisions.iter();
    let applied = applied.filter(|it| it.outcome == Outcome::Applied);
    let new = HashSet::<UnitId>::from_iter(applied.map(|it| it.submission.id().into()));
    let rows = plan.feed.iter_mut();
    for row in rows.filter(|row| withheld.contains(&row.unit)) {
        row.is_present = false;
        // No phone has held it, so it is behind every cursor: there is no removal to deliver.
        if new.contains(&row.unit) && row.feed != Feed::Own(Audience::Office) {
            row.version = 0;
        }
    }
}

fn ended_before(job: &Job, cutoff_ms: i64) -> bool {
    let is_old = |it: Schedule| it.start_ms + i64::from(it.minutes) * 60_000 < cutoff_ms;
    job.is_settled() && job.visits.iter().all(|it| it.schedule.is_some_and(is_old))
}
