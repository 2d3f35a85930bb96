//! One job in the list.

use crate::{
    components::{SyncBadge, job_chip, urgent_chip},
    state::{Session, lasting},
    words,
};
use jobsheet_browser::time;
use jobsheet_domain::{Audience, Job, JobId, Status};
use leptos::prelude::*;
use std::ops::Range;

#[component]
pub fn JobRow(id: JobId) -> impl IntoView {
    let session = Session::current();
    let shown = session.select(move |state| {
        let row = state.job(id)?.clone();
        let viewer = state.audience();
        let engineer = (viewer == Audience::Office).then(|| words::assignees(&row.job, state));
        Some((row, viewer, engineer, state.badge(id)))
    });
    let cells = move || {
        let (row, viewer, engineer, badge) = shown.get()?;
        let details = &row.job.details;
        let (first, second, is_overdue) = when(&row.job, viewer, &lasting(session.today_ms).read());
        Some(view! {
            <span class="job-when" class:overdue=is_overdue>
                <strong>{first}</strong>
                " "
                <span>{second}</span>
            </span>
            <strong class="job-title">
                {row.job.is_urgent.then(urgent_chip)}{words::title(&details.title)}
            </strong>
            <span class="job-place">
                <span>{details.customer.clone()}</span>
                " "
                <span>{details.address.clone()}</span>
            </span>
            <span class="job-state">
                {engineer.map(|name| view! { <span class="job-engineer">{name}</span> })}
                {job_chip(&row.job, viewer)} <SyncBadge badge />
            </span>
        })
    };
    view! {
        <li>
            <a href=format!("/jobs/{id}")>{cells}</a>
        </li>
    }
}

/// The two lines of a row's time, and whether the job is overdue.
fn when(job: &Job, viewer: Audience, today_ms: &Range<i64>) -> (String, String, bool) {
    let before = job
        .visits
        .iter()
        .rev()
        .find_map(|visit| match visit.status {
            status @ Status::Stopped(_) => Some(words::visit_status(status)),
            _ => None,
        });
    match job.visit_for(viewer).and_then(|visit| visit.schedule) {
        None => ("No date".into(), before.unwrap_or_default().into(), false),
        Some(schedule) if today_ms.contains(&schedule.start_ms) => (
            time::clock(schedule.start_ms),
            words::duration(schedule.minutes),
            false,
        ),
        Some(schedule) if schedule.start_ms < today_ms.start && job.is_open_for(viewer) => {
            ("Overdue".into(), time::day(schedule.start_ms), true)
        }
        Some(schedule) => (
            time::clock(schedule.start_ms),
            time::day(schedule.start_ms),
            false,
        ),
    }
}
