//! One job in the list.

use crate::{
    components::{SyncBadge, status_chip},
    state::{Session, lasting},
    words,
};
use jobsheet_browser::time;
use jobsheet_domain::{Job, JobId};
use leptos::prelude::*;
use std::ops::Range;

#[component]
pub fn JobRow(id: JobId) -> impl IntoView {
    let session = Session::current();
    let shown = session.select(move |state| {
        let row = state.job(id)?.clone();
        let is_office = state.me().role.is_office();
        let engineer = is_office.then(|| words::assignee(&row.job, state));
        Some((row, engineer, state.badge(id)))
    });
    let cells = move || {
        let (row, engineer, badge) = shown.get()?;
        let details = &row.job.details;
        let (first, second, is_overdue) = when(&row.job, &lasting(session.today_ms).read());
        Some(view! {
            <span class="job-when" class:overdue=is_overdue>
                <strong>{first}</strong>
                " "
                <span>{second}</span>
            </span>
            <strong class="job-title">{words::title(&details.title)}</strong>
            <span class="job-place">
                <span>{details.customer.clone()}</span>
                " "
                <span>{details.address.clone()}</span>
            </span>
            <span class="job-state">
                {engineer.map(|name| view! { <span class="job-engineer">{name}</span> })}
                {status_chip(&row.job)} <SyncBadge badge />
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
fn when(job: &Job, today_ms: &Range<i64>) -> (String, String, bool) {
    match job.schedule() {
        None => ("No date".into(), String::new(), false),
        Some(schedule) if today_ms.contains(&schedule.start_ms) => (
            time::clock(schedule.start_ms),
            words::duration(schedule.minutes),
            false,
        ),
        Some(schedule) if schedule.start_ms < today_ms.start && job.is_open() => {
            ("Overdue".into(), time::day(schedule.start_ms), true)
        }
        Some(schedule) => (
            time::clock(schedule.start_ms),
            time::day(schedule.start_ms),
            false,
        ),
    }
}
