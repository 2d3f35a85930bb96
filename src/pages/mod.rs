//! One module for each route.

mod account;
pub mod call;
mod health;
mod job;
pub mod job_form;
mod jobs;
mod password;
pub mod records;
mod sign_in;
mod sign_out;
mod stopped;
mod stranded;
mod sync;

pub use account::AccountPage;
pub use health::HealthPage;
pub use job::{JobPage, ReportPage};
pub use job_form::{EditJobPage, NewJobPage};
pub use jobs::JobsPage;
pub use records::RecordPage;
pub use sign_in::{JOIN_PATH, SignInPage};
pub use stopped::{Migrating, NeedsHttps, Stopped};
pub use sync::SyncPage;

use crate::{
    components::{BackLink, PageTitle, When},
    state::Session,
};
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

#[component]
pub fn NotFound() -> impl IntoView {
    view! {
        <div class="page narrow">
            <BackLink href="/" label="Jobs" />
            <PageTitle title="There is no such page" />
        </div>
    }
}

/// To an engineer, there is no such page.
pub fn for_office(page: fn() -> AnyView) -> AnyView {
    let is_office = Session::current().select(|state| state.me().role.is_office());
    view! {
        <When holds=is_office fallback=NotFound>
            {untrack(page)}
        </When>
    }
    .into_any()
}

/// Draws `page` afresh for each value of one part of the address.
pub fn for_param(name: &'static str, page: fn(&str) -> Option<AnyView>) -> AnyView {
    let params = use_params_map();
    let value = Memo::new(move |_| params.read().get(name).unwrap_or_default());
    let draw = move || {
        let value = value.get();
        untrack(|| page(&value)).unwrap_or_else(|| NotFound().into_any())
    };
    draw.into_any()
}
