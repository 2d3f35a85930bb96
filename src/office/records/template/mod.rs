//! The editor for a template's items.

mod item;
mod model;

pub use model::ItemsForm;

use crate::{
    components::{Card, Each, When},
    pages::records::focus_soon,
};
use item::ItemFields;
use jobsheet_domain::{Form, Property, examples};
use leptos::prelude::*;
use model::Row;

const ADD_ID: &str = "add-item";

#[component]
pub fn Items(form: ItemsForm) -> impl IntoView {
    let rows = Memo::new(move |_| form.rows());
    let keys = move || Vec::from_iter(rows.read().iter().map(|row| row.key));
    let add = move |_| {
        let key = untrack(keys).into_iter().max().map_or(0, |last| last + 1);
        form.update(&|rows| {
            rows.push(Row {
                key,
                ..Row::default()
            });
        });
        focus(item::label_selector(key));
    };
    let is_new = form.0.record.is_none();
    // An example replaces the items, so it is offered only while that loses nothing.
    let is_blank = move || is_new && rows.read().iter().all(|row| row.label.is_empty());
    let note = "Saving a change makes a new version. Visits keep the one that they began with.";
    view! {
        <Card title="Items">
            {(!is_new).then(|| view! { <p class="muted">{note}</p> })} <When holds=is_blank>
                <Examples form />
            </When> <Each of=keys key=|key| *key let:key>
                <ItemFields form rows key />
            </Each> <div class="buttons">
                <button class="button" type="button" id=ADD_ID on:click=add>
                    "Add item"
                </button>
            </div>
        </Card>
    }
    .into_any()
}

#[component]
fn Examples(form: ItemsForm) -> impl IntoView {
    let button = |example: Form| {
        let label = example.name.clone();
        let start = move |_| {
            if untrack(|| form.0.text(Property::Name)).trim().is_empty() {
                form.0.set(Property::Name, example.name.clone());
            }
            form.update(&|rows| *rows = Row::all(&example.items));
            focus(item::label_selector(0));
        };
        view! {
            <button class="button" type="button" on:click=start>
                {label}
            </button>
        }
    };
    view! {
        <p class="muted">
            "Start from an example if you like. Its ranges are illustrations, so set your own."
        </p>
        <div class="buttons" role="group" aria-label="Examples">
            {Vec::from(examples::all().map(button))}
        </div>
    }
    .into_any()
}

/// Passes the focus on from the button that was just pressed.
fn focus(selector: String) {
    let find = move || document().query_selector(&selector).ok()?;
    focus_soon(document().active_element(), find);
}
