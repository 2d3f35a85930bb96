//! The Jobsheet app. It draws what `jobsheet-client` holds, and has no business rules.
//!
//! The same module runs with no screens in the file worker, and in the service worker for
//! Background Sync.

mod boot;
mod components;
mod crash;
mod pages;
mod state;
#[cfg(feature = "test-build")]
mod test_hooks;
mod words;

use jobsheet_browser::{files, panic, runtime::Context, sync::background};
use wasm_bindgen::prelude::*;

fn main() {
    match Context::current() {
        Context::Page => {
            panic::catch(crash::show);
            leptos::mount::mount_to_body(boot::App);
        }
        Context::FileWorker => files::serve(),
        Context::ServiceWorker => {}
    }
}

/// Called by the service worker, with the version that it has loaded.
#[wasm_bindgen]
pub async fn drain_in_background(version: String) -> Result<(), JsError> {
    Ok(background::drain(version).await?)
}
