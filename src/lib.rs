//! The Jobsheet app. It draws what `jobsheet-client` holds, and has no business rules.
//!
//! Two modules are linked from it. The engineer's never names [`office::screens`], so the linker
//! leaves those out. It also runs with no screens in the file worker, and in the service worker
//! for Background Sync.

mod boot;
mod components;
mod crash;
pub mod office;
mod pages;
mod state;
#[cfg(feature = "test-build")]
mod test_hooks;
mod words;

use jobsheet_browser::{files, panic, runtime::Context};
use jobsheet_domain::Kind;
use leptos::prelude::*;
use pages::records::RecordForm;

/// What only the office uses, or what stands in for it in the engineer's module.
#[derive(Clone, Copy)]
pub struct OfficeScreens {
    /// The board, the inbox and everything below `/office`.
    desk: fn() -> AnyView,
    records: fn() -> AnyView,
    new_record: fn() -> AnyView,
    /// The form on the page of a template or the letterhead.
    editor: fn(RecordForm, Kind) -> AnyView,
}

pub fn run(office: OfficeScreens) {
    match Context::current() {
        Context::Page => {
            panic::catch(crash::show);
            leptos::mount::mount_to_body(move || view! { <boot::App office /> });
        }
        Context::FileWorker => files::serve(),
        Context::ServiceWorker => {}
    }
}
