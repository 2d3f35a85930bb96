//! What the browser tests call in a test build. A release has none of it.

use jobsheet_browser::{account, crash, device, files};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen]
pub fn crash_points() -> Vec<String> {
    crash::points()
}

/// Stores a file of the signed-in user's, and gives its id.
#[wasm_bindgen]
pub async fn store_file(blob: Blob) -> Result<String, JsError> {
    let account::Remembered::SignedIn(sign_in) = account::remembered(&device::read().await?).await
    else {
        return Err(JsError::new("no one is signed in"));
    };
    Ok(files::store(&sign_in.database(), &blob).await?)
}
