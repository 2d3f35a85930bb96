//! Unsent work as a file, with its photos.

use super::Tab;
use crate::{page, photos::jpeg_blob, runtime::fired};
use jobsheet_client::ports::ImageKey;
use js_sys::{JSON, JsString, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::FileReader;

const FILE_NAME: &str = "jobsheet-unsent-work.json";

impl Tab {
    /// Saves everything that the office does not have. Gives whether the download began.
    pub async fn download_unsent(&self) -> bool {
        let (work, keys) = {
            let state = self.client.state();
            (state.unsent_work(), state.unsent_images())
        };
        match self.with_images(&work, &keys).await {
            Ok(json) => page::save(FILE_NAME, &json),
            Err(_) => page::download(FILE_NAME, &work),
        }
    }

    /// Put together by the browser, as a day's photos would swell the module's memory for good.
    async fn with_images(&self, work: &str, keys: &[ImageKey]) -> Result<JsString, JsValue> {
        let (work, images) = (JSON::parse(work)?, Object::new());
        for key in keys {
            // The database may have been cleared, and the words are still worth saving.
            if let Some(base64) = self.base64(key).await {
                Reflect::set(&images, &key.digest.as_str().into(), &base64)?;
            }
        }
        Reflect::set(&work, &"images".into(), &images)?;
        JSON::stringify(&work)
    }

    async fn base64(&self, key: &ImageKey) -> Option<JsString> {
        let bytes = self.client.store().read_image(key).await.ok()??;
        let reader = FileReader::new().ok()?;
        reader.read_as_data_url(&jpeg_blob(&bytes).ok()?).ok()?;
        fired(&reader, "loadend").await;
        let url: JsString = reader.result().ok()?.dyn_into().ok()?;
        Some(url.slice(url.index_of(",", 0) as u32 + 1, url.length()))
    }
}
