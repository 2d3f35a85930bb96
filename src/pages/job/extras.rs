//! The columns that came with an imported job and map to nothing else.

use super::Shown;
use crate::components::Card;
use leptos::prelude::*;

#[component]
pub fn Extras(job: Shown) -> impl IntoView {
    let extras = job.select(|row, _| row.job.extras.clone());
    let fact = |(name, value): (String, String)| {
        view! {
            <dt dir="auto">{name}</dt>
            <dd class="prose" dir="auto">
                {value}
            </dd>
        }
    };
    let card = move || {
        let facts = Vec::from_iter(extras.get().into_iter().map(fact));
        (!facts.is_empty()).then(|| {
            view! {
                <Card title="Imported columns">
                    <dl class="facts record-facts">{facts}</dl>
                </Card>
            }
        })
    };
    card.into_any()
}
