//! What the engineer's module does at one of the office's addresses.

use crate::{
    OfficeScreens,
    components::{BackLink, PageTitle},
    pages::for_office,
};
use jobsheet_browser::{page, runtime::Context, shell};
use leptos::prelude::*;

/// Must be called before the first navigation.
pub fn doorway() -> OfficeScreens {
    // A page that opens there runs this module only if the office's could not be loaded.
    match Context::current() == Context::Page && shell::is_at_office() {
        true => || for_office(unavailable),
        false => || for_office(reload),
    }
}

fn reload() -> AnyView {
    // The router changes the address after it has drawn the page.
    set_timeout(page::reload, std::time::Duration::ZERO);
    ().into_any()
}

fn unavailable() -> AnyView {
    view! {
        <div class="page narrow">
            <BackLink href="/" label="Jobs" />
            <PageTitle title="The office’s screens are not on this device" />
            <p>"They download once, with a signal. If an update is offered, take that first."</p>
            <div class="buttons">
                <button class="button" on:click=|_| page::reload()>
                    "Try again"
                </button>
            </div>
        </div>
    }
    .into_any()
}
