//! The server's word that there is something to pull.

use super::{Tab, Wake};
use gloo_events::EventListener;
use jobsheet_protocol::paths;
use std::{cell::Cell, rc::Rc};
use wasm_bindgen::JsCast;
use web_sys::{EventSource, MessageEvent};

/// Closes on its first error and stays closed, so that it reconnects by the drainer's back-off
/// and not by the browser's.
pub(super) struct EventStream {
    source: EventSource,
    _listeners: [EventListener; 3],
}

impl EventStream {
    pub fn open(tab: &Rc<Tab>) -> Option<Self> {
        let source = EventSource::new(paths::EVENTS).ok()?;
        let has_worked = Rc::new(Cell::new(false));

        let (owner, opened) = (Rc::clone(tab), Rc::clone(&has_worked));
        let on_open = EventListener::new(&source, "open", move |_| {
            opened.set(true);
            // Whatever changed before this moment was announced to no one.
            owner.wake_here(Wake::Work);
        });

        let owner = Rc::clone(tab);
        let on_message = EventListener::new(&source, "message", move |event| {
            let cause = event.unchecked_ref::<MessageEvent>().data().as_string();
            let device = owner.client.state().device();
            if cause != Some(device.to_string()) {
                owner.wake_here(Wake::Work);
            }
        });

        let (owner, broken) = (Rc::clone(tab), source.clone());
        let on_error = EventListener::new(&source, "error", move |_| {
            broken.close();
            owner.wake_here(match has_worked.get() {
                true => Wake::StreamLost,
                false => Wake::StreamRefused,
            });
        });

        Some(Self {
            source,
            _listeners: [on_open, on_message, on_error],
        })
    }

    pub fn is_closed(&self) -> bool {
        self.source.ready_state() == EventSource::CLOSED
    }
}

impl Drop for EventStream {
    fn drop(&mut self) {
        self.source.close();
    }
}
