//! The signed-in user's work, as signals.

use super::{draft::Drafts, intake::Intake, lasting};
use crate::words;
use gloo_events::EventListener;
use jobsheet_browser::{
    account::SignIn,
    page, panic, shell,
    sync::{Listener, Tab, Wake},
    time,
};
use jobsheet_client::{ActError, Query, State, StorageError, SyncStatus, Timesheet};
use jobsheet_domain::{Action, UnitId};
use leptos::{prelude::*, task::spawn_local};
use std::{
    ops::{Deref, Range},
    pin::Pin,
    rc::Rc,
    time::Duration,
};
use uuid::Uuid;

const CLOCK_CHECK: Duration = Duration::from_secs(20);

/// Boxed, so that whatever waits for one is compiled once.
type Acting = Pin<Box<dyn Future<Output = Result<(), ActError>>>>;

/// Lives as long as the page: a change of user reloads it. One word, as most closures hold a copy.
#[derive(Clone, Copy)]
pub struct Session(&'static Parts);

impl Deref for Session {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        self.0
    }
}

pub struct Parts {
    tab: StoredValue<Rc<Tab>, LocalStorage>,
    changed: Trigger,
    pub(super) drafts: Drafts,
    pub status: RwSignal<SyncStatus>,
    pub today_ms: RwSignal<Range<i64>>,
    /// Near enough to count minutes by.
    pub now_ms: RwSignal<i64>,
    timesheet: Memo<Timesheet>,
    pub intake: Intake,
    /// Kept here so that the list is as the user left it when they come back.
    pub query: RwSignal<Query>,
    /// Why the last button pressed did nothing.
    pub alert: RwSignal<Option<String>>,
    /// Whether the browser has promised not to evict the device's data.
    pub is_persistent: RwSignal<bool>,
}

/// Turns what the tab hears into signals.
struct Signals {
    changed: Trigger,
    status: RwSignal<SyncStatus>,
    drafts: Drafts,
    on_ended: Callback<StorageError>,
}

impl Listener for Signals {
    fn on_change(&self) {
        self.changed.notify();
    }

    fn on_status(&self, status: &SyncStatus) {
        self.status.set(status.clone());
    }

    fn on_draft(&self, name: String, json: Option<String>) {
        self.drafts.follow(name, json);
    }

    fn on_ended(&self, why: StorageError) {
        self.on_ended.run(why);
    }
}

impl Session {
    /// `on_ended` is called if the tab can no longer use the user's database.
    pub async fn open(
        sign_in: SignIn,
        on_ended: Callback<StorageError>,
    ) -> Result<Self, StorageError> {
        let (changed, status, drafts) = (Trigger::new(), RwSignal::default(), Drafts::default());
        let signals = Signals {
            changed,
            status,
            drafts,
            on_ended,
        };
        let tab = Tab::open(sign_in, Rc::new(signals)).await?;
        for (name, json) in tab.client.store().drafts().await? {
            drafts.follow(name, Some(json));
        }
        let (now_ms, today_ms) = watch_clock();
        let tab = StoredValue::new_local(tab);
        let timesheet = Memo::new(move |_| {
            changed.track();
            // The clock's last tick may be from before a timer started.
            now_ms.track();
            let tab = tab.get_value();
            tab.client
                .state()
                .timesheet(&today_ms.read(), time::now_ms())
        });
        Ok(Self(Box::leak(Box::new(Parts {
            tab,
            timesheet,
            changed,
            drafts,
            status,
            today_ms,
            now_ms,
            intake: Intake::default(),
            query: RwSignal::default(),
            alert: RwSignal::default(),
            is_persistent: RwSignal::default(),
        }))))
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// Has the rest of the jobs read while the first screen is built, and decoded once it shows.
    pub fn read_ahead(self) {
        // Starting reads again, and deals with a failure.
        spawn_local(async move { drop(self.tab().client.load(page::painted()).await) });
    }

    /// Begins syncing.
    pub fn start(self) {
        self.tab().start();
        spawn_local(async move { self.is_persistent.set(page::persist_storage().await) });
    }

    /// Adds the effects that last as long as the screens do.
    pub fn watch(self) {
        Effect::new(move || panic::note_queue_depth(self.read(|state| state.entries().len())));
        let is_outdated = Memo::new(move |_| self.status.read().needs_update());
        Effect::new(move || {
            if is_outdated.get() {
                shell::check_for_update();
            }
        });
    }

    /// Someone has signed in or out, here or in another tab.
    pub fn follow_account(self, epoch: Option<&str>) {
        let tab = self.tab();
        if epoch == Some(&tab.sign_in.epoch) {
            return tab.wake(Wake::Everything);
        }
        spawn_local(async move {
            match tab.client.refresh().await {
                // A reload would lose whatever only this tab still has.
                Err(cleared @ StorageError::Cleared) => tab.heed(&cleared),
                _ => page::reload(),
            }
        });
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

    /// The user's time today. The caller runs again when that changes.
    pub fn timesheet(self) -> Timesheet {
        lasting(ArcMemo::from(self.timesheet)).get()
    }

    /// Something read from the state, which notifies only when it differs.
    pub fn select<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&State) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        self.select_boxed(Box::new(read))
    }

