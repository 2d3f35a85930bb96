//! The Lucide icon set, drawn inline.

use leptos::prelude::*;

/// Always beside a word that says the same, so screen readers skip it.
#[component]
pub fn Icon(icon: icondata_core::Icon) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true" inner_html=icon.data></svg> }
        .into_any()
}
