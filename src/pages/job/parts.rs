//! Parts used. Every control adds to the total, so two people's counts both survive.

use super::Shown;
use crate::{
    components::{
        Card, Doubt, DraftField, Each, FormError, Icon, Kind, NumberQuery, RecordSearch, SyncBadge,
        TextField, When, on_submit,
    },
    words,
};
use icondata_lu as lu;
use jobsheet_domain::{Action, Part, Property, Quantity, Record};
use leptos::prelude::*;
use std::sync::Arc;

const ONE: Quantity = Quantity::units(1);
const NAME: &str = "Part";
const QUANTITY: &str = "Quantity";
const CODE: &str = "code";
/// The name of the last match picked, which needs no more searching for.
const PICKED: &str = "picked";

#[component]
pub fn Parts(job: Shown) -> impl IntoView {
    let totals = Memo::new(move |_| job.row.get().map(|row| row.job.parts()).unwrap_or_default());
    let parts = move || Vec::from_iter(totals.read().iter().map(|total| total.part.clone()));
    let line = move |part: Part| {
        let key = part.key();
        let total = Memo::new(move |_| {
            let totals = totals.read();
            let total = totals.iter().find(|total| total.part.key() == key);
            total.map_or(Quantity::ZERO, |total| total.quantity)
        });
        view! { <Line job part total /> }
    };
    view! {
        <Card title="Parts">
            <ul class="lines parts">
                <Each of=parts key=Part::key children=line />
            </ul>
            <When holds=move || totals.read().is_empty()>
                <p class="muted">"None used yet."</p>
            </When>
            <NewPart job />
        </Card>
    }
    .into_any()
}

/// What is typed searches the catalogue, and is a free-text part unless a match is picked.
#[component]
fn NewPart(job: Shown) -> impl IntoView {
    let (draft, doubt) = (job.draft("part"), Doubt::default());
    let add = move |quantity| {
        let (name, code) = untrack(|| (draft.text(NAME).trim().to_owned(), draft.text(CODE)));
        let part = Part { name, code };
        let adding = job
            .session
            .act(job.id, vec![Action::AddPart { part, quantity }]);
        draft.submit(adding, drop);
    };
    let submit = on_submit(move || {
        let typed = untrack(|| draft.text(QUANTITY));
        doubt.set(None);
        match typed.parse() {
            Ok(quantity) => add(quantity),
            Err(_) if typed.trim().is_empty() => add(ONE),
            Err(error) => doubt.set(Some((error, typed))),
        }
    });
    let on_input = move |text| {
        draft.set(NAME, text);
        draft.set(CODE, String::new());
    };
    let pick = Callback::new(move |record: Arc<Record>| {
        draft.set(NAME, record.name().into());
        draft.set(CODE, record.properties.get(Property::Code).into());
        draft.set(PICKED, record.name().into());
    });
    let name = Signal::derive(move || draft.text(NAME));
    let sought = Signal::derive(move || match name.get() {
        name if name == draft.text(PICKED) => String::new(),
        name => name,
    });
    let code = move || Some(draft.text(CODE)).filter(|code| !code.is_empty());
    view! {
        <form class="part-form" on:submit=submit>
            <TextField label=NAME value=name on_input placeholder="Name or code" />
            <DraftField draft label=QUANTITY kind=Kind::Number placeholder="1" />
            <button class="button">"Add part"</button>
        </form>
        {move || code().map(|code| view! { <p class="muted">"From the catalogue: " {code}</p> })}
        <RecordSearch kind=jobsheet_domain::Kind::Part text=sought on_pick=pick />
        <NumberQuery doubt on_pick=Callback::new(add) />
        <FormError error=draft.error />
    }
    .into_any()
}

#[component]
fn Line(job: Shown, part: Part, total: Memo<Quantity>) -> impl IntoView {
    let (key, name) = (part.key(), words::part(&part));
    let badge = job
        .badge(move |it| matches!(&it.action, Action::AddPart { part, .. } if part.key() == key));
    let stepper = |icon, label: &str, step: fn(Quantity) -> Quantity| {
        let (label, part) = (format!("{label} {name}"), part.clone());
        let press = move |_| {
            let (part, quantity) = (part.clone(), step(total.get_untracked()));
            job.session
                .press(job.id, Action::AddPart { part, quantity });
        };
        view! {
            <button class="icon-button framed" on:click=press>
                <Icon icon />
                <span class="unseen">{label}</span>
            </button>
        }
    };
    let fewer = stepper(lu::LuMinus, "One fewer", |total| -total.min(ONE));
    let more = stepper(lu::LuPlus, "One more", |_| ONE);
    view! {
        <li>
            <div class="line-body">
                <p>{name}</p>
                {move || view! { <SyncBadge badge=badge.get() /> }}
            </div>
            {fewer}
            <strong class="total">{move || total.get().to_string()}</strong>
            {more}
        </li>
    }
}
