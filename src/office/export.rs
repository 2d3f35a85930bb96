//! Downloading jobs, time and parts as CSV, from the server.

use crate::{
    components::{Card, FormError, Icon, Kind, Notice, PageTitle, TextField},
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_browser::{account::AccountError, page, remote};
use jobsheet_client::State;
use leptos::{prelude::*, task::spawn_local};

/// Each sheet's name in the API, and what it holds.
const SHEETS: [(&str, &str); 3] = [
    (
        "jobs",
        "One row for each job. The file can be imported again.",
    ),
    (
        "time",
        "One row for each block of travel or work, for payroll.",
    ),
    ("parts", "One row for each use of a part, for invoicing."),
];
const UNREACHABLE: &str = "Nothing was downloaded. An export needs a signal.";

pub fn page() -> AnyView {
    let (from, to) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let (error, fetching) = (RwSignal::new(None), RwSignal::new(None));
    let export = move |sheet: &'static str| {
        let (from, to) = (from.get_untracked(), to.get_untracked());
        error.set(None);
        fetching.set(Some(sheet));
        spawn_local(async move {
            let outcome = download(sheet, &from, &to).await;
            error.try_set(outcome.err());
            fetching.try_set(None);
        });
    };
    let line = move |(sheet, holds): (&'static str, &'static str)| {
        let label = move || match fetching.get() == Some(sheet) {
            true => "Fetching…".to_owned(),
            false => format!("Export {sheet}"),
        };
        view! {
            <li>
                <p class="line-body">{holds}</p>
                <button
                    class="button"
                    disabled=move || fetching.read().is_some()
                    on:click=move |_| export(sheet)
                >
                    <Icon icon=lu::LuDownload />
                    {label}
                </button>
            </li>
        }
    };
    view! {
        <div class="page narrow">
            <PageTitle title="Export" />
            {unsent_warning()}
            <Card title="CSV files">
                <p class="muted">
                    "These come from the server, so they need a signal. Leave a date empty for no limit."
                </p>
                <div class="field-row">
                    <TextField
                        label="From"
                        kind=Kind::Date
                        value=from
                        on_input=move |day| from.set(day)
                    />
                    <TextField
                        label="To"
                        kind=Kind::Date
                        value=to
                        on_input=move |day| to.set(day)
                    />
                </div>
                <FormError error />
                <ul class="lines export-sheets">{SHEETS.map(line)}</ul>
            </Card>
        </div>
    }
    .into_any()
}

fn unsent_warning() -> impl IntoView {
    let unsent = Session::current().select(State::unsent_count);
    let warning = |unsent| {
        let changes = words::count(unsent, "change");
        let text = format!("An export will leave out {changes} that only this device has.");
        view! { <Notice icon=lu::LuTriangleAlert>{text}</Notice> }
    };
    move || Some(unsent.get()).filter(|unsent| *unsent > 0).map(warning)
}

async fn download(sheet: &str, from: &str, to: &str) -> Result<(), String> {
    if !to.is_empty() && from > to {
        return Err("“From” must not be after “To”.".into());
    }
    let file = remote::get_file(&format!("/api/v1/export/{sheet}?from={from}&to={to}")).await;
    let file = file.map_err(|error| match error {
        AccountError::Unreachable => UNREACHABLE.into(),
        refusal => format!("Nothing was downloaded. {}", words::account(&refusal)),
    })?;
    let parts = [sheet, from, to].into_iter().filter(|it| !it.is_empty());
    let name = format!("{}.csv", Vec::from_iter(parts).join("_"));
    let has_begun = page::download_blob(&name, &file);
    has_begun
        .then_some(())
        .ok_or(words::DOWNLOAD_REFUSED.into())
}
