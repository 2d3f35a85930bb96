//! A site's earlier visits, a line each until one is opened.

use super::{Held, controls::Pages};
use crate::{
    components::{Each, Icon, When, defect_line},
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_browser::time;
use jobsheet_domain::{AssetId, Finding, JobId, PastVisit, Record, VisitId};
use leptos::prelude::*;

const PAGE_VISITS: usize = 5;

/// On a job's page it leaves out that `job`, and puts the visits to its `asset` first.
#[component]
pub fn History(
    site: Held,
    #[prop(optional)] job: Option<JobId>,
    #[prop(optional_no_strip)] asset: Option<AssetId>,
) -> impl IntoView {
    let pages = Pages::of(PAGE_VISITS);
    let is_to_asset = move |past: &PastVisit| asset.is_some() && past.asset == asset;
    let visits = move || {
        let site = site.get();
        let others = || history(site.as_deref()).filter(|past| Some(past.job) != job);
        let first = others().filter(|past| is_to_asset(past));
        let rest = others().filter(|past| !is_to_asset(past));
        Vec::from_iter(first.chain(rest).map(|past| past.visit))
    };
    let total = Signal::derive(move || visits().len());
    let shown = move || Vec::from_iter(visits().into_iter().take(pages.shown()));
    let line = move |visit: VisitId| {
        let is_opened = RwSignal::new(false);
        let past = move || {
            let site = site.get();
            let past = history(site.as_deref()).find(|past| past.visit == visit);
            past.cloned()
        };
        let body = move || is_opened.get().then(past)?.map(|past| account(past, site));
        view! {
            <li>
                <details on:toggle=move |_| is_opened.set(true)>
                    <summary>
                        {move || past().map(|past| summary(&past, is_to_asset(&past)))}
                        <Icon icon=lu::LuChevronDown />
                    </summary>
                    {body}
                </details>
            </li>
        }
    };
    view! {
        <ul class="lines past-visits" aria-label="Earlier visits">
            <Each of=shown key=|visit| *visit children=line />
        </ul>
        <When holds=move || total.get() == 0>
            <p class="muted">"No earlier visits."</p>
        </When>
        {pages.more("Show more visits", total)}
    }
    .into_any()
}

fn history(site: Option<&Record>) -> impl Iterator<Item = &PastVisit> {
    let site = site.and_then(Record::site);
    site.into_iter().flat_map(|site| &site.history)
}

fn summary(past: &PastVisit, is_to_asset: bool) -> AnyView {
    let engineer = Session::current().read(|state| words::person(past.engineer, state));
    let (day, outcome) = (time::day(past.ended_ms), words::visit_status(past.status));
    let findings = past.findings.iter();
    let defects = findings.filter(|it| it.item.is_defect(&it.value)).count();
    view! {
        <span class="line-body">
            <strong dir="auto">{past.title.clone()}</strong>
            <span class="muted">{format!("{day} · {engineer} · {outcome}")}</span>
            {is_to_asset.then(|| view! { <span class="chip active">"This asset"</span> })}
            {(defects > 0).then(|| defect_line(words::count(defects, "defect")))}
        </span>
    }
    .into_any()
}

fn account(past: PastVisit, site: Held) -> AnyView {
    let asset = past.asset.zip(site.get());
    let asset = asset.and_then(|(id, site)| site.asset(id).map(words::record::asset));
    let parts = past
        .parts
        .iter()
        .map(|(part, quantity)| entry(format!("{quantity} × {}", words::part(part)), None));
    let entries = Vec::from_iter(past.findings.iter().map(finding).chain(parts));
    let is_blank = past.notes.is_empty() && entries.is_empty();
    view! {
        <div class="stack">
            <p class="prose muted" dir="auto">
                {asset.unwrap_or_default()}
            </p>
            <p class="prose" dir="auto">
                {past.notes}
            </p>
            {(!entries.is_empty()).then(|| view! { <ul>{entries}</ul> })}
            {is_blank.then(|| view! { <p class="muted">"No notes, readings or parts."</p> })}
        </div>
    }
    .into_any()
}

fn finding(Finding { item, value }: &Finding) -> AnyView {
    let text = format!("{}: {}", item.label, words::value(item, value));
    entry(text, words::defect(item, value))
}

fn entry(text: String, fault: Option<String>) -> AnyView {
    view! {
        <li>
            <span dir="auto">{text}</span>
            " "
            {fault.map(defect_line)}
        </li>
    }
    .into_any()
}
