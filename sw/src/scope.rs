//! The worker's global scope.

use crate::{error::Result, versions::TabId};
use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Client, ClientQueryOptions, ServiceWorkerGlobalScope};

pub fn scope() -> ServiceWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub async fn wait<T: JsCast>(promise: Promise) -> Result<T> {
    Ok(JsFuture::from(promise).await?.unchecked_into())
}

/// Every tab of the app, whichever worker controls it.
pub async fn open_tabs() -> Result<Vec<TabId>> {
    let options = ClientQueryOptions::new();
    options.set_include_uncontrolled(true);
    let tabs: Array = wait(scope().clients().match_all_with_options(&options)).await?;
    let ids = tabs.iter().map(|tab| tab.unchecked_into::<Client>().id());
    Ok(ids.map(TabId).collect())
}
