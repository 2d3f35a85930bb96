//! Background Sync: the app's own module delivers the outbox while the app is closed.

use crate::{error::Result, files, promotion, scope::visible_tabs};
use jobsheet_browser::{Error, runtime::wait};
use jobsheet_manifest::Manifest;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::Response;

#[wasm_bindgen]
extern "C" {
    /// A new instance of the app's module, from the glue that the build puts in this script.
    type App;

    #[wasm_bindgen(js_name = loadApp)]
    fn load_app(wasm: &Response) -> Promise;

    #[wasm_bindgen(method)]
    fn drain_in_background(this: &App, version: &str) -> Promise;
}

/// A failure has the browser try again later.
pub async fn drain(own: &Manifest) -> Result<()> {
    // That tab is draining, but it may be closed before it has finished.
    if !visible_tabs().await?.is_empty() {
        return Err(Error::Undelivered);
    }
    // The glue fits only this worker's own version. On trial it may send, but will not migrate.
    let is_active = promotion::versions().await?.is_active(&own.version);
    let Some(wasm) = own.wasm().filter(|_| is_active) else {
        return Ok(());
    };
    let app: App = wait(load_app(&files::read_or_heal(&own.version, wasm).await?)).await?;
    wait::<JsValue>(app.drain_in_background(&own.version.0)).await?;
    Ok(())
}