    /// Compiled once for each type, and not for each closure.
    fn select_boxed<T: PartialEq + Send + Sync + 'static>(
        self,
        read: Box<dyn Fn(&State) -> T + Send + Sync>,
    ) -> Memo<T> {
        Memo::new(move |_| self.read(&read))
    }

    /// Commits what the user has just asked for, which outdates any earlier refusal.
    pub async fn perform<T>(
        self,
        command: impl AsyncFnOnce(&Tab) -> Result<T, ActError>,
    ) -> Result<T, ActError> {
        let earlier = self.alert.get_untracked();
        let value = self.commit(command).await?;
        let outdate = |alert: &mut Option<_>| *alert == earlier && alert.take().is_some();
        self.alert.maybe_update(outdate);
        Ok(value)
    }

    /// Runs a command that changes the outbox, then syncs.
    pub(super) async fn commit<T>(
        self,
        command: impl AsyncFnOnce(&Tab) -> Result<T, ActError>,
    ) -> Result<T, ActError> {
        let tab = self.tab();
        let outcome = command(&tab).await;
        if let Err(ActError::NotStored(error)) = &outcome {
            tab.heed(error);
        }
        let value = outcome?;
        // In a later task, so that starting a round does not hold up the badge.
        set_timeout(move || tab.deliver(), Duration::ZERO);
        Ok(value)
    }

    /// Queues actions on one job or record, all or none.
    pub fn act(self, unit: impl Into<UnitId>, actions: Vec<Action>) -> Acting {
        let unit = unit.into();
        self.act_all(Vec::from_iter(actions.into_iter().map(|it| (unit, it))))
    }

    pub fn act_all(self, actions: Vec<(UnitId, Action)>) -> Acting {
        Box::pin(self.perform(async |tab| tab.client.act_all(actions).await))
    }

    /// For a record or an asset that is about to be created.
    pub fn new_id(self) -> Uuid {
        self.tab().client.new_id()
    }

    /// Queues the action of a button that has no form to show an error in.
    pub fn press(self, unit: impl Into<UnitId>, action: Action) {
        self.spawn(self.act(unit, vec![action]));
    }

    /// Runs `work` in the background, and tells the user if it fails.
    pub fn or_alert(self, work: impl Future<Output = Result<(), ActError>> + 'static) {
        self.spawn(Box::pin(work));
    }

    /// Not generic, so that it is compiled once.
    fn spawn(self, work: Acting) {
        spawn_local(async move {
            if let Err(error) = work.await {
                self.alert.set(Some(self.explain(&error)));
            }
        });
    }

    /// Saves everything that the office does not have as a file.
    pub fn download_unsent(self) {
        spawn_local(async move {
            if !self.tab().download_unsent().await {
                self.alert.set(Some(words::DOWNLOAD_REFUSED.into()));
            }
        });
    }

    pub fn explain(self, error: &ActError) -> String {
        self.peek(|state| words::not_accepted(error, state))
    }
}

/// Follows midnight, even when the phone slept through it.
fn watch_clock() -> (RwSignal<i64>, RwSignal<Range<i64>>) {
    let (now_ms, today_ms) = (
        RwSignal::new(time::now_ms()),
        RwSignal::new(time::today_ms()),
    );
    let check = move || {
        now_ms.set(time::now_ms());
        let now = time::today_ms();
        if *today_ms.read_untracked() != now {
            today_ms.set(now);
        }
    };
    set_interval(check, CLOCK_CHECK);
    EventListener::new(&document(), "visibilitychange", move |_| check()).forget();
    (now_ms, today_ms)
}
