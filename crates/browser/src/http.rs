//! Requests to the server, each with a time-out.

use gloo_net::http::{Headers, Method, RequestBuilder};
use gloo_timers::callback::Timeout;
use jobsheet_client::Answer;
use jobsheet_protocol::CSRF_HEADER;
use js_sys::Date;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableWritablePair, Response};

/// Until the headers of the answer, for an empty request.
const ANSWER_MS: u32 = 15_000;
/// More time for each byte of JSON sent: a poor 2G link, allowing for compression.
const SLOWEST_BYTES_PER_MS: usize = 16;
/// From the headers to the end of the body: a full page on the same link.
const BODY_MS: u32 = 120_000;
/// Anything smaller fits one packet as it is.
const COMPRESS_FROM_BYTES: usize = 1_024;

#[wasm_bindgen]
extern "C" {
    /// Not in stable `web-sys`.
    type CompressionStream;

    #[wasm_bindgen(constructor, catch)]
    fn new(format: &str) -> Result<CompressionStream, JsValue>;
}

/// Gives `None` if no whole answer came in time.
pub(crate) async fn call(method: Method, path: &str, json: Option<String>) -> Option<Answer> {
    let abort = AbortController::new().ok()?;
    let abort_after = |ms| {
        let abort = abort.clone();
        Timeout::new(ms, move || abort.abort())
    };
    let request = RequestBuilder::new(path)
        .method(method)
        .header(CSRF_HEADER, "1")
        .header("content-type", "application/json")
        .abort_signal(Some(&abort.signal()));
    let upload_ms = json.as_ref().map_or(0, String::len) / SLOWEST_BYTES_PER_MS;
    let request = match json {
        Some(json) if json.len() >= COMPRESS_FROM_BYTES => {
            let request = request.header("content-encoding", "gzip");
            request.body(gzip(&json).await.ok()?)
        }
        Some(json) => request.body(json),
        None => request.build(),
    };
    let response = {
        let _deadline = abort_after(ANSWER_MS + upload_ms as u32);
        request.ok()?.send().await.ok()?
    };
    let _deadline = abort_after(BODY_MS);
    Some(Answer {
        status: response.status(),
        retry_after_ms: retry_after_ms(&response.headers()),
        body: String::from_utf8(response.binary().await.ok()?).ok()?,
    })
}

async fn gzip(text: &str) -> Result<JsValue, JsValue> {
    let plain = Response::new_with_opt_str(Some(text))?.body();
    let gzip: ReadableWritablePair = CompressionStream::new("gzip")?.unchecked_into();
    let compressed = plain.map(|plain| plain.pipe_through(&gzip));
    let compressed = Response::new_with_opt_readable_stream(compressed.as_ref())?;
    JsFuture::from(compressed.array_buffer()?).await
}

/// The header holds seconds, or a date by the sender's clock.
fn retry_after_ms(headers: &Headers) -> Option<u32> {
    let value = headers.get("retry-after")?;
    let ms = match value.trim().parse::<u32>() {
        Ok(seconds) => f64::from(seconds) * 1_000.0,
        Err(_) => {
            let now_ms = headers
                .get("date")
                .map_or_else(Date::now, |now| Date::parse(&now));
            Date::parse(&value) - now_ms
        }
    };
    ms.is_finite().then_some(ms as u32)
}
