//! `/jobs/ID/report`: what the customer reads, signs and keeps. The browser prints it, and so a
//! PDF has every script that the screen can show.

mod findings;
mod heading;
mod pad;
mod sheet;
mod signatures;
mod work;

use super::{
    Shown,
    photos::{self, Shot, Shots},
    steps::Steps,
};
use crate::{
    components::{BackLink, Each, Icon, Notice, PageTitle, Pictures, When},
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_browser::page;
use jobsheet_domain::{Line, Signer};
use leptos::prelude::*;
use sheet::{Sheet, Signed};

#[component]
pub fn ReportPage() -> impl IntoView {
    crate::pages::for_param("id", |id| {
        let job = Shown::new(id.parse().ok()?);
        // Until the records are there, a signature would leave the asset out.
        let is_loaded = Session::current().select(|state| state.is_loaded());
        let absent = move || is_loaded.get().then_some("This job is not on this device.");
        let page = view! {
            <div class="page job narrow">
                <BackLink href=format!("/jobs/{id}") label="Back to the job" />
                <When
                    holds=move || is_loaded.get() && job.row.read().is_some()
                    fallback=move || absent
                >
                    <Report job />
                </When>
            </div>
        };
        Some(page.into_any())
    })
}

#[component]
fn Report(job: Shown) -> impl IntoView {
    let pictures = Pictures::default();
    provide_context(pictures);
    let title = job.select(|row, _| format!("Report: {}", words::title(&row.job.details.title)));
    let records = job.session.select(|state| state.records_version());
    let signed = Memo::new(move |_| {
        records.get();
        let (row, now_ms) = (job.row.get()?, job.session.now_ms.get());
        Some(
            job.session
                .peek(|state| Signed::of(&row.job, state, now_ms)),
        )
    });
    let draw = move |sections: fn(&Sheet) -> Vec<AnyView>| {
        move || {
            records.get();
            let (row, signed) = (job.row.get()?, signed.get()?);
            Some(
                job.session
                    .peek(|state| sections(&Sheet::new(&row.job, state, &signed))),
            )
        }
    };
    let body = |sheet: &Sheet| {
        let parts = [heading::sections, findings::sections, work::sections];
        parts.iter().flat_map(|sections| sections(sheet)).collect()
    };
    let shots = Shots::of(job);
    let figure = move |first: Shot| {
        let (line, shot) = (Line::Evidence(first.id), shots.follow(first));
        view! {
            <figure>
                {photos::picture(job, shot, true)}
                <figcaption dir="auto">
                    {move || shot.read().label.clone()} {move || signed.get()?.mark(&[line])}
                </figcaption>
            </figure>
        }
    };
    let is_waiting = move || pictures.loading.get() + job.session.intake.waiting(job.id) > 0;
    view! {
        <header class="page-head">
            <PageTitle title />
            <button class="button" disabled=is_waiting on:click=|_| page::print()>
                <Icon icon=lu::LuPrinter />
                {move || if is_waiting() { "Loading photos…" } else { "Print or save PDF" }}
            </button>
        </header>
        <When holds=move || !is_waiting() && pictures.missing.get() != 0>
            <Notice icon=lu::LuImageOff>
                {move || words::count(pictures.missing.get(), "photo")}
                " could not be loaded, and would be missing from the PDF. "
                <button class="button" on:click=move |_| pictures.look_again.notify()>
                    "Try again"
                </button>
            </Notice>
        </When>
        <div class="report" role="document" aria-label="Report">
            {draw(body)}
            <When holds=move || !shots.0.read().is_empty()>
                <section>
                    <h2>"Photos"</h2>
                    <div class="figures">
                        <Each of=move || shots.0.get() key=|shot| shot.id children=figure />
                    </div>
                </section>
            </When>
            {draw(signatures::sections)}
        </div>
        <pad::Sign job signer=Signer::Customer />
        <pad::Sign job signer=Signer::Engineer />
        <Steps job />
    }
    .into_any()
}
