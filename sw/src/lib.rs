//! The service worker, which keeps a verified copy of the app and serves it with no network.
//!
//! `promotion` has the steps that take a version to the screen, and `worker` says which of them
//! each of the browser's events runs.

mod background;
mod error;
mod events;
mod files;
mod promotion;
mod scope;
mod worker;

use wasm_bindgen::prelude::*;

/// Called by the generated glue, with this build's manifest, each time the browser starts the
/// worker.
#[wasm_bindgen]
pub fn start(manifest_json: &str) -> Result<(), JsError> {
    events::listen(worker::Worker::new(serde_json::from_str(manifest_json)?));
    Ok(())
}
