//! The letterhead's logo, which is saved with the rest of its form.

use crate::{
    components::{FilePicker, When},
    pages::records::RecordForm,
    words,
};
use jobsheet_browser::photos;
use jobsheet_domain::Property;
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

pub fn field(form: RecordForm) -> AnyView {
    let png = Memo::new(move |_| form.text(Property::Logo));
    let on_pick = Callback::new(move |files: Vec<File>| {
        if let Some(file) = files.into_iter().next() {
            spawn_local(take(form, file));
        }
    });
    let url = move || format!("data:image/png;base64,{}", png.read());
    let remove = move |_| form.set(Property::Logo, String::new());
    view! {
        <div class="logo-field" role="group" aria-label="Logo">
            <FilePicker label="Choose logo" on_pick />
            <When holds=move || !png.read().is_empty()>
                <button class="button" type="button" on:click=remove>
                    "Remove logo"
                </button>
                <img alt="The firm’s logo" src=url />
            </When>
        </div>
    }
    .into_any()
}

async fn take(form: RecordForm, file: File) {
    let error = form.changes.draft.error;
    match photos::logo(&file).await {
        // The user left the page while the file was being read.
        _ if error.is_disposed() => {}
        Ok(png) => {
            error.set(None);
            form.set(Property::Logo, png);
        }
        Err(why) => error.set(Some(words::unusable(&file.name(), why))),
    }
}
