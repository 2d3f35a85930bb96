//! What the engineer's module does in place of one of the office's screens.

use crate::{
    OfficeScreens,
    components::{BackLink, PageTitle},
    pages::for_office,
};
use jobsheet_browser::{page, shell};
use leptos::prelude::*;

pub fn doorway() -> OfficeScreens {
    let page: fn() -> AnyView =
        || for_office(|| enter(page::reload).unwrap_or_else(unavailable_page));
    OfficeScreens {
        desk: page,
        records: page,
        new_record: page,
        // An engineer can open the same address, so that alone does not ask for the other module.
        editor: |_, _| {
            enter(shell::reload_for_office).unwrap_or_else(|| unavailable(shell::reload_for_office))
        },
    }
}

/// `None` if this page has already tried to load the office's module.
fn enter(reload: fn()) -> Option<AnyView> {
    (!shell::has_tried_office()).then(|| {
        // The router changes the address after it has drawn the page.
        set_timeout(reload, std::time::Duration::ZERO);
        ().into_any()
    })
}

fn unavailable_page() -> AnyView {
    view! {
        <div class="page narrow">
            <BackLink href="/" label="Jobs" />
            <PageTitle title="The office’s screens are not on this device" />
            {unavailable(page::reload)}
        </div>
    }
    .into_any()
}

fn unavailable(retry: fn()) -> AnyView {
    view! {
        <p>
            "The office’s screens download once, with a signal. If an update is offered, take that first."
        </p>
        <div class="buttons">
            <button class="button" on:click=move |_| retry()>
                "Try again"
            </button>
        </div>
    }
    .into_any()
}
