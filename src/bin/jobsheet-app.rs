//! The module that every device installs.

use jobsheet_browser::sync::background;
use wasm_bindgen::prelude::*;

fn main() {
    jobsheet_app::run(jobsheet_app::office::doorway());
}

/// Called by the service worker, with the version that it has loaded.
#[wasm_bindgen]
pub async fn drain_in_background(version: String) -> Result<(), JsError> {
    Ok(background::drain(version).await?)
}
