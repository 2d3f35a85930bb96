//! The user's time across all their jobs.

use super::Notice;
use crate::{state::Session, words};
use icondata_lu as lu;
use jobsheet_client::State;
use jobsheet_domain::{Action, JobId};
use leptos::prelude::*;

#[component]
pub fn DayTotal() -> impl IntoView {
    let session = Session::current();
    let total = move || {
        let sheet = session.timesheet();
        let total_ms = sheet.travel_ms + sheet.work_ms;
        (total_ms > 0 || !sheet.running.is_empty()).then(|| {
            let (total, travel) = (words::length(total_ms), words::length(sheet.travel_ms));
            view! { <p class="muted">{format!("Your day: {total}, of which travel {travel}")}</p> }
        })
    };
    total.into_any()
}

/// Shows when two timers run at once, or one runs on a job that is no longer open.
#[component]
pub fn TimerWarning() -> impl IntoView {
    let session = Session::current();
    let running = session.select(move |state| {
        let sheet = session.timesheet();
        let jobs = || sheet.running.iter().map(|(job, _)| *job);
        let is_odd = sheet.running.len() > 1 || jobs().any(|job| !is_open(job, state));
        let title = |id| {
            state
                .job(id)
                .map(|row| words::title(&row.job.details.title))
        };
        let titled = jobs().map(|job| (job, title(job).unwrap_or_else(|| words::title(""))));
        Vec::from_iter(titled.filter(|_| is_odd))
    });
    let line = move |(job, title): (JobId, String)| {
        let stop = move |_| session.press(job, Action::Clock { activity: None });
        view! {
            <li>
                <a class="line-body" href=format!("/jobs/{job}")>
                    {title.clone()}
                </a>
                <button class="button" on:click=stop>
                    "Stop timer"
                    <span class="unseen">{format!(" on {title}")}</span>
                </button>
            </li>
        }
    };
    let warning = move || {
        let running = running.get();
        let heading = match running.len() {
            0 => return None,
            1 => "A timer is running on a job that you no longer have open".into(),
            count => format!("{count} timers are running at once"),
        };
        Some(view! {
            <Notice icon=lu::LuTimer>
                <strong role="status">{heading}</strong>
                <ul class="lines">{running.into_iter().map(line).collect_view()}</ul>
            </Notice>
        })
    };
    warning.into_any()
}

fn is_open(job: JobId, state: &State) -> bool {
    let row = state.job(job);
    row.is_some_and(|row| !row.has_departed && row.job.is_open_for(state.audience()))
}
