//! `/records/new/KIND`.

use super::{fields, template::ItemsForm};
use crate::{
    components::{BackLink, FormError, PageTitle, on_submit},
    pages::{
        for_param,
        records::{RecordForm, Shelf, href, replace_page},
    },
    state::Session,
    words,
};
use jobsheet_domain::{Action, Kind, NewRecord, RecordId};
use leptos::prelude::*;

pub fn page() -> AnyView {
    for_param("kind", |slug| {
        let is_office = Session::current().peek(|state| state.me().role.is_office());
        Shelf::named(slug).filter(|_| is_office).map(form)
    })
}

fn form(shelf: Shelf) -> AnyView {
    let (kind, noun) = (shelf.kind, words::record::kind(shelf.kind));
    let form = RecordForm::creating(kind, format!("new-{}", shelf.slug));
    let (changes, go) = (form.changes, replace_page());
    let create = on_submit(move || match untrack(|| creation(form, kind)) {
        Ok(action) => {
            let id = RecordId(changes.session.new_id());
            let open = Callback::new(move |()| go.run(href(id)));
            changes.save(vec![(id.into(), action)], Some(open));
        }
        Err(problem) => changes.draft.error.set(Some(problem)),
    });
    view! {
        <form class="page narrow" on:submit=create novalidate>
            <BackLink href=shelf.href() label=shelf.label />
            <PageTitle title=format!("New {noun}") />
            {fields(form, kind)}
            <FormError error=changes.draft.error />
            <div class="buttons">
                <button class="button primary">{format!("Create {noun}")}</button>
                <a class="button" href=shelf.href() on:click=move |_| changes.draft.discard()>
                    "Discard"
                </a>
            </div>
        </form>
    }
    .into_any()
}

fn creation(form: RecordForm, kind: Kind) -> Result<Action, String> {
    let record = match kind {
        Kind::Site => NewRecord::Site {
            customer: form.customer(),
        },
        Kind::Template => NewRecord::Template {
            items: ItemsForm(form).items()?,
        },
        Kind::Customer => NewRecord::Customer,
        _ => NewRecord::Part,
    };
    let properties = form.values();
    Ok(Action::CreateRecord { record, properties })
}
