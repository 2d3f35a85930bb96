//! Importing jobs from a CSV file.

mod parser;
mod questions;
mod queue;
mod rows;
mod run;
mod saved;
mod words;

pub use parser::serve_parser;

use super::remote::{Fetched, Remote};
use crate::{
    components::{FilePicker, FormError, Notice, PageTitle, When},
    state::Session,
};
use icondata_lu as lu;
use jobsheet_client::State;
use leptos::prelude::*;
use questions::Questions;
use run::{Import, Phase};
use saved::Progress;
use web_sys::File;

pub fn page() -> AnyView {
    // Until then the device may lack the firm's people and its time zone.
    let is_filled = Session::current().select(State::is_filled);
    let waiting = || view! { <p class="muted">"Waiting for the firm’s jobs to download…"</p> };
    view! {
        <div class="page narrow">
            <PageTitle title="Import jobs" />
            <When holds=is_filled fallback=waiting>
                <Steps />
            </When>
        </div>
    }
    .into_any()
}

#[component]
fn Steps() -> impl IntoView {
    let import = Import::current();
    let emails = Remote::get(|| "/api/v1/emails".into());
    Effect::new(move || {
        if let Fetched::Ready(emails) = &*emails.fetched.read() {
            import.learn_emails(emails);
        }
    });
    let is_undecided = Memo::new(move |_| import.file().is_some_and(|it| it.progress.is_none()));
    let name = Memo::new(move |_| import.file().map_or("File".into(), |file| file.name));
    let error = RwSignal::new(None);
    Effect::new(move || error.set(import.obstacle.get().map(|it| it.sentence)));
    let rows = move || {
        let preview = import.preview.read();
        let preview = preview
            .as_ref()
            .filter(|_| import.obstacle.read().is_none())?;
        let shows_jobs = is_undecided.get() && preview.good_count > 0;
        Some((
            shows_jobs.then(|| rows::first_jobs(preview)),
            (preview.bad_count > 0).then(|| rows::bad_rows(import, preview)),
        ))
    };
    view! {
        <section class="card">
            <h2 class="import-text">{name}</h2>
            <div role="status">{move || status(import)}</div>
            <FormError error />
            {buttons(import)}
        </section>
        <When holds=is_undecided>
            <Questions import />
        </When>
        {rows}
    }
    .into_any()
}

fn status(import: Import) -> AnyView {
    let total = import.preview.read().as_ref().map_or(0, |it| it.good_count);
    match (import.phase.get(), import.file().and_then(|it| it.progress)) {
        (Phase::Reading, _) => bar("Reading the file…".into(), None, 1),
        (Phase::Ended(progress), _) => outcome(progress, import.doubts()),
        (_, Some(progress)) if total > 0 => {
            bar(words::progress(progress, total), Some(progress.rows), total)
        }
        _ => view! { <p class="muted">{words::introduction()}</p> }.into_any(),
    }
}

fn bar(text: String, value: Option<usize>, max: usize) -> AnyView {
    view! { <label class="progress">{text} <progress max=max value=value></progress></label> }
        .into_any()
}

fn outcome(progress: Progress, mut doubts: Vec<String>) -> AnyView {
    let unnamed = progress.doubted.saturating_sub(doubts.len());
    doubts.extend((unnamed > 0).then(|| words::more_doubts(unnamed)));
    let line = |text| view! { <p class="import-text">{text}</p> };
    let caveat = "They sync like any other change. Any that the office turns out to have already \
                  are left as they are.";
    view! {
        <Notice icon=lu::LuCheck>
            <strong>{words::outcome(progress)}</strong>
            {(progress.added > 0).then(|| view! { <p>{caveat}</p> })}
            {doubts.into_iter().map(line).collect_view()}
        </Notice>
    }
    .into_any()
}

fn buttons(import: Import) -> AnyView {
    let has_file = Memo::new(move |_| import.file().is_some());
    let on_pick = Callback::new(move |files: Vec<File>| {
        files
            .into_iter()
            .take(1)
            .for_each(|file| import.choose(file));
    });
    let stop = move || import.phase.set(Phase::Stopping);
    let buttons = move || {
        match (import.phase.get(), has_file.get()) {
        (Phase::Importing, _) => vec![button("button", "Stop".into(), stop)],
        (Phase::Stopping, _) | (Phase::Reading, false) => Vec::new(),
        (_, false) => vec![
            view! { <FilePicker label="Choose a file" icon=lu::LuFileUp accept=".csv,.tsv,.txt" on_pick /> }.into_any(),
        ],
        (phase, true) => {
            let next = (phase == Phase::Idle).then(|| next_step(import)).flatten();
            let cancel = button("button", "Cancel".into(), move || import.clear());
            next.into_iter().chain([cancel]).collect()
        }
    }
    };
    view! { <div class="buttons">{buttons}</div> }.into_any()
}

fn next_step(import: Import) -> Option<AnyView> {
    match (&*import.obstacle.read(), &*import.preview.read()) {
        (Some(obstacle), _) if obstacle.question.is_none() => {
            Some(button("button", "Try again".into(), move || import.read()))
        }
        (None, Some(preview)) if preview.good_count > 0 => {
            Some(button("button primary", words::start(preview), move || {
                import.start()
            }))
        }
        _ => None,
    }
}

fn button(class: &'static str, label: String, press: impl Fn() + 'static) -> AnyView {
    view! {
        <button class=class on:click=move |_| press()>
            {label}
        </button>
    }
    .into_any()
}
