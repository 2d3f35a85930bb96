//! The worker's global scope, and the tabs that it can see.

use crate::error::Result;
use jobsheet_browser::runtime::wait;
use jobsheet_manifest::TabId;
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{ClientQueryOptions, ServiceWorkerGlobalScope, VisibilityState, WindowClient};

pub fn scope() -> ServiceWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Every tab of the app, whichever worker controls it.
pub async fn tabs() -> Result<Vec<WindowClient>> {
    let options = ClientQueryOptions::new();
    options.set_include_uncontrolled(true);
    let tabs: Array = wait(scope().clients().match_all_with_options(&options)).await?;
    Ok(tabs.iter().map(JsCast::unchecked_into).collect())
}

pub async fn open_tabs() -> Result<Vec<TabId>> {
    Ok(tabs().await?.iter().map(|tab| TabId(tab.id())).collect())
}

pub async fn visible_tabs() -> Result<Vec<TabId>> {
    let mut tabs = tabs().await?;
    tabs.retain(|tab| tab.visibility_state() == VisibilityState::Visible);
    Ok(tabs.iter().map(|tab| TabId(tab.id())).collect())
}
