//! Small services of the page itself.

use crate::runtime;
use futures::future::select;
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, JsString, Promise};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Document, HtmlAnchorElement, Url, Window};

/// Long enough for any browser to have started a download.
const DOWNLOAD_URL_MS: u32 = 60_000;
const FRAME_WAIT_MS: u32 = 500;

pub(crate) fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub(crate) fn document() -> Document {
    window().document().unwrap_throw()
}

/// `None` in a worker, and where the browser forbids it.
pub(crate) fn local_storage() -> Option<web_sys::Storage> {
    web_sys::window()?.local_storage().ok()?
}

/// Calls `action` each time the tab is shown or hidden, with whether it is now visible.
pub(crate) fn on_visibility(action: impl Fn(bool) + 'static) {
    let changed = move |_: &_| action(runtime::is_visible());
    EventListener::new(&document(), "visibilitychange", changed).forget();
}

/// Resolves once the next frame has been drawn, or soon in any case: a hidden tab draws none.
pub async fn painted() {
    if !runtime::is_visible() {
        return;
    }
    let frame = Promise::new(&mut |resolve, _| drop(window().request_animation_frame(&resolve)));
    select(JsFuture::from(frame), TimeoutFuture::new(FRAME_WAIT_MS)).await;
    TimeoutFuture::new(0).await;
}

pub fn reload() {
    // Only a frame from another origin may not reload.
    let _ = window().location().reload();
}

pub fn print() {
    // Only a sandboxed frame may not print.
    let _ = window().print();
}

/// Asks the browser not to evict this site's data when space is short. Gives its answer.
pub async fn persist_storage() -> bool {
    match window().navigator().storage().persist() {
        Ok(answer) => JsFuture::from(answer).await == Ok(JsValue::TRUE),
        Err(_) => false,
    }
}

/// Gives whether the browser allowed it.
pub async fn copy(text: &str) -> bool {
    let written = window().navigator().clipboard().write_text(text);
    JsFuture::from(written).await.is_ok()
}

/// Saves text as a file. Gives whether the download began.
pub fn download(file_name: &str, text: &str) -> bool {
    save(file_name, &text.into())
}

pub(crate) fn save(file_name: &str, text: &JsString) -> bool {
    let blob = Blob::new_with_str_sequence(&Array::of1(text));
    blob.is_ok_and(|blob| download_blob(file_name, &blob))
}

pub fn download_blob(file_name: &str, blob: &Blob) -> bool {
    let begin = || -> Result<(), JsValue> {
        let url = Url::create_object_url_with_blob(blob)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&url);
        link.set_download(file_name);
        link.click();
        let revoke = move || drop(Url::revoke_object_url(&url));
        gloo_timers::callback::Timeout::new(DOWNLOAD_URL_MS, revoke).forget();
        Ok(())
    };
    begin().is_ok()
}
