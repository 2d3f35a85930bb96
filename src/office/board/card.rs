//! One visit, on an engineer's line or in a list.

use super::{Asking, Desk, hold};
use crate::{
    components::{Each, Icon, SyncBadge, overlap_chip, status_chip, urgent_chip},
    words,
};
use icondata_lu as lu;
use jobsheet_browser::time;
use jobsheet_client::{Badge, board::Card};
use leptos::prelude::*;

/// A card stays drawn while it changes, and so keeps the focus.
pub fn cards(desk: Desk, cards: Memo<Vec<Card>>, is_on_line: bool) -> AnyView {
    let draw = move |first: Card| {
        let card = Memo::new(move |last: Option<&Card>| {
            let cards = cards.read();
            let found = cards.iter().find(|card| card.visit.id == first.visit.id);
            found.or(last).unwrap_or(&first).clone()
        });
        visit(desk, card, is_on_line)
    };
    view! { <Each of=move || cards.get() key=|card| card.visit.id children=draw /> }.into_any()
}

fn visit(desk: Desk, card: Memo<Card>, is_on_line: bool) -> AnyView {
    let (job, visit) = card.with_untracked(|card| (card.row.job.id, card.visit.id));
    let badge = desk.session.select(move |state| state.badge(job));
    let title = move || card.read().row.job.details.title.clone();
    let when = desk.session.select(move |state| {
        let visit = &card.read().visit;
        let scale = &desk.board.read().scale;
        match visit.schedule {
            Some(schedule) if is_on_line && !(scale.is_week && scale.is_list) => {
                time::clock(schedule.start_ms)
            }
            _ if is_on_line || visit.engineer.is_none() => words::schedule(visit.schedule),
            _ => words::slot(card.read().slot(), state),
        }
    });
    let doubt = Memo::new(move |_| {
        let card = card.read();
        let engineer = card.visit.engineer.filter(|_| card.is_movable())?;
        desk.delivery.doubt(engineer, job)
    });
    let marks = move || {
        let overlap = card.read().overlaps.then(overlap_chip);
        match (badge.get(), doubt.get()) {
            (Badge::Synced, Some(doubt)) => (overlap, doubt.badge()),
            (badge, _) => (overlap, view! { <SyncBadge badge /> }.into_any()),
        }
    };
    let place = Memo::new(move |_| {
        let (card, scale) = (card.read(), &desk.board.read().scale);
        let extent = card.visit.schedule.map(|schedule| scale.extent(schedule));
        let extent = extent.unwrap_or_default();
        [
            card.lane as f64,
            card.across.start,
            card.across.end,
            extent.start,
            extent.end,
        ]
    });
    let measure = move |at: usize| move || place.read()[at].to_string();
    let is_movable = move || card.read().is_movable();
    view! {
        <li
            class="visit"
            class:overlaps=move || card.read().overlaps
            draggable=move || is_movable().to_string()
            style=("--lane", measure(0))
            style=("--left", measure(1))
            style=("--right", measure(2))
            style=("--start", measure(3))
            style=("--end", measure(4))
            on:dragstart=move |event| desk.start_drag(card.get_untracked(), &event)
            on:dragend=move |_| desk.hold.set(None)
        >
            <p>
                <span class="visit-when">{when}</span>
                {move || is_on_line.then(|| status_chip(card.read().visit.status))}
            </p>
            <a href=format!("/jobs/{job}") draggable="false" title=title dir="auto">
                {move || card.read().row.job.is_urgent.then(urgent_chip)}
                {title}
            </a>
            <p>{marks}</p>
            <button
                class="icon-button"
                data-visit=visit.to_string()
                hidden=move || !is_movable()
                aria-label=move || format!("Move {}", title())
                aria-describedby=hold::HELP_ID
                on:click=move |_| desk.asking.set(Some(Asking::Visit(card.get_untracked())))
                on:keydown=move |event| desk.start_keys(card.get_untracked(), &event)
            >
                <Icon icon=lu::LuMove />
            </button>
        </li>
    }
    .into_any()
}
