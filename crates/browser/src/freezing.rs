//! Keeps a tab that the browser has frozen from blocking the others.
//!
//! A frozen tab still runs some handlers, such as those of broadcasts, but hears nothing from
//! IndexedDB. A transaction that it has open then holds up every other tab's.

use crate::page::document;
use futures::channel::oneshot;
use gloo_events::EventListener;
use std::{cell::Cell, rc::Rc};

pub(crate) struct Freezing {
    is_frozen: Rc<Cell<bool>>,
    _listeners: [EventListener; 2],
}

impl Freezing {
    pub fn watch() -> Self {
        let is_frozen = Rc::new(Cell::new(false));
        let listeners = [("freeze", true), ("resume", false)].map(|(event, state)| {
            let is_frozen = Rc::clone(&is_frozen);
            EventListener::new(&document(), event, move |_| is_frozen.set(state))
        });
        Self {
            is_frozen,
            _listeners: listeners,
        }
    }

    /// Resolves at once, unless the tab is frozen.
    pub async fn until_running(&self) {
        while self.is_frozen.get() {
            let (resume, resumed) = oneshot::channel();
            let _listening = EventListener::once(&document(), "resume", move |_| {
                let _ = resume.send(());
            });
            let _ = resumed.await;
        }
    }
}

/// Aborts `transaction` if the tab is frozen before the listener is dropped, and notes that it did.
pub(crate) fn abort_on_freeze(
    transaction: idb::Transaction,
    was_aborted: Rc<Cell<bool>>,
) -> EventListener {
    EventListener::once(&document(), "freeze", move |_| {
        was_aborted.set(transaction.abort().is_ok());
    })
}
