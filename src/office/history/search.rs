//! `/office/search`: every job that was ever raised.

use super::{Page, cursor_query, job_title, next_link, trail_href, words};
use crate::{
    components::{EmptyState, PageTitle, TextField, job_chip, on_submit},
    office::{query_value, remote::Remote},
    state::Session,
};
use icondata_lu as lu;
use jobsheet_domain::{Audience, Job};
use leptos::prelude::*;
use leptos_router::{hooks::use_navigate, location::Url};

const PAGE_JOBS: usize = 25;
/// The most that the server takes.
const SEARCH_CHARS: usize = 200;

pub fn search() -> AnyView {
    let (asked, cursor) = (query_value("q"), cursor_query());
    let typed = RwSignal::new(String::new());
    Effect::new(move || typed.set(asked.get()));
    let query = |text: &str| {
        let text = String::from_iter(text.trim().chars().take(SEARCH_CHARS));
        format!("q={}", Url::escape(&text))
    };
    let found = Remote::<Page<Job>>::get(move || {
        let (query, cursor) = (query(&asked.read()), cursor.get());
        format!("/api/v1/jobs?{query}&limit={PAGE_JOBS}{cursor}")
    });
    let navigate = use_navigate();
    let ask = on_submit(move || {
        let query = query(&typed.read_untracked());
        navigate(&format!("/office/search?{query}"), Default::default());
        found.reload();
    });
    let results = move |page: &Page<Job>| {
        if page.items.is_empty() {
            let hint = "A job must have every word, in its details or its notes.";
            return view! { <EmptyState icon=lu::LuSearch title="No jobs found" hint /> }
                .into_any();
        }
        let results = Vec::from_iter(page.items.iter().map(result));
        // Two searches can have the same first page, which is then not drawn again.
        let next = page.next.clone();
        let next = move || next_link(next.as_ref(), "Older jobs", query(&asked.read()));
        (results, next).into_any()
    };
    view! {
        <div class="page narrow">
            <PageTitle title="Search all jobs" />
            <form class="history-search" role="search" on:submit=ask>
                <TextField
                    label="Words to find"
                    placeholder="Title, reference, address or note"
                    value=typed
                    on_input=move |text| typed.set(text)
                />
                <button class="button primary">"Search"</button>
            </form>
            {found.view(results)}
        </div>
    }
    .into_any()
}

fn result(job: &Job) -> AnyView {
    let link = view! {
        <a class="record-link" href=trail_href(job.id)>
            "Audit trail"
        </a>
    };
    card(job, link.into_any())
}

pub(super) fn card(job: &Job, rest: AnyView) -> AnyView {
    let summary = Session::current().peek(|state| words::summary(job, state));
    view! {
        <article class="card history-job">
            <header>
                {job_title(job.id, &job.details.title)} {job_chip(job, Audience::Office)}
            </header>
            <p class="muted" dir="auto">
                {summary}
            </p>
            {rest}
        </article>
    }
    .into_any()
}
