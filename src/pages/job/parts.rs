//! Parts used. Every control adds to the total, so two people's counts both survive.

use super::Shown;
use crate::{
    components::{Card, DraftField, Each, FormError, Icon, Kind, SyncBadge, When, on_submit},
    words,
};
use icondata_lu as lu;
use jobsheet_domain::{Action, Quantity};
use leptos::prelude::*;

const ONE: Quantity = Quantity::units(1);
const NAME: &str = "Part";
const QUANTITY: &str = "Quantity";

#[component]
pub fn Parts(job: Shown) -> impl IntoView {
    let totals = Memo::new(move |_| job.row.get().map(|row| row.job.parts()).unwrap_or_default());
    let draft = job.draft("part");
    let add = on_submit(move || {
        let (name, typed) = untrack(|| (draft.text(NAME).trim().to_owned(), draft.text(QUANTITY)));
        let quantity = if typed.trim().is_empty() {
            Ok(ONE)
        } else {
            typed.parse()
        };
        match quantity {
            Ok(quantity) => {
                draft.submit(
                    job.session
                        .act(job.id, vec![Action::AddPart { name, quantity }]),
                    drop,
                );
            }
            Err(error) => draft.error.set(Some(words::quantity(error, &typed))),
        }
    });
    let names = move || Vec::from_iter(totals.read().iter().map(|part| part.name.clone()));
    let line = move |name: String| {
        let own_name = name.clone();
        let total = Memo::new(move |_| {
            let totals = totals.read();
            totals
                .iter()
                .find(|part| part.name == own_name)
                .map_or(Quantity::ZERO, |part| part.quantity)
        });
        view! { <Part job name total /> }
    };
    view! {
        <Card title="Parts">
            <ul class="lines parts">
                <Each of=names key=String::clone children=line />
            </ul>
            <When holds=move || totals.read().is_empty()>
                <p class="muted">"None used yet."</p>
            </When>
            <form class="part-form" on:submit=add>
                <DraftField draft label=NAME />
                <DraftField draft label=QUANTITY kind=Kind::Number placeholder="1" />
                <button class="button">"Add part"</button>
            </form>
            <FormError error=draft.error />
        </Card>
    }
}

#[component]
fn Part(job: Shown, name: String, total: Memo<Quantity>) -> impl IntoView {
    let key = name.to_lowercase();
    let badge = job.session.select(move |state| {
        state.badge_where(job.id, |intent| {
            matches!(&intent.action, Action::AddPart { name, .. } if name.to_lowercase() == key)
        })
    });
    let stepper = |icon, label: &str, step: fn(Quantity) -> Quantity| {
        let (label, name) = (format!("{label} {name}"), name.clone());
        let press = move |_| {
            let (name, quantity) = (name.clone(), step(total.get_untracked()));
            job.session
                .press(job.id, Action::AddPart { name, quantity });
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
