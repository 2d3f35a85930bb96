//! The visits that are urgent, or still need an engineer or a time.

use super::{Desk, card::cards};
use crate::pages::records::Pages;
use jobsheet_client::board::{Board, Card};
use leptos::prelude::*;

const PAGE_CARDS: usize = 20;

#[component]
pub(super) fn Lists(desk: Desk) -> impl IntoView {
    view! {
        <div class="board-lists">
            {list(desk, "Urgent", |board| &board.urgent)}
            <div
                on:dragenter=move |event| desk.drag_over(None, &event)
                on:dragover=move |event| desk.drag_over(None, &event)
                on:drop=move |event| desk.drop_on(None, &event)
            >
                {list(desk, "Unassigned", |board| &board.unassigned)}
            </div> {list(desk, "No date", |board| &board.undated)}
            {desk.delivery.list(starts_open(desk))}
        </div>
    }
    .into_any()
}

fn list(desk: Desk, title: &'static str, pick: fn(&Board) -> &[Card]) -> AnyView {
    let pages = Pages::of(PAGE_CARDS);
    let total = Memo::new(move |_| pick(&desk.board.read()).len());
    let shown = Memo::new(move |_| {
        Vec::from_iter(pick(&desk.board.read()).iter().take(pages.shown()).cloned())
    });
    view! {
        <details open=starts_open(desk)>
            <summary>{move || format!("{title} ({})", total.get())}</summary>
            <ul aria-label=title>{cards(desk, shown, false)}</ul>
            {pages.more("Show more", total.into())}
        </details>
    }
    .into_any()
}

/// On a phone, open lists would push the engineers off the screen.
fn starts_open(desk: Desk) -> bool {
    !desk.board.read_untracked().scale.is_list
}
