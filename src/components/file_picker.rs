//! A button that picks a file, or for a picture opens the camera or the gallery.

use super::Icon;
use icondata_lu as lu;
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

/// It has no `capture` attribute, which would take the gallery away.
#[component]
pub fn FilePicker(
    #[prop(into)] label: String,
    #[prop(optional)] is_multiple: bool,
    #[prop(default = lu::LuCamera)] icon: icondata_core::Icon,
    #[prop(default = "image/*")] accept: &'static str,
    on_pick: Callback<Vec<File>>,
) -> impl IntoView {
    let pick = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let Some(list) = input.files() else { return };
        let files = Vec::from_iter((0..list.length()).filter_map(|at| list.get(at)));
        // Otherwise picking the same file again would raise no event.
        input.set_value("");
        on_pick.run(files);
    };
    view! {
        <label class="button file-picker">
            <Icon icon />
            <span>{label}</span>
            <input type="file" accept=accept multiple=is_multiple on:change=pick />
        </label>
    }
    .into_any()
}
