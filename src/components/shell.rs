//! What surrounds every signed-in page: the navigation, the banner and the toasts.

use super::{Icon, banner::Banner, toasts::Toasts};
use crate::state::Session;
use icondata_lu as lu;
use jobsheet_browser::shell;
use leptos::prelude::*;
use leptos_router::hooks::use_location;

#[component]
pub fn Shell(children: Children) -> impl IntoView {
    let session = Session::current();
    let firm = session.peek(|state| state.profile().firm_name.clone());
    let unsettled = session.select(|state| state.entries().len() + state.attention().len());
    let is_office = session.select(|state| state.me().role.is_office());
    Effect::new(move || {
        if is_office.get() {
            shell::keep_office_screens();
        }
    });
    let path = use_location().pathname;
    let section = Memo::new(move |_| match path.read().as_str() {
        "/jobs/new" => "/jobs/new",
        "/sync" | "/health" => "/sync",
        "/account" => "/account",
        path if path.starts_with("/records") => "/records",
        path if path == "/" || path.starts_with("/jobs") => "/",
        _ => "/board",
    });
    let link = move |href: &'static str, icon, label: &'static str| {
        let count = move || {
            let count = unsettled.get();
            (href == "/sync" && count > 0).then(|| {
                view! {
                    <span class="count" aria-hidden="true">
                        {count}
                    </span>
                }
            })
        };
        view! {
            <a href=href aria-current=move || (section.get() == href).then_some("page")>
                <Icon icon />
                {label}
                {count}
            </a>
        }
    };
    view! {
        <header class="top">
            <p class="brand">
                <img src="/icon.svg" alt="" />
                <span>{firm}</span>
            </p>
            <nav aria-label="Main">
                {link("/", lu::LuClipboardList, "Jobs")}
                {move || is_office.get().then(|| link("/board", lu::LuCalendar, "Board"))}
                {link("/jobs/new", lu::LuCirclePlus, "New job")}
                {move || is_office.get().then(|| link("/records", lu::LuLibrary, "Records"))}
                {link("/sync", lu::LuRefreshCw, "Sync")}
                {link("/account", lu::LuCircleUser, "Account")}
            </nav>
            <Banner />
        </header>
        <Toasts />
        <main>{children()}</main>
    }
}
