//! The first jobs as they would be, and the rows that are left out.

use super::{run::Import, words};
use crate::{
    components::{Card, Icon},
    state::Session,
    words::{DOWNLOAD_REFUSED, capitalised, count, person, quoted, schedule},
};
use icondata_lu as lu;
use jobsheet_browser::page;
use jobsheet_import::{BadRow, Preview, Row};
use leptos::prelude::*;

pub fn first_jobs(preview: &Preview) -> AnyView {
    let session = Session::current();
    let line = |Row { job, .. }: &Row| {
        let details = &job.details;
        let engineer = job
            .engineer
            .map(|it| session.peek(|state| person(Some(it), state)));
        let mut facts = vec![
            details.reference.clone(),
            details.customer.clone(),
            details.address.clone(),
        ];
        facts.extend([
            engineer.unwrap_or("Unassigned".into()),
            schedule(job.schedule),
        ]);
        facts.retain(|fact| !fact.is_empty());
        view! {
            <li>
                <div class="line-body">
                    <strong dir="auto">{details.title.clone()}</strong>
                    <p class="muted">{facts.join(" · ")}</p>
                </div>
            </li>
        }
    };
    let lines = preview.first_good.iter().map(line).collect_view();
    let doubt = |(status, rows): &(String, usize)| {
        let (status, rows) = (quoted(status), count(*rows, "row"));
        let text = format!("The status {status} is not known, and leaves a job open: {rows}.");
        view! { <p class="muted">{text}</p> }
    };
    let doubts = preview.unknown_statuses.iter().map(doubt).collect_view();
    view! {
        <Card title="Preview">
            {doubts} <ul class="lines import-text" aria-label="First jobs">
                {lines}
            </ul>
        </Card>
    }
    .into_any()
}

pub fn bad_rows(import: Import, preview: &Preview) -> AnyView {
    let session = Session::current();
    let download = move |_| {
        let file = import.bad_rows.get_value();
        if !file.is_some_and(|file| page::download_blob("bad-rows.csv", &file)) {
            session.alert.set(Some(DOWNLOAD_REFUSED.into()));
        }
    };
    let line = |row: &BadRow| view! { <li>{capitalised(&row.to_string())}</li> };
    let lines = preview.first_bad.iter().map(line).collect_view();
    let unlisted = words::unlisted(preview).map(|text| view! { <p class="muted">{text}</p> });
    view! {
        <Card title=words::bad_rows(preview)>
            <div class="buttons">
                <button class="button" on:click=download>
                    <Icon icon=lu::LuDownload />
                    "Download to fix"
                </button>
            </div>
            <ul class="lines import-text" aria-label="Bad rows">
                {lines}
            </ul>
            {unlisted}
        </Card>
    }
    .into_any()
}
