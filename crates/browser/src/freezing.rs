//! Keeps a tab that the browser has frozen from blocking the others.
//!
//! A frozen tab still runs some handlers, such as those of broadcasts, but hears nothing from
//! IndexedDB. A transaction that it has open then holds up every other tab's.

use crate::runtime::{document, fired};
use gloo_events::EventListener;
use std::{cell::Cell, rc::Rc};
use web_sys::IdbTransaction;

thread_local! {
    static IS_FROZEN: Rc<Cell<bool>> = watch();
}

fn watch() -> Rc<Cell<bool>> {
    let is_frozen = Rc::new(Cell::new(false));
    for (event, state) in [("freeze", true), ("resume", false)] {
        if let Some(document) = document() {
            let is_frozen = Rc::clone(&is_frozen);
            EventListener::new(&document, event, move |_| is_frozen.set(state)).forget();
        }
    }
    is_frozen
}

/// Resolves at once, unless the tab is frozen.
pub(crate) async fn until_running() {
    while IS_FROZEN.with(|is_frozen| is_frozen.get())
        && let Some(document) = document()
    {
        fired(&document, "resume").await;
    }
}

/// Aborts a transaction if the tab is frozen while this is held.
pub(crate) struct FreezeGuard {
    has_aborted: Rc<Cell<bool>>,
    _listener: EventListener,
}

impl FreezeGuard {
    /// `None` in a worker, which is given no warning.
    pub fn new(transaction: &IdbTransaction) -> Option<Self> {
        let has_aborted = Rc::new(Cell::new(false));
        let (transaction, aborted) = (transaction.clone(), Rc::clone(&has_aborted));
        let abort = move |_: &_| aborted.set(transaction.abort().is_ok());
        Some(Self {
            _listener: EventListener::once(&document()?.into(), "freeze", abort),
            has_aborted,
        })
    }

    pub fn has_aborted(&self) -> bool {
        self.has_aborted.get()
    }
}
