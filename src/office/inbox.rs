//! `/inbox`: evidence that arrived after its job had moved, and engineers' rejections.

use super::history::Rejections;
use crate::{
    components::{BackLink, Each, EmptyState, PageTitle, When, flag_line},
    pages::records::Pages,
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_client::Row;
use jobsheet_domain::{Event, Job, Stamp};
use leptos::prelude::*;
use std::sync::Arc;

const PAGE_JOBS: usize = 20;

pub fn page() -> AnyView {
    let session = Session::current();
    let (rows, pages) = (
        session.select(|state| state.flagged()),
        Pages::of(PAGE_JOBS),
    );
    let shown = move || Vec::from_iter(rows.read().iter().take(pages.shown()).cloned());
    let rejections = Rejections::watch();
    let is_empty = session
        .select(move |state| state.is_loaded() && rows.read().is_empty() && rejections.are_none());
    view! {
        <div class="page narrow">
            <BackLink href="/board" label="Board" />
            <PageTitle title="Inbox" />
            // A row is replaced when its job changes, so its address says when to draw it again.
            <Each
                of=shown
                key=|row| Arc::as_ptr(row).addr()
                children=move |row| item(session, row)
            />
            {pages.more("Show more", Signal::derive(move || rows.read().len()))}
            {rejections.view()}
            <When holds=is_empty>
                <EmptyState
                    icon=lu::LuInbox
                    title="Nothing to look at"
                    hint="Work that is rejected, or arrives after its job has moved, appears here."
                />
            </When>
        </div>
    }
    .into_any()
}

fn item(session: Session, row: Arc<Row>) -> AnyView {
    let line = |(stamp, what, text): (Stamp, String, String)| {
        let by = session.peek(|state| words::person(Some(stamp.by), state));
        view! {
            <li>
                <strong>{what}</strong>
                <p class="prose" dir="auto">
                    {text}
                </p>
                <p class="muted">{format!("{by} · {}", words::moment(stamp.done_ms))}</p>
                {stamp.flag.map(flag_line)}
            </li>
        }
    };
    let (id, title) = (row.job.id, words::title(&row.job.details.title));
    let lines = Vec::from_iter(flagged(&row.job).into_iter().map(line));
    view! {
        <article class="card">
            <h2>
                <a href=format!("/jobs/{id}")>{title}</a>
            </h2>
            <ul class="lines records">{lines}</ul>
            <div class="buttons">
                <button
                    class="button primary"
                    on:click=move |_| session.press(id, row.job.acceptance())
                >
                    "Accept"
                </button>
            </div>
        </article>
    }
    .into_any()
}

/// Each piece of evidence that awaits the office, with what it is and what it says.
fn flagged(job: &Job) -> Vec<(Stamp, String, String)> {
    let mut found = Vec::new();
    for happening in job.timeline.iter().filter(|it| it.stamp.awaits_office()) {
        let heading = || words::event(&happening.event).unwrap_or_default();
        let (what, text) = match &happening.event {
            Event::Note { text, .. } => (heading(), text.clone()),
            Event::Time(block) => (
                words::activity(block.activity).into(),
                words::span(block.span),
            ),
            Event::Photo { photo, .. } => ("Took a photo".into(), photo.caption.clone()),
            _ => (heading(), String::new()),
        };
        found.push((happening.stamp, what, text));
    }
    for list in &job.checklists {
        let items = list.items();
        for answer in list.answers.iter().filter(|it| it.stamp.awaits_office()) {
            let (_, item) = &items[usize::from(answer.item)];
            let text = answer.value.as_ref().map(|value| words::value(item, value));
            found.push((
                answer.stamp,
                item.label.clone(),
                text.unwrap_or("Cleared".into()),
            ));
        }
    }
    found
}
