//! The engineers' lines, under the hours or the days.

use super::{Asking, Desk, card::cards};
use crate::{
    components::{Each, EmptyState, When, rows_near_screen},
    words,
};
use icondata_lu as lu;
use jobsheet_browser::time;
use jobsheet_client::board::Card;
use jobsheet_domain::UserId;
use leptos::{html::Li, prelude::*};

#[component]
pub(super) fn Grid(desk: Desk) -> impl IntoView {
    let board = desk.board;
    let list = NodeRef::new();
    let lanes = Memo::new(move |_| board.read().lane_count());
    let drawn = rows_near_screen(list, lanes);
    let engineers =
        move || Vec::from_iter(board.read().lines_in(drawn.get()).map(|it| it.engineer));
    let scale = Memo::new(move |_| board.read().scale.clone());
    let headings = move || {
        let scale = scale.read();
        let label = if scale.is_week {
            time::weekday
        } else {
            time::clock
        };
        let heading = |time_ms| view! { <li>{label(time_ms)}</li> };
        Vec::from_iter(scale.columns_ms().into_iter().map(heading))
    };
    view! {
        <div
            class="board-grid"
            class:week=move || scale.read().is_week
            style=("--columns", move || scale.read().columns_ms().len().to_string())
        >
            <ol class="board-times" aria-label="Columns">
                {headings}
            </ol>
            <ul
                class="board-lines"
                aria-label="Engineers"
                node_ref=list
                style=("--lanes", move || lanes.get().to_string())
            >
                <Each of=engineers key=|id| *id children=move |engineer| line(desk, engineer) />
            </ul>
            <When holds=move || lanes.get() == 0>
                <EmptyState
                    icon=lu::LuUser
                    title="No engineers"
                    hint="Each engineer whose name matches has a line here."
                />
            </When>
        </div>
    }
    .into_any()
}

fn line(desk: Desk, engineer: UserId) -> AnyView {
    let board = desk.board;
    let name = desk
        .session
        .select(move |state| words::person(Some(engineer), state));
    let lanes = Memo::new(move |_| Some(board.read().line(engineer)?.lanes.clone()));
    let lanes = move || lanes.get().unwrap_or_default();
    let visits = Memo::new(move |_| {
        let cards = board.read().line(engineer).map(|line| line.cards.clone());
        cards.unwrap_or_default()
    });
    let has_day = move || !board.read().scale.is_week && visits.read().iter().any(Card::is_movable);
    view! {
        <li
            style=("--top", move || lanes().start.to_string())
            style=("--height", move || lanes().len().to_string())
            on:dragenter=move |event| desk.drag_over(Some(engineer), &event)
            on:dragover=move |event| desk.drag_over(Some(engineer), &event)
            on:drop=move |event| desk.drop_on(Some(engineer), &event)
        >
            <header>
                <h2 dir="auto">{name}</h2>
                <button
                    class="link"
                    hidden=move || !has_day()
                    aria-label=move || format!("Move day: {}", name.read())
                    on:click=move |_| desk.asking.set(Some(Asking::Day(engineer)))
                >
                    "Move day"
                </button>
            </header>
            <ul class="track" aria-label=name>
                {cards(desk, visits, true)}
                {move || outline(desk, engineer)}
            </ul>
        </li>
    }
    .into_any()
}

/// Where the held card would land, if that is on this line.
fn outline(desk: Desk, engineer: UserId) -> Option<AnyView> {
    let hold = desk
        .hold
        .get()
        .filter(|hold| hold.to.engineer == Some(engineer))?;
    let schedule = hold.to.schedule?;
    let across = desk.board.read().scale.across(schedule);
    let outline = NodeRef::<Li>::new();
    if hold.is_by_keys {
        // The focus scrolls the board along.
        Effect::new(move || drop(outline.get().map(|outline| outline.focus())));
    }
    let view = view! {
        <li
            class="visit outline"
            tabindex="-1"
            node_ref=outline
            style=("--left", across.start.to_string())
            style=("--right", across.end.to_string())
        >
            {words::moment(schedule.start_ms)}
        </li>
    };
    Some(view.into_any())
}
