//! One item's inputs, and the buttons that move it.

use super::{
    ADD_ID, focus,
    model::{CHOICE, ItemsForm, KINDS, MAXIMUM, MINIMUM, NUMBER, Row},
};
use crate::{
    components::{Icon, Kind, TextField, When},
    pages::records::{Checkbox, Select},
};
use icondata_lu as lu;
use leptos::prelude::*;

/// Picks out one of a row's inputs.
type Input = fn(&mut Row) -> &mut String;

/// One row of the form, wherever it has moved to.
#[derive(Clone, Copy)]
struct Editor {
    form: ItemsForm,
    rows: Memo<Vec<Row>>,
    key: usize,
}

impl Editor {
    fn position(self) -> Option<usize> {
        self.rows.read().iter().position(|row| row.key == self.key)
    }

    /// Blank in the moment after it has been removed.
    fn row(self) -> Row {
        let row = self.position().map(|at| self.rows.read()[at].clone());
        row.unwrap_or_default()
    }

    fn update(self, change: &dyn Fn(&mut Row)) {
        self.form.update(&|rows| {
            let own = rows.iter_mut().filter(|row| row.key == self.key);
            own.for_each(change);
        });
    }

    fn text(self, input: Input) -> Signal<String> {
        Signal::derive(move || std::mem::take(input(&mut self.row())))
    }

    fn set(self, input: Input, text: String) {
        self.update(&|row| input(row).clone_from(&text));
    }

    fn field(self, label: &'static str, kind: Kind, hint: &'static str, input: Input) -> AnyView {
        let (value, on_input) = (self.text(input), move |text| self.set(input, text));
        view! { <TextField label kind placeholder=hint value on_input /> }.into_any()
    }

    /// Where the row is and where a step would take it, unless that is off the list.
    fn step(self, by: isize) -> Option<(usize, usize)> {
        let from = self.position()?;
        let to = from.checked_add_signed(by)?;
        (to < self.rows.read().len()).then_some((from, to))
    }

    fn move_button(self, label: &'static str, icon: icondata_core::Icon, by: isize) -> AnyView {
        let press = move |_| {
            if let Some((from, to)) = untrack(|| self.step(by)) {
                self.form.update(&|rows| rows.swap(from, to));
                // A browser drops the focus from an element that is moved.
                focus(format!("#{} [title='{label}']", row_id(self.key)));
            }
        };
        // Not `disabled`, which would drop the focus as the row reaches either end.
        let is_at_end = move || self.step(by).is_none().then_some("true");
        view! {
            <button
                class="icon-button framed"
                type="button"
                title=label
                aria-disabled=is_at_end
                on:click=press
            >
                <Icon icon />
                <span class="unseen">{label}</span>
            </button>
        }
        .into_any()
    }

    fn remove(self) {
        let next = untrack(|| self.step(1).map(|(_, at)| self.rows.read()[at].key));
        self.form
            .update(&|rows| rows.retain(|row| row.key != self.key));
        focus(next.map_or(format!("#{ADD_ID}"), label_selector));
    }
}

fn row_id(key: usize) -> String {
    format!("item-{key}")
}

pub fn label_selector(key: usize) -> String {
    format!("#{} input", row_id(key))
}

#[component]
pub fn ItemFields(form: ItemsForm, rows: Memo<Vec<Row>>, key: usize) -> impl IntoView {
    let editor = Editor { form, rows, key };
    let kinds = Vec::from(KINDS.map(|kind| (kind.to_owned(), kind.to_owned())));
    let set_kind = Callback::new(move |kind| editor.set(|row| &mut row.kind, kind));
    let require = Callback::new(move |is_on| editor.update(&|row| row.is_required = is_on));
    view! {
        <fieldset class="template-item" id=row_id(key)>
            <legend>{move || format!("Item {}", editor.position().unwrap_or(0) + 1)}</legend>
            {editor.field("Label", Kind::Line, "", |row| &mut row.label)}
            <Select
                label="Kind"
                options=Signal::stored(kinds)
                value=editor.text(|row| &mut row.kind)
                on_pick=set_kind
            />
            <Checkbox
                label="Required"
                is_checked=Signal::derive(move || editor.row().is_required)
                on_change=require
            />
            <div class="buttons">
                {editor.move_button("Move up", lu::LuArrowUp, -1)}
                {editor.move_button("Move down", lu::LuArrowDown, 1)}
                <button
                    class="icon-button framed"
                    type="button"
                    title="Remove"
                    on:click=move |_| editor.remove()
                >
                    <Icon icon=lu::LuTrash2 />
                    <span class="unseen">"Remove"</span>
                </button>
            </div>
            {settings(editor)}
        </fieldset>
    }
    .into_any()
}

/// The inputs that only some kinds have. A phone's number pad has no minus sign, so the ends of
/// a range are typed as text.
fn settings(editor: Editor) -> AnyView {
    view! {
        <When holds=move || editor.row().kind == CHOICE>
            <div class="settings">
                {editor.field("Choices", Kind::Lines, "One on each line", |row| &mut row.choices)}
            </div>
        </When>
        <When holds=move || editor.row().kind == NUMBER>
            <div class="settings">
                {editor.field("Unit", Kind::Line, "", |row| &mut row.unit)}
                {editor.field(MINIMUM, Kind::Line, "None", |row| &mut row.min)}
                {editor.field(MAXIMUM, Kind::Line, "None", |row| &mut row.max)}
            </div>
        </When>
    }
    .into_any()
}
