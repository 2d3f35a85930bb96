//! Who signed, when, and whether the report is still what they signed.

use super::{
    pad::ink,
    sheet::{Sheet, cell, section},
};
use crate::{components::defect_line, words};
use jobsheet_browser::time;
use jobsheet_domain::Event;
use leptos::prelude::*;

pub fn sections(sheet: &Sheet) -> Vec<AnyView> {
    let figures = sheet.signed.0.iter().rev().filter_map(|(id, _, coverage)| {
        let happening = sheet.job.happening(*id)?;
        let Event::Signature(signature) = &happening.event else {
            return None;
        };
        let (role, name) = (words::signer(signature.signer), &signature.name);
        let standing = match words::coverage(coverage) {
            Some(changes) => defect_line(changes),
            None => cell("Nothing has changed since signing.".into()),
        };
        Some(view! {
            <figure>
                <svg
                    class="ink"
                    viewBox=super::pad::VIEW_BOX
                    role="img"
                    aria-label=format!("Signature of {name}")
                    inner_html=ink(&signature.strokes)
                ></svg>
                <figcaption>
                    <strong>{role} ": " {cell(name.clone())}</strong>
                    <p class="muted">{time::date_and_clock(happening.stamp.done_ms)}</p>
                    <p class="muted">{standing}</p>
                </figcaption>
            </figure>
        })
    });
    let body = match sheet.signed.0.is_empty() {
        true => cell("Not signed.".into()),
        false => view! { <div class="figures">{figures.collect_view()}</div> }.into_any(),
    };
    vec![section("Signatures".into(), body)]
}
