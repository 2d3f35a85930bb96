//! `/jobs/ID`: everything needed on site, and everything done there.

mod checklist;
mod customer;
mod manage;
mod note;
mod parts;
mod steps;
mod timeline;

use crate::{
    components::{AttentionList, BackLink, Card, Icon, Notice, PageTitle, SyncBadge, status_chip},
    state::{Draft, Session},
    words,
};
use icondata_lu as lu;
use jobsheet_client::{Row, State};
use jobsheet_domain::{Job, JobId, Life};
use leptos::prelude::*;
use std::sync::Arc;

/// The job that the page's parts show.
#[derive(Clone, Copy)]
struct Shown {
    id: JobId,
    session: Session,
    row: Memo<Option<Arc<Row>>>,
}

impl Shown {
    /// Part of the job, or its default in the moment after the job has gone.
    fn select<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Row, &State) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        let select = move |state: &State| state.job(self.id).map(|row| read(row, state));
        self.session
            .select(move |state| select(state).unwrap_or_default())
    }

    fn draft(self, form: &str) -> Draft {
        Draft::new(self.session, format!("{form}/{}", self.id))
    }
}

#[component]
pub fn JobPage() -> impl IntoView {
    super::for_routed_job(|id| {
        let session = Session::current();
        let row = session.select(move |state| state.job(id).cloned());
        let job = Shown { id, session, row };
        let is_held = Memo::new(move |_| row.read().is_some());
        let is_loaded = session.select(|state| state.is_loaded());
        let body = move || match is_held.get() {
            true => view! { <Held job /> }.into_any(),
            false if is_loaded.get() => view! { <Absent job /> }.into_any(),
            false => ().into_any(),
        };
        view! {
            <div class="page job">
                <BackLink href="/" label="All jobs" />
                {body}
            </div>
        }
        .into_any()
    })
}

#[component]
fn Held(job: Shown) -> impl IntoView {
    let title = job.select(|row, _| words::title(&row.job.details.title));
    let badge = job.session.select(move |state| state.badge(job.id));
    let plan = job.select(|row, state| {
        let engineer = match row.has_departed {
            true => "Not on your list".into(),
            false => words::assignee(&row.job, state),
        };
        (words::schedule(row.job.schedule()), engineer)
    });
    let notice = job.select(|row, _| notice(&row.job, row.has_departed));
    view! {
        <header class="job-head">
            <PageTitle title />
            <p class="job-plan">
                <span>
                    <Icon icon=lu::LuCalendar />
                    {move || plan.get().0}
                </span>
                <span>
                    <Icon icon=lu::LuUser />
                    {move || plan.get().1}
                </span>
            </p>
            <p class="job-state">
                {move || {
                    job.row.get().filter(|row| !row.has_departed).map(|row| status_chip(&row.job))
                }} {move || view! { <SyncBadge badge=badge.get() /> }}
            </p>
        </header>
        <steps::Steps job />
        {move || notice.get().map(|text| view! { <Notice icon=lu::LuInfo>{text}</Notice> })}
        <AttentionList job=job.id />
        <div class="columns">
            <div class="stack">
                <customer::Customer job />
                <checklist::Checklist job />
                <parts::Parts job />
            </div>
            <div class="stack">
                <Card title="Timeline">
                    <note::NewNote job />
                    <timeline::Timeline job />
                </Card>
                <manage::Manage job />
            </div>
        </div>
    }
}

fn notice(job: &Job, has_departed: bool) -> Option<String> {
    Some(match &job.life {
        _ if has_departed => "This job has left your list, and is shown as you last had it. \
            Notes and parts that you add still reach the office."
            .into(),
        Life::Live => return None,
        Life::Cancelled { reason } if reason.is_empty() => "This job was cancelled.".into(),
        Life::Cancelled { reason } => format!("This job was cancelled: {reason}"),
        Life::Deleted => {
            "This job was deleted. It is shown because work on it arrived later.".into()
        }
        Life::Missing => "Work arrived for a job that the office has no record of. It is kept \
            here, and will join the job if that turns up."
            .into(),
    })
}

/// A note that was half typed when the job went can still be sent.
#[component]
fn Absent(job: Shown) -> impl IntoView {
    let has_draft = untrack(|| !note::draft(job).text(note::LABEL).is_empty());
    let title = job.session.select(move |state| {
        let item = state.attention().find(|item| item.job() == job.id);
        item.map_or("This job is not on this device".into(), |item| {
            words::title(&item.job_title)
        })
    });
    view! {
        <PageTitle title />
        <Notice icon=lu::LuInfo>
            "It may have been reassigned or deleted, or it may not have downloaded yet."
        </Notice>
        <AttentionList job=job.id />
        {has_draft
            .then(|| {
                view! {
                    <Card title="You were writing">
                        <note::NewNote job />
                    </Card>
                }
            })}
    }
}
