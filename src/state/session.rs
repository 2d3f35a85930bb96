//! The signed-in user's work, as signals.

use super::{draft::Drafts, lasting};
use crate::words;
use gloo_events::EventListener;
use jobsheet_browser::{
    page, panic, shell,
    sync::{Tab, Wake},
    time,
};
use jobsheet_client::{ActError, Query, State, StorageError, SyncStatus};
use jobsheet_domain::{Action, JobId, UserId};
use jobsheet_protocol::Profile;
use leptos::{prelude::*, task::spawn_local};
use std::{ops::Range, rc::Rc, time::Duration};

const DATE_CHECK: Duration = Duration::from_secs(30);

/// Lives as long as the page: a change of user reloads it.
#[derive(Clone, Copy)]
pub struct Session {
    tab: StoredValue<Rc<Tab>, LocalStorage>,
    changed: Trigger,
    pub(super) drafts: Drafts,
    pub status: RwSignal<SyncStatus>,
    pub today_ms: RwSignal<Range<i64>>,
    /// Kept here so that the list is as the user left it when they come back.
    pub query: RwSignal<Query>,
    /// Why the last button pressed did nothing.
    pub alert: RwSignal<Option<String>>,
    /// Whether the browser has promised not to evict the device's data.
    pub is_persistent: RwSignal<bool>,
}

impl Session {
    pub async fn open(profile: Profile) -> Result<Self, StorageError> {
        let (changed, status) = (Trigger::new(), RwSignal::new(SyncStatus::default()));
        let on_status = move |latest: &SyncStatus| status.set(latest.clone());
        let tab = Tab::open(profile, move || changed.notify(), on_status).await?;
        let drafts = tab.client.store().drafts().await?;
        Ok(Self {
            tab: StoredValue::new_local(tab),
            changed,
            drafts: Drafts::new(drafts),
            status,
            today_ms: watch_date(),
            query: RwSignal::default(),
            alert: RwSignal::default(),
            is_persistent: RwSignal::default(),
        })
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// Begins syncing.
    pub fn start(self) {
        self.tab()
            .start(move |name, json| self.drafts.follow(name, json));
        spawn_local(async move { self.is_persistent.set(page::persist_storage().await) });
        Effect::new(move || panic::note_queue_depth(self.read(|state| state.entries().len())));
        let is_outdated = Memo::new(move |_| self.status.read().needs_update());
        Effect::new(move || {
            if is_outdated.get() {
                shell::check_for_update();
            }
        });
    }

    /// Someone has signed in or out, here or in another tab.
    pub fn follow_account(self, user: Option<UserId>) {
        match user == Some(self.peek(|state| state.me().id)) {
            true => self.tab().wake(Wake::Everything),
            false => page::reload(),
        }
    }

    pub fn tab(self) -> Rc<Tab> {
        self.tab.get_value()
    }

    /// Reads the state, and has the caller run again after each change to it.
    pub fn read<T>(self, read: impl FnOnce(&State) -> T) -> T {
        lasting(self.changed).track();
        self.peek(read)
    }

    pub fn peek<T>(self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.tab().client.state())
    }

    /// Something read from the state, which notifies only when it differs.
    pub fn select<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&State) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.read(&read))
    }

    /// Runs a command that changes the outbox, then syncs.
    pub async fn perform<T>(
        self,
        command: impl AsyncFnOnce(&Tab) -> Result<T, ActError>,
    ) -> Result<T, ActError> {
        let tab = self.tab();
        let value = command(&tab).await?;
        self.alert.maybe_update(|alert| alert.take().is_some());
        // In a later task, so that starting a round does not hold up the badge.
        set_timeout(move || tab.wake(Wake::Work), Duration::ZERO);
        Ok(value)
    }

    pub async fn act(self, job: JobId, actions: Vec<Action>) -> Result<(), ActError> {
        self.perform(async |tab| tab.client.act(job, actions).await)
            .await
    }

    /// Queues the action of a button that has no form to show an error in.
    pub fn press(self, job: JobId, action: Action) {
        self.or_alert(self.act(job, vec![action]));
    }

    /// Runs `work` in the background, and tells the user if it fails.
    pub fn or_alert(self, work: impl Future<Output = Result<(), ActError>> + 'static) {
        spawn_local(async move {
            if let Err(error) = work.await {
                self.alert.set(Some(self.explain(&error)));
            }
        });
    }

    pub fn explain(self, error: &ActError) -> String {
        self.peek(|state| words::not_accepted(error, state))
    }
}

/// Follows midnight, even when the phone slept through it.
fn watch_date() -> RwSignal<Range<i64>> {
    let today_ms = RwSignal::new(time::today_ms());
    let check = move || {
        let now = time::today_ms();
        if *today_ms.read_untracked() != now {
            today_ms.set(now);
        }
    };
    set_interval(check, DATE_CHECK);
    EventListener::new(&document(), "visibilitychange", move |_| check()).forget();
    today_ms
}
