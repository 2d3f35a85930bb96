//! One module for each route.

mod account;
mod health;
mod job;
mod job_form;
mod jobs;
mod sign_in;
mod sign_out;
mod stopped;
mod sync;

pub use account::AccountPage;
pub use health::HealthPage;
pub use job::JobPage;
pub use job_form::{EditJobPage, NewJobPage};
pub use jobs::JobsPage;
pub use sign_in::SignInPage;
pub use stopped::{Migrating, NeedsHttps, Stopped};
pub use sync::SyncPage;

use crate::components::{BackLink, PageTitle};
use jobsheet_domain::JobId;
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

/// Draws `page` afresh for each job that the address names.
fn for_routed_job(page: fn(JobId) -> AnyView) -> impl IntoView {
    let params = use_params_map();
    let id = Memo::new(move |_| params.read().get_str("id")?.parse().ok());
    move || match id.get() {
        Some(id) => untrack(|| page(id)),
        None => NotFound().into_any(),
    }
}
