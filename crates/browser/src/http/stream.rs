//! A response's body, as it arrives.

use super::Fetching;
use futures::{StreamExt, channel::mpsc, stream::LocalBoxStream};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult};

/// Between one piece and the next.
const QUIET_MS: u32 = 30_000;

/// Reads ahead, so that whatever has come while the reader was busy is there at once.
pub(super) fn chunks(fetching: Fetching) -> LocalBoxStream<'static, Vec<u8>> {
    let (sender, chunks) = mpsc::unbounded();
    spawn_local(async move {
        let Some(body) = fetching.response.body() else {
            return;
        };
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        while let Some(chunk) = read(&fetching, &reader).await {
            if sender.unbounded_send(chunk).is_err() {
                return fetching.abort.abort();
            }
        }
    });
    chunks.boxed_local()
}

async fn read(fetching: &Fetching, reader: &ReadableStreamDefaultReader) -> Option<Vec<u8>> {
    let _deadline = super::abort_after(&fetching.abort, QUIET_MS);
    let read = JsFuture::from(reader.read()).await.ok()?;
    let chunk = read
        .unchecked_into::<ReadableStreamReadResult>()
        .get_value();
    Some(chunk.dyn_ref::<Uint8Array>()?.to_vec())
}
