//! Both ends of a dedicated worker. A message is a value as JSON, and perhaps a blob.

use crate::database::text;
use futures::{StreamExt, channel::mpsc};
use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Array;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DedicatedWorkerGlobalScope, EventTarget, MessageEvent, Worker, WorkerOptions};

/// One end's link to the other. Dropping the page's end stops the worker.
pub struct Port {
    /// `None` at the worker's own end.
    worker: Option<Worker>,
    heard: mpsc::UnboundedReceiver<JsValue>,
    _listeners: [EventListener; 2],
}

impl Port {
    /// The worker hears nothing until it has called [`Self::to_page`], so let it speak first.
    pub fn to_new_worker(script: &str, name: &str) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_name(name);
        let worker = Worker::new_with_options(script, &options)?;
        Ok(Self::listen(
            &worker.clone(),
            &["message", "error"],
            Some(worker),
        ))
    }

    pub fn to_page() -> Self {
        Self::listen(&scope(), &["message", "messageerror"], None)
    }

    fn listen(target: &EventTarget, events: &[&'static str; 2], worker: Option<Worker>) -> Self {
        let (hear, heard) = mpsc::unbounded();
        let listeners = events.map(|name| {
            let (hear, options) = (hear.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(target, name, options, move |event| {
                // The worker's failure is dealt with here, and is not the page's.
                event.prevent_default();
                let _ = hear.unbounded_send(event.unchecked_ref::<MessageEvent>().data());
            })
        });
        Self {
            worker,
            heard,
            _listeners: listeners,
        }
    }

    pub fn send(&self, value: &impl Serialize, blob: Option<&Blob>) {
        post(self.worker.as_ref(), value, blob);
    }

    /// `None` if the other end has failed.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Option<(T, Option<Blob>)> {
        let message: Array = self.heard.next().await?.dyn_into().ok()?;
        let value = serde_json::from_str(&text(&message.get(0))).ok()?;
        Some((value, message.get(1).dyn_into().ok()))
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.worker.iter().for_each(Worker::terminate);
    }
}

/// Whether this is a dedicated worker that was started under that name.
pub fn is_named(name: &str) -> bool {
    let scope = js_sys::global().dyn_into::<DedicatedWorkerGlobalScope>();
    scope.is_ok_and(|scope| scope.name() == name)
}

/// With no `worker`, to the page.
pub(crate) fn post(worker: Option<&Worker>, value: &impl Serialize, blob: Option<&Blob>) {
    let json = serde_json::to_string(value).unwrap_or_default();
    let message = Array::of2(&json.into(), &blob.cloned().into());
    // Text and a blob can always be cloned.
    let _ = match worker {
        Some(worker) => worker.post_message(&message),
        None => scope().post_message(&message),
    };
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
