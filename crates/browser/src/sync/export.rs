//! Unsent work as a file, with its photos.

use super::Tab;
use crate::{
    page,
    photos::jpeg_blob,
    runtime::{Browser, fired},
    store::UserStore,
};
use jobsheet_client::{Client, ports::ImageKey};
use js_sys::{JSON, JsString, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::FileReader;

const FILE_NAME: &str = "jobsheet-unsent-work.json";

impl Tab {
    /// Saves everything that the office does not have. Gives whether the download began.
    pub async fn download_unsent(&self) -> bool {
        download(&self.client).await
    }
}

pub(crate) async fn download(client: &Client<UserStore, Browser>) -> bool {
    let work = client.export().await;
    let keys = client.state().unsent_images();
    match with_images(client.store(), &work, &keys).await {
        Ok(json) => page::save(FILE_NAME, &json),
        Err(_) => page::download(FILE_NAME, &work),
    }
}

/// Put together by the browser, as a day's photos would swell the module's memory for good.
async fn with_images(
    store: &UserStore,
    work: &str,
    keys: &[ImageKey],
) -> Result<JsString, JsValue> {
    let (work, images) = (JSON::parse(work)?, Object::new());
    for key in keys {
        // The database may have been cleared, and the words are still worth saving.
        if let Some(base64) = base64(store, key).await {
            Reflect::set(&images, &key.digest.as_str().into(), &base64)?;
        }
    }
    Reflect::set(&work, &"images".into(), &images)?;
    JSON::stringify(&work)
}

async fn base64(store: &UserStore, key: &ImageKey) -> Option<JsString> {
    let bytes = store.read_image(key).await.ok()??;
    let reader = FileReader::new().ok()?;
    reader.read_as_data_url(&jpeg_blob(&bytes).ok()?).ok()?;
    fired(&reader, "loadend").await;
    let url: JsString = reader.result().ok()?.dyn_into().ok()?;
    Some(url.slice(url.index_of(",", 0) as u32 + 1, url.length()))
}
