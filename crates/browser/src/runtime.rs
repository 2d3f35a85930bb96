//! What a page, the service worker and the file worker all have.

use futures::{FutureExt, channel::oneshot, future::LocalBoxFuture};
use gloo_events::EventListener;
use jobsheet_client::ports::Environment;
use jobsheet_manifest::{VERSION_META, Version};
use js_sys::{Promise, Reflect};
use std::cell::OnceCell;
use uuid::Uuid;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DedicatedWorkerGlobalScope, Document, EventTarget};

#[wasm_bindgen]
extern "C" {
    /// `web-sys` has one type for a page's navigator and another for a worker's.
    #[wasm_bindgen(thread_local_v2, js_name = navigator)]
    static NAVIGATOR: JsValue;
}

thread_local! {
    static NAME: String = {
        let kind = match Context::current() {
            Context::Page => "tab",
            Context::FileWorker => "file worker",
            Context::ServiceWorker => "service worker",
        };
        format!("{kind} {:06x}", (js_sys::Math::random() * f64::from(1 << 24)) as u32)
    };
    static VERSION: OnceCell<Version> = const { OnceCell::new() };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Page,
    FileWorker,
    ServiceWorker,
}

impl Context {
    pub fn current() -> Self {
        if document().is_some() {
            Self::Page
        } else if js_sys::global().is_instance_of::<DedicatedWorkerGlobalScope>() {
            Self::FileWorker
        } else {
            Self::ServiceWorker
        }
    }
}

/// Names this page or worker in the log, such as "tab 3fa29c".
pub fn name() -> String {
    NAME.with(String::clone)
}

/// The version of the app that is running here. It is empty in a development build.
pub fn version() -> Version {
    let from_page = || {
        let selector = format!("meta[name={VERSION_META}]");
        let meta = document()?.query_selector(&selector).ok()??;
        meta.get_attribute("content")
    };
    let read = || Version(from_page().unwrap_or_default());
    VERSION.with(|version| version.get_or_init(read).clone())
}

/// A worker has no page to read it from.
pub(crate) fn set_version(own: Version) {
    VERSION.with(|version| drop(version.set(own)));
}

pub(crate) fn document() -> Option<Document> {
    web_sys::window()?.document()
}

/// A worker never is.
pub(crate) fn is_visible() -> bool {
    document().is_some_and(|document| !document.hidden())
}

/// Whether this is a tab that is out of sight, and whose timers the browser may be holding back.
pub(crate) fn is_hidden_tab() -> bool {
    document().is_some_and(|document| document.hidden())
}

/// A property of `navigator`, if this browser has it here.
pub(crate) fn navigator<T: JsCast>(property: &str) -> Option<T> {
    let value = NAVIGATOR.with(|navigator| Reflect::get(navigator, &property.into()));
    let value = value.ok().filter(|value| !value.is_undefined())?;
    Some(value.unchecked_into())
}

/// Resolves at the next such event from now on.
pub(crate) fn fired(target: &EventTarget, event: &'static str) -> LocalBoxFuture<'static, ()> {
    let (fire, fired) = oneshot::channel::<()>();
    let listener = EventListener::once(target, event, move |_| drop(fire));
    Box::pin(fired.map(move |_| drop(listener)))
}

pub async fn wait<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    Ok(JsFuture::from(promise).await?.unchecked_into())
}

/// The browser's clock and dice.
pub struct Browser;

impl Environment for Browser {
    fn now_ms(&self) -> i64 {
        crate::time::now_ms()
    }

    fn random_id(&self) -> Uuid {
        Uuid::new_v4()
    }

    fn random_fraction(&self) -> f64 {
        js_sys::Math::random()
    }

    fn claims_offline(&self) -> bool {
        navigator("onLine") == Some(JsValue::FALSE)
    }
}
