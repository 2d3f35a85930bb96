//! A button that asks before it does something hard to undo.

use leptos::{html::Button, prelude::*};

/// `children` are extra inputs to show with the question.
#[component]
pub fn Confirm(
    label: &'static str,
    question: &'static str,
    answer: &'static str,
    #[prop(into)] on_confirm: Callback<()>,
    #[prop(optional)] children: Option<ChildrenFn>,
) -> impl IntoView {
    let is_asking = RwSignal::new(false);
    // The button that had the focus has gone, so give it to the safe answer.
    let refusal = NodeRef::<Button>::new();
    Effect::new(move || drop(refusal.get().map(|button| button.focus())));
    let ask = move || {
        view! {
            <div class="confirm" role="group" aria-label=question>
                <strong>{question}</strong>
                {children.as_ref().map(|children| children())}
                <div class="buttons">
                    <button class="button" node_ref=refusal on:click=move |_| is_asking.set(false)>
                        "No, keep it"
                    </button>
                    <button class="button danger" on:click=move |_| on_confirm.run(())>
                        {answer}
                    </button>
                </div>
            </div>
        }
    };
    move || match is_asking.get() {
        true => ask().into_any(),
        false => view! {
            <button class="button" on:click=move |_| is_asking.set(true)>
                {label}
            </button>
        }
        .into_any(),
    }
}
