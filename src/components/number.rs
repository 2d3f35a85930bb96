//! Asking what a typed number meant.

use super::Icon;
use crate::words;
use icondata_lu as lu;
use jobsheet_domain::{Quantity, QuantityError};
use leptos::prelude::*;

/// Why a form's number could not be read, and what was typed.
pub type Doubt = RwSignal<Option<(QuantityError, String)>>;

/// Says what is wrong. If the number can be read two ways, offers both.
#[component]
pub fn NumberQuery(doubt: Doubt, on_pick: Callback<Quantity>) -> impl IntoView {
    let offer = move |number: Quantity| {
        let pick = move |_| {
            doubt.set(None);
            on_pick.run(number);
        };
        view! {
            <button class="button" type="button" on:click=pick>
                {format!("Use {}", number.to_input())}
            </button>
        }
    };
    let query = move |(error, typed): (QuantityError, String)| {
        let readings = match error {
            QuantityError::Ambiguous { decimal, whole } => vec![decimal, whole],
            _ => Vec::new(),
        };
        view! {
            <p class="error" role="alert">
                <Icon icon=lu::LuCircleAlert />
                {words::quantity(error, &typed)}
            </p>
            <div class="buttons">{readings.into_iter().map(offer).collect_view()}</div>
        }
    };
    (move || doubt.get().map(query)).into_any()
}
