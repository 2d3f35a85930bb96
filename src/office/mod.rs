//! The office's screens. Only [`screens`] may lead to them, or engineers would download them.

mod access;
mod board;
mod delivery;
mod devices;
mod doorway;
mod export;
mod history;
mod import;
mod inbox;
mod people;
mod records;
mod remote;
mod restored;
mod services;

pub use doorway::doorway;
pub use import::serve_parser;

use crate::{
    OfficeScreens,
    pages::{NotFound, for_office},
    state::{Session, lasting},
};
use jobsheet_domain::Role;
use leptos::prelude::*;
use leptos_router::hooks::use_location;

/// An address, the label of its link if it has one, and what it shows.
struct Screen(&'static str, Option<&'static str>, fn() -> AnyView);

const FOR_ADMINS: &str = "/office/people";
const SCREENS: &[Screen] = &[
    Screen("/board", Some("Schedule"), board::page),
    Screen("/inbox", None, inbox::page),
    Screen("/office/search", Some("Search"), history::search),
    Screen("/office/trail", None, history::trail),
    Screen("/office/services", Some("Services"), services::services),
    Screen("/office/import", Some("Import"), import::page),
    Screen("/office/export", Some("Export"), export::page),
    Screen("/office/devices", Some("Devices"), devices::page),
    Screen(FOR_ADMINS, Some("People"), people::page),
];

pub fn screens() -> OfficeScreens {
    OfficeScreens {
        desk,
        records: records::list,
        new_record: records::new,
        editor: records::editor,
    }
}

fn desk() -> AnyView {
    for_office(|| {
        let path = use_location().pathname;
        let is_admin = Session::current().select(|state| state.me().role == Role::Admin);
        let allowed = move || {
            let is_admin = is_admin.get();
            (SCREENS.iter()).filter(move |Screen(href, ..)| is_admin || *href != FOR_ADMINS)
        };
        let link = move |&Screen(href, label, ..): &Screen| {
            let current = move || (*path.read() == href).then_some("page");
            Some(view! {
                <a href=href aria-current=current>
                    {label?}
                </a>
            })
        };
        let page = move || match allowed().find(|Screen(href, ..)| *path.read() == *href) {
            Some(Screen(.., page)) => untrack(page),
            None => NotFound().into_any(),
        };
        view! {
            <nav class="office-links" aria-label="Office">
                {move || allowed().map(link).collect_view()}
            </nav>
            {move || is_admin.get().then(|| untrack(restored::notice))}
            {page}
        }
        .into_any()
    })
}

/// One value from the address's query, or else nothing.
fn query_value(name: &'static str) -> Memo<String> {
    let query = ArcMemo::from(use_location().query);
    Memo::new(move |_| lasting(query.clone()).read().get(name).unwrap_or_default())
}
