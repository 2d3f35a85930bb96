//! Both ends of the dedicated worker. It runs the app's own module, so it costs no download.
//!
//! Each file gets a new worker, and another if that one dies.

use super::write::write;
use crate::{
    Error,
    page::document,
    worker::{self, Port},
};
use futures::future::{Either, select};
use gloo_timers::{callback::Interval, future::TimeoutFuture};
use jobsheet_client::StorageError;
use serde::{Deserialize, Serialize};
use std::pin::pin;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

const ATTEMPTS: usize = 3;
const HEARTBEAT_MS: u32 = 500;
/// A worker that the browser has killed raises no event.
const SILENCE_MS: u32 = 8_000;

#[derive(Serialize, Deserialize)]
enum Word {
    /// The worker is listening.
    Ready,
    Alive,
    Done(Result<(), StorageError>),
    /// It was taken over, so another worker must find out how that went.
    Deposed,
}

/// The page's end.
pub(super) async fn run(id: &str, database: &str, blob: &Blob) -> Result<(), Error> {
    for _ in 0..ATTEMPTS {
        if let Some(outcome) = attempt([id, database], blob).await? {
            return Ok(outcome?);
        }
    }
    Err(StorageError::Failed("the file worker keeps stopping".into()).into())
}

/// Gives `None` if the worker dies.
async fn attempt(
    names: [&str; 2],
    blob: &Blob,
) -> Result<Option<Result<(), StorageError>>, JsValue> {
    let script = document().query_selector("script[src]")?;
    let script = script.and_then(|script| script.get_attribute("src"));
    let mut port = Port::to_new_worker(&script.unwrap_or_default(), "files")?;
    loop {
        let word = match select(pin!(port.receive()), TimeoutFuture::new(SILENCE_MS)).await {
            Either::Left((message, _)) => message.map(|(word, _)| word),
            Either::Right(_) => None,
        };
        match word {
            Some(Word::Ready) => port.send(&names, Some(blob)),
            Some(Word::Alive) => {}
            Some(Word::Done(outcome)) => return Ok(Some(outcome)),
            Some(Word::Deposed) | None => return Ok(None),
        }
    }
}

/// The worker's end.
pub fn serve() {
    let mut port = Port::to_page();
    port.send(&Word::Ready, None);
    Interval::new(HEARTBEAT_MS, || worker::post(None, &Word::Alive, None)).forget();
    spawn_local(async move {
        if let Some(([id, database], Some(blob))) = port.receive::<[String; 2]>().await {
            let word = match write(&id, &database, &blob).await {
                Err(Error::Refused(_)) => Word::Deposed,
                outcome => Word::Done(outcome.map_err(StorageError::from)),
            };
            port.send(&word, None);
        }
    });
}
