//! Reading signals that outlive the page that reads them.

use leptos::{
    prelude::on_cleanup,
    reactive::graph::{Observer, Source, ToAnySource},
};

/// Wrap a tracked read of such a signal in this. Leptos never takes a disposed reader off a
/// signal's list, so every screen ever opened would slow each later change.
pub fn lasting<S: ToAnySource>(signal: S) -> S {
    if let Some(reader) = Observer::get() {
        let source = signal.to_any_source();
        on_cleanup(move || source.remove_subscriber(&reader));
    }
    signal
}
