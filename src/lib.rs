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
use leptos::prelude::*;

/// Draws the screen for any of the office's addresses.
pub type OfficeScreens = fn() -> AnyView;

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
