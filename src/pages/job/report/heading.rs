//! Who did the job, for whom, where and on what.

use super::sheet::{Sheet, cell, section, table};
use crate::words;
use jobsheet_browser::time;
use jobsheet_domain::{Kind, Life, Line, Property, RecordId, Visit};
use leptos::prelude::*;

/// Enough of a job's id to quote over the phone.
const REFERENCE_CHARS: usize = 8;

pub fn sections(sheet: &Sheet) -> Vec<AnyView> {
    let blocks = [Some(job(sheet)), asset(sheet)].into_iter().flatten();
    let blocks = view! { <div class="blocks">{blocks.collect_view()}</div> }.into_any();
    let columns = ["Engineer", "Date", "Outcome"];
    let rows = sheet.job.visits.iter().map(|it| visit(sheet, it)).collect();
    let visits = table("Visits", &columns, rows);
    [letterhead(sheet), blocks]
        .into_iter()
        .chain(visits)
        .collect()
}

fn letterhead(Sheet { job, state, .. }: &Sheet) -> AnyView {
    let record = state.record(RecordId::LETTERHEAD);
    let get = |property| record.map_or("", |record| record.properties.get(property));
    let name = match get(Property::Name) {
        "" => &state.profile().firm_name,
        name => name,
    };
    let logo = Some(get(Property::Logo)).filter(|logo| !logo.is_empty());
    let logo =
        logo.map(|png| view! { <img src=format!("data:image/png;base64,{png}") alt="Logo" /> });
    let contact = [
        Property::Address,
        Property::Phone,
        Property::Email,
        Property::Registration,
    ];
    let contact = contact.map(get).into_iter().filter(|text| !text.is_empty());
    let reference = job.id.to_string()[..REFERENCE_CHARS].to_uppercase();
    view! {
        <header>
            {logo} <div>
                <strong>{cell(name.into())}</strong>
                <p class="muted">{cell(Vec::from_iter(contact).join(" · "))}</p>
            </div> <div class="reference">
                <strong>"Service report"</strong>
                <p class="muted">{format!("Job {reference}")}</p>
            </div>
        </header>
    }
    .into_any()
}

fn job(sheet: &Sheet) -> AnyView {
    let details = &sheet.job.details;
    let site = sheet.state.site_of(sheet.job);
    let address = match (details.address.as_str(), site) {
        ("", Some(site)) => site.properties.get(Property::Address),
        (address, _) => address,
    };
    let shown = [
        ("Work", details.title.as_str()),
        ("Customer", &details.customer),
        ("Site", site.map_or("", |site| site.name())),
        ("Address", address),
        ("Request", &details.description),
    ];
    facts("Job", &shown, sheet.signed.mark(&[Line::Details]))
}

fn asset(sheet: &Sheet) -> Option<AnyView> {
    let properties = &sheet.state.asset_of(sheet.job)?.properties;
    let shown = Kind::Asset.properties().iter();
    let shown = Vec::from_iter(shown.map(|it| (words::record::property(*it), properties.get(*it))));
    Some(facts("Asset", &shown, sheet.signed.mark(&[Line::Asset])))
}

fn facts(title: &str, facts: &[(&'static str, &str)], mark: Option<AnyView>) -> AnyView {
    let given = facts.iter().filter(|(_, text)| !text.is_empty());
    let pairs = given.map(|&(label, text)| {
        view! {
            <dt>{label}</dt>
            <dd>{cell(text.into())}</dd>
        }
    });
    let body = view! {
        <dl class="facts">{pairs.collect_view()}</dl>
        {mark}
    };
    section(title.into(), body.into_any())
}

fn visit(sheet: &Sheet, visit: &Visit) -> Vec<AnyView> {
    let Sheet { job, state, .. } = sheet;
    let record = visit
        .engineer
        .and_then(|it| state.record(RecordId::registration(it)));
    let mut engineer = words::assignee(visit, state);
    match record.map_or("", |record| record.properties.get(Property::Registration)) {
        "" => {}
        number => engineer += &format!("\nRegistration {number}"),
    }
    let ending = job.ending(visit.id);
    let planned_ms = visit.schedule.map(|schedule| schedule.start_ms);
    let date_ms = ending.map(|it| it.stamp.done_ms).or(planned_ms);
    let outcome = match job.life {
        Life::Cancelled { .. } if ending.is_none() => "Cancelled",
        _ => words::visit_status(visit.status),
    };
    let lines = Vec::from_iter(ending.map(|it| Line::Evidence(it.id)));
    vec![
        cell(engineer),
        cell(date_ms.map_or("To be arranged".into(), time::date)),
        sheet.marked(outcome.into(), &lines),
    ]
}
