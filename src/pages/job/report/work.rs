//! Notes, parts and time.

use super::sheet::{Sheet, cell, table};
use crate::words;
use jobsheet_browser::time;
use jobsheet_domain::{Line, PartTotal};
use leptos::prelude::*;

pub fn sections(sheet: &Sheet) -> Vec<AnyView> {
    let sections = [notes(sheet), parts(sheet), time(sheet)];
    sections.into_iter().flatten().collect()
}

fn notes(sheet: &Sheet) -> Option<AnyView> {
    let rows = sheet.job.notes_for_customer().map(|(note, text)| {
        let by = format!(
            "{}\n{}",
            sheet.person(note.stamp.by),
            time::date(note.stamp.done_ms)
        );
        vec![
            sheet.marked(text.into(), &[Line::Evidence(note.id)]),
            cell(by),
        ]
    });
    table("Notes", &["Note", "By"], rows.collect())
}

fn parts(sheet: &Sheet) -> Option<AnyView> {
    let row = |total: PartTotal| {
        let lines = Vec::from_iter(total.uses.into_iter().map(Line::Evidence));
        let quantity = sheet.marked(total.quantity.to_string(), &lines);
        vec![cell(words::part(&total.part)), quantity]
    };
    let rows = sheet.job.parts().into_iter().map(row);
    table("Parts", &["Part", "Quantity"], rows.collect())
}

fn time(sheet: &Sheet) -> Option<AnyView> {
    let (now_ms, mut total_ms) = (time::now_ms(), 0);
    let rows = sheet.job.blocks().map(|(happening, block)| {
        let (span, by) = (block.span, sheet.person(happening.stamp.by));
        let end = match span.end_ms {
            Some(end_ms) if time::date(end_ms) == time::date(span.start_ms) => time::clock(end_ms),
            Some(end_ms) => time::date_and_clock(end_ms),
            None => "now".into(),
        };
        total_ms += span.length_ms(now_ms);
        vec![
            cell(format!("{}, {by}", words::activity(block.activity))),
            cell(format!("{} to {end}", time::date_and_clock(span.start_ms))),
            sheet.marked(
                words::length(span.length_ms(now_ms)),
                &[Line::Evidence(happening.id)],
            ),
        ]
    });
    let mut rows = Vec::from_iter(rows);
    if rows.len() > 1 {
        rows.push(
            ["Total".into(), String::new(), words::length(total_ms)]
                .map(cell)
                .into(),
        );
    }
    table("Time", &["Activity", "When", "Length"], rows)
}
