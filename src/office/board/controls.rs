//! Choosing the day or week, and the engineers, that the board shows.

use crate::{
    components::{Icon, Kind, TextField},
    pages::records::replace_page,
    state::{Session, lasting},
};
use icondata_lu as lu;
use jobsheet_browser::time::{self, ZONE};
use jobsheet_client::zone::Day;
use leptos::prelude::*;
use leptos_router::hooks::use_location;

#[derive(Clone, Copy, PartialEq)]
pub struct Dates {
    pub day: Day,
    pub is_week: bool,
}

impl Dates {
    /// They are kept in the address, so that coming back from a job shows the same board.
    pub fn from_address() -> Memo<Self> {
        let query = ArcMemo::from(use_location().query);
        let today_ms = Session::current().today_ms;
        Memo::new(move |_| {
            let query = lasting(query.clone()).get();
            let day = query.get_str("date").and_then(time::day_from_input);
            Self {
                day: day.unwrap_or_else(|| ZONE.day_of(lasting(today_ms).read().start)),
                is_week: query.get_str("view") == Some("week"),
            }
        })
    }

    fn href(self) -> String {
        let view = if self.is_week { "week" } else { "day" };
        format!("/board?view={view}&date={}", time::day_to_input(self.day))
    }
}

#[component]
pub fn Controls(dates: Memo<Dates>, name: RwSignal<String>) -> impl IntoView {
    let go = replace_page();
    let show = move |day| {
        go.run(
            Dates {
                day,
                ..dates.get_untracked()
            }
            .href(),
        )
    };
    let tab = move |label: &'static str, is_week| {
        view! {
            <button
                aria-pressed=move || (dates.get().is_week == is_week).to_string()
                on:click=move |_| {
                    go.run(
                        Dates {
                            is_week,
                            ..dates.get_untracked()
                        }
                            .href(),
                    )
                }
            >
                {label}
            </button>
        }
    };
    let turn = move |label: &'static str, icon, by: Day| {
        let turn = move |_| {
            let Dates { day, is_week } = dates.get_untracked();
            show(day + by * if is_week { 7 } else { 1 });
        };
        view! {
            <button class="icon-button framed" aria-label=label on:click=turn>
                <Icon icon />
            </button>
        }
    };
    view! {
        <div class="toolbar">
            <div class="tabs">{tab("Day", false)} {tab("Week", true)}</div>
            {turn("Earlier", lu::LuChevronLeft, -1)}
            <TextField
                label="Date"
                kind=Kind::Date
                value=Signal::derive(move || time::day_to_input(dates.get().day))
                on_input=move |text: String| time::day_from_input(&text).into_iter().for_each(show)
            />
            {turn("Later", lu::LuChevronRight, 1)}
            <button class="button" on:click=move |_| show(ZONE.day_of(time::now_ms()))>
                "Today"
            </button>
            <div class="search">
                <Icon icon=lu::LuSearch />
                <input
                    type="search"
                    aria-label="Find an engineer"
                    placeholder="Find an engineer"
                    on:input=move |event| name.set(event_target_value(&event))
                />
            </div>
        </div>
    }
    .into_any()
}
