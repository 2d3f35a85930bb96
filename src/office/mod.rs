//! The office's screens. Only [`screens`] may lead to them, or engineers would download them.

mod access;
pub(crate) mod delivery;
mod devices;
mod doorway;
mod history;
mod services;
mod export;
mod import;
mod people;
mod remote;

pub use doorway::doorway;
pub(crate) use history::Rejections;
pub use import::serve_parser;

use crate::{
    pages::{BoardPage, InboxPage, NotFound, for_office},
    state::Session,
};
use jobsheet_domain::Role;
use leptos::prelude::*;
use leptos_router::hooks::use_location;

/// An address, the label of its link if it has one, who may open it, and what it shows.
struct Screen(&'static str, Option<&'static str>, Who, fn() -> AnyView);

#[derive(Clone, Copy, PartialEq)]
enum Who {
    Office,
    Admins,
}

const SCREENS: &[Screen] = &[
    Screen("/board", None, Who::Office, || BoardPage().into_any()),
    Screen("/inbox", None, Who::Office, || InboxPage().into_any()),
    Screen("/office/search", Some("Search"), Who::Office, history::search),
    Screen("/office/trail", None, Who::Office, history::trail),
    Screen("/office/services", Some("Services"), Who::Office, services::services),
    Screen("/office/import", Some("Import"), Who::Office, || import::ImportPage().into_any()),
    Screen("/office/export", Some("Export"), Who::Office, || export::ExportPage().into_any()),
    Screen("/office/devices", Some("Devices"), Who::Office, devices::page),
    Screen("/office/people", Some("People"), Who::Admins, people::page),
];

pub fn screens() -> AnyView {
    for_office(|| {
        let path = use_location().pathname;
        let is_admin = Session::current().select(|state| state.me().role == Role::Admin);
        let allowed = move || {
            let is_admin = is_admin.get();
            (SCREENS.iter()).filter(move |Screen(_, _, who, _)| is_admin || *who == Who::Office)
        };
        let link = move |&Screen(href, label, ..): &Screen| {
            let current = move || (*path.read() == href).then_some("page");
            label.map(|label| view! {
                <a href=href aria-current=current>
                    {label}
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
            {page}
        }
        .into_any()
    })
}

/// One value from the address's query, or else nothing.
fn query_value(name: &'static str) -> Memo<String> {
    let query = ArcMemo::from(use_location().query);
    Memo::new(move |_| crate::state::lasting(query.clone()).read().get(name).unwrap_or_default())
}
