//! Who did the job, for whom, where and on what.

use super::sheet::{Sheet, cell, section, table};
use crate::words;
use jobsheet_browser::time;
use jobsheet_domain::{Kind, Life, Line, Property, RecordId, Setting, UserId, Visit};
use leptos::prelude::*;

/// Enough of a job's id to quote over the phone.
const REFERENCE_CHARS: usize = 8;

pub fn sections(sheet: &Sheet) -> Vec<AnyView> {
    let setting = sheet.state.setting_of(sheet.job);
    let blocks = [Some(job(sheet, &setting)), asset(sheet, &setting)]
        .into_iter()
        .flatten();
    let blocks = view! { <div class="blocks">{blocks.collect_view()}</div> }.into_any();
    let columns = ["Engineer", "Date", "Outcome"];
    let rows = sheet.job.visits.iter().map(|it| visit(sheet, it));
    let visits = table("Visits", &columns, rows.chain(displaced(sheet)).collect());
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
    let reference = job.id.to_string()[..REFERENCE_CHARS].to_ascii_uppercase();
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

fn job(sheet: &Sheet, Setting { site, .. }: &Setting) -> AnyView {
    let details = &sheet.job.details;
    let address = match details.address.as_str() {
        "" => site.get(Property::Address),
        address => address,
    };
    let shown = [
        ("Work", details.title.as_str()),
        ("Customer", &details.customer),
        ("Site", site.get(Property::Name)),
        ("Address", address),
        ("Request", &details.description),
    ];
    facts(
        "Job",
        &shown,
        sheet.signed.mark(&[Line::Details, Line::Site]),
    )
}

fn asset(sheet: &Sheet, Setting { asset, .. }: &Setting) -> Option<AnyView> {
    asset.iter().next()?;
    let shown = Kind::Asset.properties().iter();
    let shown = Vec::from_iter(shown.map(|it| (words::record::property(*it), asset.get(*it))));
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
    let engineer = match visit.engineer {
        Some(user) => registered(sheet, user),
        None => words::assignee(visit, state),
    };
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
        cell(date_ms.map_or("Not set".into(), time::date)),
        sheet.marked(outcome.into(), &lines),
    ]
}

/// A row for each engineer whose work is on the report, though the job is no longer theirs.
fn displaced(sheet: &Sheet) -> Vec<Vec<AnyView>> {
    let (job, mut seen) = (sheet.job, Vec::new());
    let mut rows = Vec::new();
    for stamp in job.stamps() {
        let person = sheet.state.people().get(stamp.by);
        let is_engineer = person.is_some_and(|it| !it.role.is_office());
        if is_engineer && !job.has_engineer(stamp.by) && !seen.contains(&stamp.by) {
            seen.push(stamp.by);
            let (name, date) = (registered(sheet, stamp.by), time::date(stamp.done_ms));
            rows.push([name, date, "Handed over".into()].map(cell).into());
        }
    }
    rows
}

fn registered(sheet: &Sheet, user: UserId) -> String {
    let record = sheet.state.record(RecordId::registration(user));
    match record.map_or("", |record| record.properties.get(Property::Registration)) {
        "" => sheet.person(user),
        number => format!("{}\nRegistration {number}", sheet.person(user)),
    }
}
