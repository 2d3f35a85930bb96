//! `/jobs/ID`: everything needed on site, and everything done there.

mod assign;
mod checklist;
mod customer;
mod extras;
mod manage;
mod note;
mod outcome;
mod parts;
mod photos;
mod report;
mod site;
mod steps;
mod time;
mod timeline;
mod visits;

pub use report::ReportPage;

use crate::{
    components::{
        AttentionList, BackLink, Card, Icon, Notice, PageTitle, SyncBadge, TimerWarning, job_chip,
        urgent_chip,
    },
    state::{Draft, Session},
    words,
};
use icondata_lu as lu;
use jobsheet_client::{Badge, Row, State};
use jobsheet_domain::{Action, Intent, Job, JobId, Life, Step, VisitId};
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
    fn new(id: JobId) -> Self {
        let session = Session::current();
        let row = session.select(move |state| state.job(id).cloned());
        Self { id, session, row }
    }

    /// Part of the job, or its default in the moment after the job has gone.
    fn select<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Row, &State) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        let select = move |state: &State| state.job(self.id).map(|row| read(row, state));
        self.session
            .select(move |state| select(state).unwrap_or_default())
    }

    /// Part of the job as it is now, with no subscription.
    fn peek<T>(self, read: impl FnOnce(&Job) -> Option<T>) -> Option<T> {
        self.session.peek(|state| read(&state.job(self.id)?.job))
    }

    /// The badge for those of the job's intents that `is_about` picks.
    fn badge(self, is_about: impl Fn(&Intent) -> bool + Send + Sync + 'static) -> Memo<Badge> {
        self.session
            .select(move |state| state.badge_where(self.id, &is_about))
    }

    /// The reducer knows who may do what, so ask it.
    fn allows(self, action: Action) -> Memo<bool> {
        self.select(move |row, state| !row.has_departed && state.allows(&row.job, action.clone()))
    }

    /// The visit that the user's actions are about.
    fn own_visit(self) -> VisitId {
        let viewer = self.session.peek(State::audience);
        let visit = self.peek(|job| job.visit_for(viewer).map(|visit| visit.id));
        visit.unwrap_or(self.id.first_visit())
    }

    fn step_actions(self, visit: VisitId, step: Step) -> Vec<Action> {
        let me = self.session.peek(|state| state.me().id);
        let actions = self.peek(|job| Some(job.step_actions(me, visit, step)));
        actions.unwrap_or_else(|| vec![Action::Step { visit, step }])
    }

    fn draft(self, form: &str) -> Draft {
        Draft::new(self.session, format!("{form}/{}", self.id))
    }
}

#[component]
pub fn JobPage() -> impl IntoView {
    super::for_param("id", |id| {
        let job = Shown::new(id.parse().ok()?);
        let is_held = Memo::new(move |_| job.row.read().is_some());
        let is_loaded = job.session.select(|state| state.is_loaded());
        let body = move || match is_held.get() {
            true => view! { <Held job /> }.into_any(),
            false if is_loaded.get() => view! { <Absent job /> }.into_any(),
            false => ().into_any(),
        };
        let page = view! {
            <div class="page job">
                <BackLink href="/" label="All jobs" />
                {body}
            </div>
        };
        Some(page.into_any())
    })
}

#[component]
fn Held(job: Shown) -> impl IntoView {
    let title = job.select(|row, _| words::title(&row.job.details.title));
    let badge = job.session.select(move |state| state.badge(job.id));
    let plan = job.select(|row, state| {
        let visit = row.job.visit_for(state.audience());
        let engineer = match visit.filter(|_| !row.has_departed) {
            None => "Not on your list".into(),
            Some(visit) => words::assignee(visit, state),
        };
        (words::schedule(visit.and_then(|it| it.schedule)), engineer)
    });
    let chip = move || {
        let row = job.row.get().filter(|row| !row.has_departed)?;
        let status = job_chip(&row.job, job.session.peek(State::audience));
        Some((status, row.job.is_urgent.then(urgent_chip)))
    };
    let reference = job.select(|row, _| row.job.details.reference.clone());
    let reference = move || {
        let text = Some(reference.get()).filter(|text| !text.is_empty())?;
        Some(view! { <span dir="auto">{format!("Ref. {text}")}</span> })
    };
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
                {reference}
            </p>
            <p class="job-state">{chip} {move || view! { <SyncBadge badge=badge.get() /> }}</p>
        </header>
        <steps::Steps job />
        {move || notice.get().map(|text| view! { <Notice icon=lu::LuInfo>{text}</Notice> })}
        <AttentionList unit=job.id.into() />
        <TimerWarning />
        <site::Hazards job />
        <Jumps />
        <div class="columns">
            <div class="stack">
                <customer::Customer job />
                <site::Site job />
                <checklist::Checklists job />
                <extras::Extras job />
            </div>
            <div class="stack">
                <photos::Photos job />
                <parts::Parts job />
                <Card title="Finish">
                    <div class="buttons">
                        <a class="button" href=format!("/jobs/{}/report", job.id)>
                            <Icon icon=lu::LuSignature />
                            "Report and signatures"
                        </a>
                    </div>
                    <outcome::Outcome job />
                </Card>
                <time::Time job />
                <visits::Visits job />
                <Card title="Timeline">
                    <note::NewNote job />
                    <timeline::Timeline job />
                </Card>
                <manage::Manage job />
            </div>
        </div>
    }
}

/// The page is several screens long on a phone.
#[component]
fn Jumps() -> impl IntoView {
    let places = [
        ("Checks", ".checklist, .photos"),
        ("Photos", ".photos"),
        ("Parts", ".parts"),
        ("Finish", "[href$='/report']"),
        ("Notes", ".timeline"),
    ];
    let jump = |(label, selector): (&'static str, &'static str)| {
        let go = move |_| {
            let found = document().query_selector(selector).ok().flatten();
            let card = found.and_then(|it| it.closest(".card").ok()?);
            card.iter().for_each(web_sys::Element::scroll_into_view);
        };
        view! { <button on:click=go>{label}</button> }
    };
    view! {
        <div class="jumps" role="group" aria-label="Go to">
            {places.map(jump)}
        </div>
    }
    .into_any()
}

fn notice(job: &Job, has_departed: bool) -> Option<String> {
    Some(match &job.life {
        _ if has_departed => "This job has left your list, and is shown as you last had it. \
            Whatever you record on it still reaches the office."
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
        let item = state.attention().find(|item| item.unit() == job.id.into());
        item.map_or("This job is not on this device".into(), |item| {
            words::title(&item.title)
        })
    });
    view! {
        <PageTitle title />
        <Notice icon=lu::LuInfo>
            "It may have been reassigned or deleted, or it may not have downloaded yet."
        </Notice>
        <AttentionList unit=job.id.into() />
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
