//! Labelled inputs.
//!
//! None sets `maxlength`, which would silently cut a pasted text. Limits are checked on saving.

use super::Icon;
use crate::state::Draft;
use icondata_lu as lu;
use leptos::{ev::SubmitEvent, prelude::*};
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Line,
    Lines,
    Phone,
    Number,
    Date,
    DateTime,
    Email,
    Password,
    NewPassword,
}

#[component]
pub fn TextField(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<(String,)>,
    #[prop(optional)] kind: Kind,
    #[prop(optional, into)] placeholder: String,
) -> impl IntoView {
    let id = unique_id();
    let (input_type, mode, autocomplete) = match kind {
        Kind::Line | Kind::Lines => ("text", "text", "off"),
        Kind::Phone => ("tel", "tel", "off"),
        Kind::Number => ("text", "decimal", "off"),
        Kind::Date => ("date", "none", "off"),
        Kind::DateTime => ("datetime-local", "none", "off"),
        Kind::Email => ("text", "email", "username"),
        Kind::Password => ("password", "text", "current-password"),
        Kind::NewPassword => ("password", "text", "new-password"),
    };
    let capitalise = (kind == Kind::Email).then_some("none");
    let value = Memo::new(move |_| value.get());
    let input = move |event| on_input.run((event_target_value(&event),));
    let control = match kind {
        Kind::Lines => view! {
            <textarea
                id=id.clone()
                rows="3"
                dir="auto"
                placeholder=placeholder
                prop:value=value
                on:input=input
            ></textarea>
        }
        .into_any(),
        _ => view! {
            <input
                id=id.clone()
                type=input_type
                dir="auto"
                inputmode=mode
                autocomplete=autocomplete
                autocapitalize=capitalise
                placeholder=placeholder
                prop:value=value
                on:input=input
            />
        }
        .into_any(),
    };
    view! {
        <div class="field">
            <label for=id>{label}</label>
            {control}
        </div>
    }
    .into_any()
}

/// An input that starts empty, and keeps its text in a draft under its label.
#[component]
pub fn DraftField(
    draft: Draft,
    label: &'static str,
    #[prop(optional)] kind: Kind,
    #[prop(optional, into)] placeholder: String,
) -> impl IntoView {
    let value = Signal::derive(move || draft.text(label));
    view! { <TextField label kind placeholder value on_input=move |text| draft.set(label, text) /> }
}

#[component]
pub fn FormError(error: RwSignal<Option<String>>) -> impl IntoView {
    let alert = |error| {
        view! {
            <p class="error" role="alert">
                <Icon icon=lu::LuCircleAlert />
                {error}
            </p>
        }
    };
    (move || error.get().map(alert)).into_any()
}

/// A `submit` handler that keeps the browser from navigating.
pub fn on_submit(submit: impl Fn() + 'static) -> impl Fn(SubmitEvent) {
    move |event| {
        event.prevent_default();
        submit();
    }
}

/// A form for one value, which is saved however the user leaves it.
#[component]
pub fn SelfSaving(#[prop(into)] save: Callback<()>, children: Children) -> impl IntoView {
    // The Back gesture removes a box that still has the focus.
    let has_focus = StoredValue::new(false);
    let leave = move || {
        if has_focus.try_update_value(std::mem::take) == Some(true) {
            save.run(());
        }
    };
    on_cleanup(leave);
    view! {
        <form
            class="typed"
            on:submit=on_submit(move || save.run(()))
            on:focusin=move |_| has_focus.set_value(true)
            on:focusout=move |_| leave()
        >
            {children()}
        </form>
    }
    .into_any()
}

/// A labelled drop-down list.
#[component]
pub fn Picker<T: Copy + PartialEq + Send + Sync + 'static>(
    #[prop(into)] label: String,
    options: Signal<Vec<(T, String)>>,
    value: Signal<T>,
    on_pick: Callback<T>,
) -> impl IntoView {
    let id = unique_id();
    let pick = move |event| {
        let at = event_target::<web_sys::HtmlSelectElement>(&event).selected_index();
        let picked = options
            .read_untracked()
            .get(at as usize)
            .map(|option| option.0);
        picked.into_iter().for_each(|picked| on_pick.run(picked));
    };
    let option = move |(option, name): (T, String)| {
        view! { <option prop:selected=move || value.get() == option>{name}</option> }
    };
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <select id=id on:change=pick>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        </div>
    }
    .into_any()
}

/// One button for each option, of which the chosen one is shown pressed.
#[component]
pub fn Choices(
    #[prop(into)] label: String,
    options: Vec<String>,
    #[prop(into)] chosen: Signal<Option<usize>>,
    on_pick: Callback<usize>,
) -> impl IntoView {
    let button = move |(at, option): (usize, String)| {
        view! {
            <button
                class="button"
                type="button"
                aria-pressed=move || (chosen.get() == Some(at)).to_string()
                on:click=move |_| on_pick.run(at)
            >
                <Icon icon=lu::LuCheck />
                {option}
            </button>
        }
    };
    view! {
        <div class="buttons choices" role="group" aria-label=label>
            {options.into_iter().enumerate().map(button).collect_view()}
        </div>
    }
    .into_any()
}

fn unique_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("field-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}
