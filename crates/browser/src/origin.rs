//! The address that the firm's app belongs at. A browser keeps each origin's storage apart, so
//! every other address of the same server has a queue of its own.

use crate::{channel::Channel, page::window};
use std::cell::{OnceCell, RefCell};
use web_sys::Url;

const CHANNEL: &str = "jobsheet-origin";

/// Given the public origin, or `None` if this is it.
type Follower = Box<dyn Fn(Option<String>)>;

thread_local! {
    /// Never stored, so that a mistaken setting is over as soon as the server is put right.
    static ELSEWHERE: RefCell<Option<String>> = const { RefCell::new(None) };
    /// One for the tab, as a channel does not hear its own messages.
    static WATCH: OnceCell<(Channel<Option<String>>, Follower)> = const { OnceCell::new() };
}

/// Calls `follow` on each reply from the server, to any tab, for as long as the server names
/// another origin than this one, and once when it no longer does.
pub fn watch(follow: impl Fn(Option<String>) + 'static) {
    let others = Channel::new(CHANNEL);
    others.listen(take).forget();
    WATCH.with(|watch| drop(watch.set((others, Box::new(follow)))));
}

/// What a link for someone else should begin with.
pub fn public() -> String {
    ELSEWHERE.with_borrow(Clone::clone).unwrap_or_else(own)
}

/// This page's address at `origin`.
pub fn same_page_at(origin: &str) -> String {
    let here = window().location().href().unwrap_or_default();
    [origin, here.strip_prefix(&own()).unwrap_or("/")].concat()
}

/// Back does not return here.
pub fn leave_for(origin: &str) {
    let _ = window().location().replace(&same_page_at(origin));
}

/// `header` is a reply's [`ORIGIN_HEADER`](jobsheet_protocol::ORIGIN_HEADER). A worker has no
/// watch, and so ignores it.
pub(crate) fn hear(header: Option<String>) {
    WATCH.with(|watch| {
        let Some((others, _)) = watch.get() else {
            return;
        };
        // Only `http` and `https` have such an origin, so a link made from it runs no script.
        let named = header.and_then(|it| Some(Url::new(&it).ok()?.origin()));
        let elsewhere = named.filter(|it| it.starts_with("http") && *it != own());
        if elsewhere.is_some() || ELSEWHERE.with_borrow(Option::is_some) {
            others.send(&elsewhere);
            take(elsewhere);
        }
    });
}

fn take(elsewhere: Option<String>) {
    ELSEWHERE.set(elsewhere.clone());
    WATCH.with(|watch| watch.get().map(|(_, follow)| follow(elsewhere)));
}

fn own() -> String {
    window().origin()
}
