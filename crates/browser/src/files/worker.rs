//! Both ends of the dedicated worker. It runs the app's own module, so it costs no download.
//!
//! Each file gets a new worker, and another if that one dies.

use super::write::write;
use crate::{Error, database::text, page::document};
use futures::{
    StreamExt,
    channel::mpsc,
    future::{Either, select},
};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::{callback::Interval, future::TimeoutFuture};
use jobsheet_client::StorageError;
use js_sys::Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent, Worker};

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

/// Stops the worker when dropped.
struct Running(Worker);

/// The page's end.
pub(super) async fn run(id: &str, database: &str, blob: &Blob) -> Result<(), Error> {
    let job = Array::of3(&id.into(), &database.into(), blob);
    for _ in 0..ATTEMPTS {
        if let Some(outcome) = attempt(&job).await? {
            return Ok(outcome?);
        }
    }
    Err(StorageError::Failed("the file worker keeps stopping".into()).into())
}

/// Gives `None` if the worker dies.
async fn attempt(job: &Array) -> Result<Option<Result<(), StorageError>>, JsValue> {
    let script = document().query_selector("script[src]")?;
    let script = script.and_then(|script| script.get_attribute("src"));
    let worker = Running(Worker::new(&script.unwrap_or_default())?);
    let (say, mut words) = mpsc::unbounded();
    let _listening = ["message", "error"].map(|name| {
        let (say, options) = (say.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&worker.0, name, options, move |event| {
            // The worker's failure is dealt with here, and is not the page's.
            event.prevent_default();
            let json = text(&event.unchecked_ref::<MessageEvent>().data());
            let _ = say.unbounded_send(serde_json::from_str(&json).ok());
        })
    });
    loop {
        let word = match select(words.next(), TimeoutFuture::new(SILENCE_MS)).await {
            Either::Left((word, _)) => word.flatten(),
            Either::Right(_) => None,
        };
        match word {
            Some(Word::Ready) => worker.0.post_message(job)?,
            Some(Word::Alive) => {}
            Some(Word::Done(outcome)) => return Ok(Some(outcome)),
            Some(Word::Deposed) | None => return Ok(None),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

/// The worker's end.
pub fn serve() {
    EventListener::once(&scope(), "message", |event| {
        let job: Array = event
            .unchecked_ref::<MessageEvent>()
            .data()
            .unchecked_into();
        spawn_local(async move {
            let (id, database, blob) = (text(&job.get(0)), text(&job.get(1)), job.get(2));
            say(&match write(&id, &database, blob.unchecked_ref()).await {
                Err(Error::Refused(_)) => Word::Deposed,
                outcome => Word::Done(outcome.map_err(StorageError::from)),
            });
        });
    })
    .forget();
    Interval::new(HEARTBEAT_MS, || say(&Word::Alive)).forget();
    say(&Word::Ready);
}

fn say(word: &Word) {
    if let Ok(json) = serde_json::to_string(word) {
        let _ = scope().post_message(&json.into());
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
