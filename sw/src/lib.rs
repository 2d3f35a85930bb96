//! The service worker, which keeps a verified copy of the app and serves it with no network.
//!
//! `versions` decides, `promotion` carries the decisions out step by step, and `worker` says
//! which steps each of the browser's events runs.

mod error;
mod events;
mod files;
mod promotion;
mod scope;
mod versions;
mod worker;

use wasm_bindgen::prelude::*;

/// Called by the generated glue, with this build's manifest, each time the browser starts the
/// worker.
#[wasm_bindgen]
pub fn start(manifest_json: &str) -> Result<(), JsError> {
    events::listen(worker::Worker::new(serde_json::from_str(manifest_json)?));
    Ok(())
}
