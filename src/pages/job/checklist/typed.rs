//! A reading or a text, which is saved on leaving its box.

use super::item::Question;
use crate::{
    components::{Doubt, FormError, Kind, NumberQuery, SelfSaving, TextField, When},
    state::Draft,
    words,
};
use jobsheet_domain::{ItemKind, ItemRef, JobId, Quantity, Value};
use leptos::prelude::*;

pub(super) const ANSWER: &str = "answer";

pub(super) fn form(job: JobId, at: ItemRef) -> String {
    format!("answer/{}/{}/{job}", at.checklist, at.item)
}

#[component]
pub(super) fn Typed(question: Question) -> impl IntoView {
    let Question { job, at, .. } = question;
    let item = question.item.get_value();
    let label = words::item_label(&item);
    let draft = Draft::new(job.session, form(job.id, at));
    let doubt = Doubt::default();
    let stored = move || match question.value.get() {
        Some(Value::Number(number)) => number.to_input(),
        Some(value) => words::value(&question.item.read_value(), &value),
        None => String::new(),
    };
    let store = move |value| draft.submit(job.session.act(job.id, question.answer(value)), drop);
    let save = move || {
        let Some(typed) = untrack(|| draft.typed(ANSWER)) else {
            return;
        };
        match (typed.trim(), question.item.get_value().kind) {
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
        <SelfSaving save>
            <TextField label kind value on_input />
            <When holds=move || draft.typed(ANSWER).is_some()>
                <button class="button">"Save"</button>
            </When>
        </SelfSaving>
        <NumberQuery doubt on_pick />
        <FormError error=draft.error />
    }
    .into_any()
}
