//! Defects first, and then every checklist in full.

use super::sheet::{Sheet, cell, section, table};
use crate::{components::defect_line, pages::job::checklist, words};
use jobsheet_domain::{Checklist, Item, ItemRef, Line, Setback, Status};
use leptos::prelude::*;

pub fn sections(sheet: &Sheet) -> Vec<AnyView> {
    let begun = || {
        let lists = sheet.job.live_checklists();
        lists.filter(|list| sheet.job.has_begun(list))
    };
    let lists = begun().filter_map(|list| {
        let version = list.form.version.map(|it| format!(" (version {it})"));
        let title = checklist::title(list, sheet.job) + &version.unwrap_or_default();
        let rows = list.items().into_iter();
        let rows = rows.map(|(at, item)| row(sheet, list, at, &item));
        table(&title, &["Check", "Result"], rows.collect())
    });
    let none = || section("Defects".into(), cell("None recorded.".into()));
    let defects = defects(sheet).or_else(|| begun().next().map(|_| none()));
    defects.into_iter().chain(lists).collect()
}

/// Whoever found it: a colleague's later answer does not hide a defect.
fn defects(Sheet { job, .. }: &Sheet) -> Option<AnyView> {
    let mut rows = Vec::new();
    let is_unsafe = |status| status == Status::Stopped(Setback::Unsafe);
    if job.visits.iter().any(|visit| is_unsafe(visit.status)) {
        rows.push(vec![
            cell("Outcome of a visit".into()),
            defect_line("Unsafe".into()),
        ]);
    }
    for list in job.live_checklists() {
        for (at, item) in list.items() {
            for value in list.answers_to(at.item).filter_map(|it| it.value.as_ref()) {
                let Some(defect) = words::defect(&item, value) else {
                    continue;
                };
                let found = match words::range(&item) {
                    Some(_) => format!("{}: {defect}", words::value(&item, value)),
                    None => defect,
                };
                rows.push(vec![cell(item.label.clone()), defect_line(found)]);
            }
        }
    }
    table("Defects", &["Check", "Found"], rows)
}

fn row(sheet: &Sheet, list: &Checklist, at: ItemRef, item: &Item) -> Vec<AnyView> {
    let has_several = list.answers_to(at.item).nth(1).is_some();
    let engineer = sheet.job.visit(list.visit).and_then(|visit| visit.engineer);
    let answers = list.answers_to(at.item).map(|answer| {
        let (value, by) = (answer.value.as_ref(), answer.stamp.by);
        let mut text = value.map_or("Not answered".into(), |value| words::value(item, value));
        if has_several || Some(by) != engineer {
            text += &format!(" ({})", sheet.person(by));
        }
        let defect = value.and_then(|value| words::defect(item, value));
        let defect = defect
            .filter(|_| words::range(item).is_some())
            .map(defect_line);
        let text = match value.is_some_and(|value| item.is_defect(value)) && defect.is_none() {
            true => view! {
                {defect_line(text)}
                {sheet.signed.mark(&[Line::Answer(at, by)])}
            }
            .into_any(),
            false => sheet.marked(text, &[Line::Answer(at, by)]),
        };
        view! { <p>{text} " " {defect}</p> }.into_any()
    });
    let mut results = Vec::from_iter(answers);
    let photos = sheet.job.photos().zip(1..);
    let photos = photos.filter(|((_, photo), _)| photo.item == Some(at));
    let photos = Vec::from_iter(photos.map(|(_, n)| format!("Photo {n}"))).join(", ");
    if !photos.is_empty() {
        results.push(cell(photos));
    } else if results.is_empty() {
        results.push(cell("Not answered".into()));
    }
    let range = words::range(item).map(|range| view! { <p class="muted">{range}</p> });
    let check = view! {
        {cell(item.label.clone())}
        {range}
    };
    vec![check.into_any(), results.into_any()]
}
