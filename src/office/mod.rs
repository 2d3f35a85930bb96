//! The office's screens. Only [`screens`] may lead to them, or engineers would download them.

mod doorway;
mod remote;

pub use doorway::doorway;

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
    #[allow(dead_code)]
    Admins,
}

const SCREENS: &[Screen] = &[
    Screen("/board", None, Who::Office, || BoardPage().into_any()),
    Screen("/inbox", None, Who::Office, || InboxPage().into_any()),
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
