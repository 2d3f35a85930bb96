//! `/office/trail?job=ID`: everything that was done or tried on one job.

use super::{Entry, Page, cursor_query, next_link, search::card};
use crate::{
    components::PageTitle,
    office::{
        query_value,
        remote::{Fetched, Remote},
    },
    pages::NotFound,
    state::Session,
};
use jobsheet_domain::{Job, JobId};
use leptos::prelude::*;

const PAGE_ENTRIES: usize = 200;

pub fn trail() -> AnyView {
    let job = query_value("job");
    let draw = move || match job.get().parse() {
        Ok(job) => untrack(|| page(job)),
        Err(_) => NotFound().into_any(),
    };
    draw.into_any()
}

fn page(id: JobId) -> AnyView {
    let (session, cursor) = (Session::current(), cursor_query());
    // Either may mean that the server has more to tell.
    let local = session.select(move |state| (state.job(id).cloned(), state.entries_of(id).count()));
    let ask = move |rest: &str| local.with(|_| format!("/api/v1/jobs/{id}{rest}"));
    let job = Remote::<Job>::get(move || ask(""));
    let entries = Remote::<Page<Entry>>::get(move || {
        ask(&format!("/audit?limit={PAGE_ENTRIES}{}", cursor.get()))
    });
    // A deleted job has a trail but no summary.
    let summary = move || match &*job.fetched.read() {
        Fetched::Ready(job) => Some(card(job, ().into_any())),
        _ => None,
    };
    // It takes an intent to close a job, so that one has gone if only the creation is left.
    let trimmed = move || match (&*job.fetched.read(), &*entries.fetched.read()) {
        (Fetched::Ready(job), Fetched::Ready(page))
            if !job.is_open() && page.items.len() == 1 && cursor.read().is_empty() =>
        {
            Some(
                view! { <p class="muted">"The rest of this job’s trail is too old to have been kept."</p> },
            )
        }
        _ => None,
    };
    let lines = move |page: &Page<Entry>| {
        let line = |entry: &Entry| view! { <li>{session.peek(|state| entry.view(id, state))}</li> };
        view! {
            <ol class="card trail" aria-label="Audit trail">
                {Vec::from_iter(page.items.iter().map(line))}
            </ol>
            {next_link(page.next.as_ref(), "Later changes", format!("job={id}"))}
        }
        .into_any()
    };
    view! {
        <div class="page narrow">
            <PageTitle title="Audit trail" />
            {summary}
            {entries.view(lines)}
            {trimmed}
        </div>
    }
    .into_any()
}
