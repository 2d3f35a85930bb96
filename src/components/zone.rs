//! Putting every screen in the firm's time zone.

use crate::state::Session;
use jobsheet_browser::time;
use leptos::prelude::*;

/// Draws its children afresh when the zone changes, and names it if it is not the device's.
#[component]
pub fn InFirmZone(children: ChildrenFn) -> impl IntoView {
    let session = Session::current();
    let name = session.select(|state| state.time_zone().to_owned());
    let foreign = Memo::new(move |_| time::use_zone(&name.read()));
    let screen = move || {
        let note = foreign.get().map(|zone| {
            view! { <p class="zone muted">{format!("Times are in {}", zone.replace('_', " "))}</p> }
        });
        session.today_ms.set(time::today_ms());
        (note, untrack(|| children()))
    };
    screen.into_any()
}
