//! The records' lists, and the forms that only the office may use.

mod index;
mod logo;
mod new;
mod template;

pub use index::page as list;
pub use new::page as new;

use crate::pages::records::{self, RecordFields, RecordForm};
use jobsheet_domain::Kind;
use leptos::prelude::*;
use template::{Items, ItemsForm};

pub fn editor(form: RecordForm, kind: Kind) -> AnyView {
    let save = move || form.save_with(untrack(|| ItemsForm(form).edit()));
    records::editor(form, fields(form, kind), save.into())
}

fn fields(form: RecordForm, kind: Kind) -> AnyView {
    view! {
        <RecordFields form kind logo=logo::field />
        {(kind == Kind::Template).then(|| view! { <Items form=ItemsForm(form) /> })}
    }
    .into_any()
}
