//! The boxes that content sits in.

use super::Icon;
use icondata_lu as lu;
use leptos::prelude::*;

/// A page by itself, outside the signed-in app.
#[component]
pub fn Gate(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <main class="gate">
            <p class="brand">
                <img src="/icon.svg" alt="" />
                "Jobsheet"
            </p>
            <div class="gate-card">
                <PageTitle title />
                {children()}
            </div>
        </main>
    }
    .into_any()
}

/// The page's heading, which also names the browser's tab.
#[component]
pub fn PageTitle(#[prop(into)] title: Signal<String>) -> impl IntoView {
    Effect::new(move || document().set_title(&format!("{} · Jobsheet", title.read())));
    view! { <h1 dir="auto">{title}</h1> }.into_any()
}

#[component]
pub fn Card(#[prop(into)] title: String, children: Children) -> impl IntoView {
    view! {
        <section class="card">
            <h2>{title}</h2>
            {children()}
        </section>
    }
    .into_any()
}

#[component]
pub fn Notice(icon: icondata_core::Icon, children: Children) -> impl IntoView {
    view! {
        <div class="notice">
            <Icon icon />
            <div class="notice-body">{children()}</div>
        </div>
    }
    .into_any()
}

#[component]
pub fn EmptyState(
    icon: icondata_core::Icon,
    title: &'static str,
    hint: &'static str,
) -> impl IntoView {
    view! {
        <div class="empty">
            <Icon icon />
            <strong>{title}</strong>
            <p>{hint}</p>
        </div>
    }
    .into_any()
}

#[component]
pub fn BackLink(#[prop(into)] href: String, label: &'static str) -> impl IntoView {
    view! {
        <a class="back" href=href>
            <Icon icon=lu::LuChevronLeft />
            {label}
        </a>
    }
    .into_any()
}
