//! Small services of the page itself.

use jobsheet_client::ports::Environment;
use js_sys::Array;
use uuid::Uuid;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Document, HtmlAnchorElement, Url, Window};

/// Long enough for any browser to have started a download.
const DOWNLOAD_URL_MS: u32 = 60_000;

pub(crate) fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub(crate) fn document() -> Document {
    window().document().unwrap_throw()
}

pub(crate) fn is_visible() -> bool {
    !document().hidden()
}

pub fn reload() {
    // Only a frame from another origin may not reload.
    let _ = window().location().reload();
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
    let begin = || -> Result<(), JsValue> {
        let blob = Blob::new_with_str_sequence(&Array::of1(&text.into()))?;
        let url = Url::create_object_url_with_blob(&blob)?;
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
        !window().navigator().on_line()
    }
}
