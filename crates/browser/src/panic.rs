//! Keeps a note of each panic for the next sync.
//!
//! The notes are in `localStorage`, the only store that a dying module can still write to.

use crate::{boot_check, page::local_storage, time};
use jobsheet_protocol::{PanicReport, limits};
use std::cell::Cell;

const KEY: &str = "jobsheet-panics";

thread_local! {
    /// Kept apart from the client's state, which may be borrowed when the panic comes.
    static QUEUE_DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// On a panic, notes where it was and calls `show`, which cannot rely on the app's state.
pub fn catch(show: fn()) {
    std::panic::set_hook(Box::new(move |panic| {
        web_sys::console::error_1(&panic.to_string().into());
        let mut reports = unsent();
        reports.truncate(limits::PANIC_REPORTS - 1);
        reports.push(PanicReport {
            location: panic
                .location()
                .map(ToString::to_string)
                .unwrap_or_default(),
            app_version: env!("CARGO_PKG_VERSION").into(),
            queue_depth: QUEUE_DEPTH.get(),
            at_ms: time::now_ms(),
        });
        store(&reports);
        boot_check::fail();
        show();
    }));
}

pub fn note_queue_depth(depth: usize) {
    QUEUE_DEPTH.set(depth);
}

pub(crate) fn unsent() -> Vec<PanicReport> {
    let read = || serde_json::from_str(&local_storage()?.get_item(KEY).ok()??).ok();
    read().unwrap_or_default()
}

pub(crate) fn forget(sent: &[PanicReport]) {
    let mut reports = unsent();
    reports.retain(|report| !sent.contains(report));
    store(&reports);
}

fn store(reports: &[PanicReport]) {
    if let (Some(storage), Ok(json)) = (local_storage(), serde_json::to_string(reports)) {
        let _ = storage.set_item(KEY, &json);
    }
}
