//! Typed messages between tabs. They are hints: the database is the truth.

use gloo_events::EventListener;
use serde::{Serialize, de::DeserializeOwned};
use std::marker::PhantomData;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{BroadcastChannel, MessageEvent};

/// Reaches every other `Channel` of the same name, in any tab.
pub(crate) struct Channel<M> {
    inner: BroadcastChannel,
    messages: PhantomData<M>,
}

impl<M: Serialize + DeserializeOwned> Channel<M> {
    pub fn new(name: &str) -> Self {
        Self {
            inner: BroadcastChannel::new(name).unwrap_throw(),
            messages: PhantomData,
        }
    }

    pub fn send(&self, message: &M) {
        if let Ok(json) = serde_json::to_string(message) {
            let _ = self.inner.post_message(&json.into());
        }
    }

    /// Messages that do not decode, as from a tab on another version, are dropped.
    pub fn listen(&self, receive: impl Fn(M) + 'static) -> EventListener {
        EventListener::new(&self.inner, "message", move |event| {
            let json = event.unchecked_ref::<MessageEvent>().data().as_string();
            if let Some(Ok(message)) = json.as_deref().map(serde_json::from_str) {
                receive(message);
            }
        })
    }
}

impl<M> Drop for Channel<M> {
    fn drop(&mut self) {
        self.inner.close();
    }
}
