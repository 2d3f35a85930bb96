//! What the browser tests call in a test build. A release has none of it.

use futures::{FutureExt, future::LocalBoxFuture};
use jobsheet_browser::{account, crash, device, files, store::UserStore};
use jobsheet_client::StorageError;
use jobsheet_testing::conformance::{self, Breach, Report, Rig, Verdict};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob,
    js_sys::{Function, Promise},
};

/// IndexedDB, under a quota that the test sets.
struct Browser<H> {
    open: fn() -> LocalBoxFuture<'static, Result<[H; 2], StorageError>>,
    set_quota: Function,
}

impl<H> Rig for Browser<H> {
    type Handle = H;

    async fn fresh(&self) -> Result<[H; 2], Breach> {
        Ok((self.open)().await?)
    }

    async fn set_full(&self, is_full: bool) -> Verdict {
        let bytes = if is_full { 1 } else { conformance::ROOM_BYTES };
        let set = self.set_quota.call1(&JsValue::NULL, &bytes.into());
        let set = JsFuture::from(Promise::from(set.map_err(Breach::failed)?));
        set.await.map(drop).map_err(Breach::failed)
    }
}

/// Runs the suite on a user's database. `set_quota` takes bytes, and gives a promise.
#[wasm_bindgen]
pub async fn store_conformance(set_quota: Function) -> Result<String, JsError> {
    let open = || UserStore::scratch().boxed_local();
    json(conformance::check_store(&Browser { open, set_quota }).await)
}

/// The same, on the device-wide database and the locks.
#[wasm_bindgen]
pub async fn host_conformance(set_quota: Function) -> Result<String, JsError> {
    let open = || async { Ok([device::Device, device::Device]) }.boxed_local();
    json(conformance::check_host(&Browser { open, set_quota }).await)
}

/// Each case's name, with its breach or `null`.
fn json(report: Report) -> Result<String, JsError> {
    let cases = report.into_iter();
    let cases = cases.map(|(name, verdict)| (name, verdict.err().map(|breach| breach.0)));
    Ok(serde_json::to_string(&Vec::from_iter(cases))?)
}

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
