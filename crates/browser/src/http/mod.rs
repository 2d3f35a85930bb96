//! Requests to the server, each with a time-out.

mod stream;

use crate::{origin, time};
use gloo_net::http::{Headers, Method, RequestBuilder};
use gloo_timers::callback::Timeout;
use jobsheet_client::{
    Answer,
    ports::{self, STALE_AFTER_MS},
};
use jobsheet_protocol::{CSRF_HEADER, ORIGIN_HEADER, USER_HEADER, dealt, pages, paths};
use js_sys::{Date, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Blob, ReadableWritablePair, RequestCache, Response};

/// Until the headers of the answer, for an empty request.
const ANSWER_MS: u32 = 15_000;
/// More time for each byte of JSON sent: a poor 2G link, allowing for compression.
const SLOWEST_BYTES_PER_MS: usize = 16;
/// The same link, for a file that is compressed already.
const SLOWEST_JPEG_BYTES_PER_MS: usize = 4;
/// From the headers to the end of the body: a full page of JSON on the same link.
const BODY_MS: u32 = 120_000;
/// Anything smaller fits one packet as it is.
const COMPRESS_FROM_BYTES: u32 = 1_024;
const JSON: &str = "application/json";

#[wasm_bindgen]
extern "C" {
    /// Not in stable `web-sys`.
    type CompressionStream;

    #[wasm_bindgen(constructor, catch)]
    fn new(format: &str) -> Result<CompressionStream, JsValue>;
}

/// A whole response.
struct Reply {
    status: u16,
    retry_after_ms: Option<u32>,
    body: Vec<u8>,
}

/// A response whose body has yet to be read.
struct Fetching {
    response: gloo_net::http::Response,
    abort: AbortController,
}

/// A request that is ready to leave.
struct Outgoing {
    request: RequestBuilder,
    body: Option<JsValue>,
    upload_ms: usize,
}

/// Gives `None` if no whole answer came in time.
pub(crate) async fn call(method: Method, path: &str, json: Option<String>) -> Option<Answer> {
    let request = begin(method, path, JSON);
    let outgoing = with_body(request, json.map(String::into_bytes)).await?;
    outgoing.answer().await
}

/// `user` is the value of [`USER_HEADER`]. The body is compressed while `may_leave` is awaited.
pub(crate) async fn sync(
    user: &str,
    json: String,
    may_leave: impl Future<Output = bool>,
) -> Option<ports::Response> {
    let began_ms = time::now_ms();
    let (content_type, body) = match json.len() >= dealt::FROM_BYTES {
        true => (dealt::CONTENT_TYPE, dealt::deal(&json)),
        false => (JSON, json.into_bytes()),
    };
    let request = begin(Method::POST, paths::SYNC, content_type);
    let outgoing = with_body(request.header(USER_HEADER, user), Some(body)).await?;
    // These are the only waits before it leaves, and so the only places where the tab can freeze.
    if !may_leave.await || time::now_ms().abs_diff(began_ms) > STALE_AFTER_MS {
        return None;
    }
    let fetching = outgoing.fetch().await?;
    let content_type = fetching.response.headers().get("content-type");
    Some(match content_type.as_deref() {
        Some(pages::CONTENT_TYPE) => ports::Response::Pages(stream::chunks(fetching)),
        _ => ports::Response::Whole(fetching.whole().await?.into_answer()?),
    })
}

async fn with_body(mut request: RequestBuilder, text: Option<Vec<u8>>) -> Option<Outgoing> {
    let upload_ms = text.as_ref().map_or(0, Vec::len) / SLOWEST_BYTES_PER_MS;
    let body = match text.as_deref().map(Uint8Array::from) {
        Some(text) if text.length() >= COMPRESS_FROM_BYTES => {
            request = request.header("content-encoding", "gzip");
            Some(gzip(&text).await.ok()?)
        }
        text => text.map(JsValue::from),
    };
    Some(Outgoing {
        request,
        body,
        upload_ms,
    })
}

/// `user` is the value of [`USER_HEADER`].
pub(crate) async fn upload(path: &str, user: &str, jpeg: Vec<u8>) -> Option<Answer> {
    let outgoing = Outgoing {
        request: begin(Method::PUT, path, "image/jpeg").header(USER_HEADER, user),
        body: Some(Uint8Array::from(jpeg.as_slice()).into()),
        upload_ms: jpeg.len() / SLOWEST_JPEG_BYTES_PER_MS,
    };
    outgoing.answer().await
}

pub(crate) async fn post_file(path: &str, json: &Blob) -> Option<Answer> {
    let outgoing = Outgoing {
        request: begin(Method::POST, path, JSON),
        body: Some(json.into()),
        upload_ms: json.size() as usize / SLOWEST_JPEG_BYTES_PER_MS,
    };
    outgoing.answer().await
}

/// Past the browser's own cache, which a sign-out could not clear. The error is whatever
/// came in place of the file.
pub(crate) async fn download(path: &str) -> Result<Vec<u8>, Option<Answer>> {
    let outgoing = Outgoing {
        request: RequestBuilder::new(path).cache(RequestCache::NoStore),
        body: None,
        upload_ms: 0,
    };
    match outgoing.whole().await {
        Some(reply) if reply.status == 200 => Ok(reply.body),
        other => Err(other.and_then(Reply::into_answer)),
    }
}

fn begin(method: Method, path: &str, content_type: &str) -> RequestBuilder {
    let request = RequestBuilder::new(path).method(method);
    request
        .header(CSRF_HEADER, "1")
        .header("content-type", content_type)
}

impl Outgoing {
    async fn answer(self) -> Option<Answer> {
        self.whole().await?.into_answer()
    }

    async fn whole(self) -> Option<Reply> {
        self.fetch().await?.whole().await
    }

    async fn fetch(self) -> Option<Fetching> {
        let abort = AbortController::new().ok()?;
        let request = self.request.abort_signal(Some(&abort.signal()));
        let request = match self.body {
            Some(body) => request.body(body),
            None => request.build(),
        };
        let _deadline = abort_after(&abort, ANSWER_MS + self.upload_ms as u32);
        let response = request.ok()?.send().await.ok()?;
        origin::hear(response.headers().get(ORIGIN_HEADER));
        Some(Fetching { response, abort })
    }
}

impl Fetching {
    async fn whole(self) -> Option<Reply> {
        let _deadline = abort_after(&self.abort, BODY_MS);
        Some(Reply {
            status: self.response.status(),
            retry_after_ms: retry_after_ms(&self.response.headers()),
            body: self.response.binary().await.ok()?,
        })
    }
}

fn abort_after(abort: &AbortController, ms: u32) -> Timeout {
    let abort = abort.clone();
    Timeout::new(ms, move || abort.abort())
}

impl Reply {
    fn into_answer(self) -> Option<Answer> {
        Some(Answer {
            status: self.status,
            retry_after_ms: self.retry_after_ms,
            body: String::from_utf8(self.body).ok()?,
        })
    }
}

async fn gzip(text: &Uint8Array) -> Result<JsValue, JsValue> {
    let plain = Response::new_with_opt_buffer_source(Some(text))?.body();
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
