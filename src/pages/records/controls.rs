//! Small pieces that the record screens are built from.

use crate::{
    components::{FormError, Icon, SyncBadge, When, on_submit},
    state::{Draft, Session},
};
use icondata_lu as lu;
use jobsheet_client::{Badge, State};
use leptos::{html::Div, prelude::*};
use leptos_router::{NavigateOptions, hooks::use_navigate};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// In a [`FoldedForm`]'s draft while it is open.
const OPEN: &str = "open";

/// A form that is only a button until it is opened. It then stays open, across reloads, until it
/// is saved or cancelled.
#[component]
pub fn FoldedForm(
    draft: Draft,
    label: &'static str,
    save_label: &'static str,
    on_save: Callback<()>,
    children: ChildrenFn,
) -> impl IntoView {
    let is_open = Memo::new(move |_| draft.typed(OPEN).is_some());
    let fallback = move || {
        view! {
            <button class="button" on:click=move |_| draft.set(OPEN, String::new())>
                {label}
            </button>
        }
    };
    view! {
        <Either holds=is_open fallback>
            <form class="folded" aria-label=label on:submit=on_submit(move || on_save.run(()))>
                {children()}
                <FormError error=draft.error />
                <div class="buttons">
                    <button class="button primary">{save_label}</button>
                    <button class="button" type="button" on:click=move |_| draft.discard()>
                        "Cancel"
                    </button>
                </div>
            </form>
        </Either>
    }
    .into_any()
}

/// A [`When`] whose controls switch it. The focus passes to whatever replaces them.
#[component]
pub fn Either(
    holds: Memo<bool>,
    #[prop(into)] fallback: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    let frame = NodeRef::<Div>::new();
    let refocus = move |_: &bool, _: Option<&bool>, _| {
        let frame = frame.get_untracked();
        focus_soon(None, move || {
            let found = frame?.query_selector("input, textarea, select, button");
            found.ok()?
        });
    };
    Effect::watch(move || holds.get(), refocus, false);
    view! {
        <div class="either" node_ref=frame>
            <When holds fallback>
                {children()}
            </When>
        </div>
    }
    .into_any()
}

/// Focuses what `find` finds once the page is redrawn, if the focus is lost or still on `from`.
pub fn focus_soon(from: Option<Element>, find: impl FnOnce() -> Option<Element> + 'static) {
    request_animation_frame(move || {
        let focused = document().active_element();
        let is_free = focused == from || focused == document().body().map(Element::from);
        if let Some(found) = find().filter(|_| is_free) {
            let _ = found.unchecked_into::<HtmlElement>().focus();
        }
    });
}

#[component]
pub fn Checkbox(
    label: &'static str,
    is_checked: Signal<bool>,
    on_change: Callback<bool>,
) -> impl IntoView {
    let change = move |event| on_change.run(event_target_checked(&event));
    view! {
        <label class="checkbox">
            <input type="checkbox" prop:checked=move || is_checked.get() on:change=change />
            {label}
        </label>
    }
    .into_any()
}

/// How much of a long list is drawn.
#[derive(Clone, Copy)]
pub struct Pages {
    shown: RwSignal<usize>,
    step: usize,
}

impl Pages {
    pub fn of(step: usize) -> Self {
        let shown = RwSignal::new(step);
        Self { shown, step }
    }

    pub fn shown(self) -> usize {
        self.shown.get()
    }

    /// The button that draws the next page, while there is one.
    pub fn more(self, label: &'static str, total: Signal<usize>) -> AnyView {
        view! {
            <When holds=move || { total.get() > self.shown() }>
                <button class="button" on:click=move |_| *self.shown.write() += self.step>
                    {label}
                </button>
            </When>
        }
        .into_any()
    }
}

pub fn badge(read: impl Fn(&State) -> Badge + Send + Sync + 'static) -> AnyView {
    let badge = Session::current().select(read);
    (move || view! { <SyncBadge badge=badge.get() /> }).into_any()
}

pub fn archived_chip() -> AnyView {
    view! {
        <span class="chip">
            <Icon icon=lu::LuArchive />
            "Archived"
        </span>
    }
    .into_any()
}

/// Goes to an address, leaving the present one out of the history.
pub fn replace_page() -> Callback<String> {
    let navigate = use_navigate();
    Callback::new(move |href: String| {
        let options = NavigateOptions {
            replace: true,
            ..Default::default()
        };
        navigate(&href, options);
    })
}
