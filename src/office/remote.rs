//! What only the server knows, as a signal.

use crate::{components::Notice, words};
use icondata_lu as lu;
use jobsheet_browser::{account::AccountError, remote};
use leptos::{ev, prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;
use std::time::Duration;

/// The least time between requests that news sets off.
const NEWS_GAP: Duration = Duration::from_millis(300);

#[derive(Clone, PartialEq)]
pub enum Fetched<T> {
    Loading,
    Ready(T),
    Offline,
    /// A sentence for the user.
    Failed(String),
}

pub struct Remote<T: 'static> {
    /// Keeps the last answer until the next arrives, and notifies only if that differs.
    pub fetched: RwSignal<Fetched<T>>,
    is_waiting: StoredValue<bool>,
    again: Trigger,
}

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

impl<T: DeserializeOwned + PartialEq + Send + Sync> Remote<T> {
    /// Asks now, whenever a signal that `path` reads changes, and on coming online.
    pub fn get(path: impl Fn() -> String + 'static) -> Self {
        let remote = Self {
            fetched: RwSignal::new(Fetched::Loading),
            is_waiting: StoredValue::new(false),
            again: Trigger::new(),
        };
        let latest = StoredValue::new(0_u32);
        Effect::new(move || {
            remote.again.track();
            let (path, turn) = (path(), latest.get_value() + 1);
            latest.set_value(turn);
            remote.is_waiting.set_value(true);
            spawn_local(async move {
                let answer = remote::get(&path).await;
                // A slow answer must not replace that of a later request.
                if latest.try_get_value() == Some(turn) {
                    remote.take(answer);
                }
            });
        });
        let listener = window_event_listener(ev::online, move |_| remote.reload());
        on_cleanup(move || listener.remove());
        remote
    }

    /// Also asks this often, while the tab is visible.
    pub fn every(self, interval: Duration) -> Self {
        self.poll(interval, || true)
    }

    /// Also asks soon after `news` changes, and once for a burst of changes.
    pub fn follow<N: Send + Sync + 'static>(self, news: Memo<N>) -> Self {
        let is_stale = StoredValue::new(false);
        Effect::watch(
            move || news.with(|_| ()),
            move |_, _, _| is_stale.set_value(true),
            false,
        );
        self.poll(NEWS_GAP, move || {
            std::mem::take(&mut *is_stale.write_value())
        })
    }

    fn poll(self, interval: Duration, is_due: impl Fn() -> bool + 'static) -> Self {
        let poll = move || {
            if !self.is_waiting.get_value() && !document().hidden() && is_due() {
                self.reload();
            }
        };
        let timer = set_interval_with_handle(poll, interval);
        on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
        self
    }

    pub fn reload(self) {
        self.again.notify();
    }

    /// Draws the answer, or says why there is none.
    pub fn view(self, draw: impl Fn(&T) -> AnyView + Send + 'static) -> AnyView {
        let content = move || match &*self.fetched.read() {
            Fetched::Ready(answer) => untrack(|| draw(answer)),
            Fetched::Loading => view! { <p class="muted">"Loading…"</p> }.into_any(),
            Fetched::Offline => trouble(lu::LuCloudOff, "This needs a signal.".into(), self.again),
            Fetched::Failed(why) => trouble(lu::LuCircleAlert, why.clone(), self.again),
        };
        content.into_any()
    }

    fn take(self, answer: Result<T, AccountError>) {
        let fetched = match answer {
            Ok(answer) => Fetched::Ready(answer),
            Err(AccountError::Unreachable) => Fetched::Offline,
            Err(error) => Fetched::Failed(words::account(&error)),
        };
        self.is_waiting.set_value(false);
        if *self.fetched.read_untracked() != fetched {
            self.fetched.set(fetched);
        }
    }
}

fn trouble(icon: icondata_core::Icon, why: String, again: Trigger) -> AnyView {
    view! {
        <Notice icon>
            <p role="status">{why}</p>
            <div class="buttons">
                <button class="button" on:click=move |_| again.notify()>
                    "Try again"
                </button>
            </div>
        </Notice>
    }
    .into_any()
}
