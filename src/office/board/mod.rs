//! `/board`: who goes where and when, for the office to change.

mod card;
mod controls;
mod dialog;
mod grid;
mod hold;
mod lists;

use super::{delivery::Delivery, history::Rejections};
use crate::{components::PageTitle, state::Session};
use controls::{Controls, Dates};
use dialog::{Asking, Dialog};
use hold::{Hold, HoldStatus};
use jobsheet_browser::time::{self, ZONE};
use jobsheet_client::board::{Board, Period};
use leptos::{ev, prelude::*};

/// Where the style sheets change from a phone's layout to a desk's.
const WIDE: &str = "(width >= 60rem)";

/// What the page's parts share.
#[derive(Clone, Copy)]
struct Desk {
    session: Session,
    board: Memo<Board>,
    delivery: Delivery,
    hold: RwSignal<Option<Hold>>,
    asking: RwSignal<Option<Asking>>,
}

pub fn page() -> AnyView {
    let session = Session::current();
    let (dates, is_wide) = (Dates::from_address(), is_wide());
    let name = RwSignal::new(String::new());
    let version = session.select(|state| state.jobs_version());
    let board = Memo::new(move |_| {
        version.get();
        let Dates { day, is_week } = dates.get();
        let period = Period {
            zone: ZONE,
            day,
            is_week,
            is_list: !is_wide.get(),
        };
        let name = name.read().trim().to_lowercase();
        session.peek(|state| {
            let mut people = state.assignees();
            people.retain(|person| person.name.to_lowercase().contains(&name));
            Board::new(period, &people, &mut state.jobs())
        })
    });
    let desk = Desk {
        session,
        board,
        delivery: Delivery::watch(),
        hold: RwSignal::new(None),
        asking: RwSignal::new(None),
    };
    let rejections = Rejections::watch();
    let flagged = Memo::new(move |_| {
        version.get();
        session.peek(|state| state.flagged().len())
    });
    view! {
        <div class="page board">
            <header class="page-head">
                <PageTitle title="Board" />
                <p class="muted">{move || time::weekday(ZONE.hour_ms(dates.get().day, 0))}</p>
                <a class="button" href="/inbox">
                    {move || format!("Inbox ({})", flagged.get() + rejections.count())}
                </a>
            </header>
            <Controls dates name />
            <lists::Lists desk />
            <HoldStatus desk />
            <grid::Grid desk />
            {move || desk.asking.get().map(|asking| view! { <Dialog desk asking /> })}
        </div>
    }
    .into_any()
}

fn is_wide() -> Memo<bool> {
    let resized = Trigger::new();
    let listener = window_event_listener(ev::resize, move |_| resized.notify());
    on_cleanup(move || listener.remove());
    Memo::new(move |_| {
        resized.track();
        matches!(window().match_media(WIDE), Ok(Some(query)) if query.matches())
    })
}
