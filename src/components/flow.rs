//! What is drawn when. Leptos's `Show` and `For` are each compiled once here: used directly, they
//! are compiled for every use.

use leptos::prelude::*;

/// Draws its children while `holds` is true.
#[component]
pub fn When(
    #[prop(into)] holds: Signal<bool>,
    #[prop(optional, into)] fallback: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    view! {
        <Show when=move || holds.get() fallback>
            {children()}
        </Show>
    }
}

/// A button that gives way to its children, which cost nothing until then.
#[component]
pub fn Reveal(
    label: &'static str,
    #[prop(optional)] is_open: RwSignal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    let content = move || match is_open.get() {
        true => untrack(|| children()),
        false => view! {
            <div class="buttons">
                <button class="button" on:click=move |_| is_open.set(true)>
                    {label}
                </button>
            </div>
        }
        .into_any(),
    };
    content.into_any()
}

/// Draws each item once, and keeps what it drew for as long as the item's key is in the list.
#[component]
pub fn Each<T: Send + 'static, K: ToString + 'static, V: IntoView + 'static>(
    of: impl Fn() -> Vec<T> + Send + 'static,
    key: fn(&T) -> K,
    children: impl Fn(T) -> V + Clone + Send + 'static,
) -> impl IntoView {
    keyed(Box::new(move || {
        let row = |item| -> Row {
            let (key, draw) = (key(&item).to_string(), children.clone());
            (key, Box::new(move || draw(item).into_any()))
        };
        of().into_iter().map(row).collect()
    }))
}

/// An item's key, and how to draw it.
type Row = (String, Children);

fn keyed(rows: Box<dyn Fn() -> Vec<Row> + Send>) -> AnyView {
    view! { <For each=rows key=|(key, _)| key.clone() children=|(_, draw)| draw() /> }.into_any()
}
