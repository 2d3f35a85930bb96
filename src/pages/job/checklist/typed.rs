//! A reading or a text, which is saved on leaving its box.

use super::item::Question;
use crate::{
    components::{Doubt, FormError, Kind, NumberQuery, TextField, When, on_submit},
    words,
};
use jobsheet_domain::{ItemKind, Quantity, Value};
use leptos::prelude::*;

const ANSWER: &str = "answer";

#[component]
pub(super) fn Typed(question: Question) -> impl IntoView {
    let Question { job, at, .. } = question;
    let item = question.item.get_value();
    let draft = job.draft(&format!("answer/{}/{}", at.checklist, at.item));
    let doubt = Doubt::default();
    let stored = move || match question.value.get() {
        Some(Value::Number(number)) => number.to_input(),
        Some(value) => words::value(&question.item.read_value(), &value),
        None => String::new(),
    };
    let store = move |value| draft.submit(job.session.act(job.id, question.answer(value)), drop);
    let save = move || {
        // Leaving the page takes the focus too, when the form is already gone.
        let Some(item) = question.item.try_get_value() else {
            return;
        };
        let Some(typed) = untrack(|| draft.typed(ANSWER)) else {
            return;
        };
        match (typed.trim(), item.kind) {
            (text, _) if text == untrack(stored) => draft.discard(),
            ("", _) => store(None),
            (text, ItemKind::Number(scale)) => match scale.read(text) {
                Ok(number) => store(Some(Value::Number(number))),
                // Redrawing the query would take its button from under the finger.
                Err(_) if doubt.read_untracked().is_some() => {}
                Err(error) => doubt.set(Some((error, typed))),
            },
            (text, _) => store(Some(Value::Text(text.into()))),
        }
    };
    let on_input = move |text| {
        doubt.set(None);
        draft.set(ANSWER, text);
    };
    let kind = match &item.kind {
        // Some phones' number pads have no minus sign.
        ItemKind::Number(scale) if scale.min.is_none_or(|min| min < Quantity::ZERO) => Kind::Line,
        ItemKind::Number(_) => Kind::Number,
        _ => Kind::Lines,
    };
    let value = Signal::derive(move || draft.typed(ANSWER).unwrap_or_else(stored));
    let on_pick = Callback::new(move |number| store(Some(Value::Number(number))));
    view! {
        <form class="typed" on:submit=on_submit(save) on:focusout=move |_| save()>
            <TextField label=words::item_label(&item) kind value on_input />
            <When holds=move || draft.typed(ANSWER).is_some()>
                <button class="button">"Save"</button>
            </When>
        </form>
        <NumberQuery doubt on_pick />
        <FormError error=draft.error />
    }
    .into_any()
}
