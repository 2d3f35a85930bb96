//! Joins one tab to its user's other tabs, and to the server.
//!
//! Any tab may write to the outbox. One of them, the leader, listens to the server, drains and
//! uploads.

pub mod background;
mod courier;
mod events;
pub(crate) mod export;
mod images;
mod leader;
pub(crate) mod rebuild;
mod round;

use crate::{
    account::SignIn,
    channel::Channel,
    device,
    notice::Notice,
    page,
    recovery::{self, Trigger},
    runtime::{Browser, Context},
    shell,
    store::{Pass, UserStore},
};
use futures::channel::{mpsc::UnboundedSender, oneshot};
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use jobsheet_client::{Client, ReplicaHealth, StorageError, SyncStatus};
use jobsheet_wal::RebuildCause;
use serde::{Deserialize, Serialize};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};
use wasm_bindgen_futures::spawn_local;

/// Work that has not gone after this long is left with the browser too, in case the app is closed.
const HAND_OVER_MS: u32 = 1_000;

/// A reason to sync.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wake {
    /// There may be something to send or to pull.
    Work,
    /// Also try what was set aside.
    Everything,
    Online,
    Offline,
    /// The server's event stream broke.
    StreamLost,
    /// The event stream would not open.
    StreamRefused,
}

#[derive(Serialize, Deserialize)]
enum Message {
    Committed,
    Wake(Wake),
    Status(SyncStatus),
    Draft(String, Option<String>),
}

/// What the screens hear from a [`Tab`].
pub trait Listener {
    fn on_change(&self) {}

    fn on_status(&self, _status: &SyncStatus) {}

    /// What another tab passed to [`Tab::save_draft`].
    fn on_draft(&self, _name: String, _text: Option<String>) {}

    /// The tab can never use its database again.
    fn on_ended(&self, _why: StorageError) {}
}

/// Lives as long as the page.
pub struct Tab {
    pub client: Client<UserStore, Browser>,
    pub sign_in: SignIn,
    database: String,
    others: Rc<Channel<Message>>,
    listener: Rc<dyn Listener>,
    /// Present while this tab leads.
    wakes: RefCell<Option<UnboundedSender<Wake>>>,
    /// Whether anything has asked for a sync since the last exchange began.
    is_wanted: Cell<bool>,
    /// Asked on coming online, as the address may lead to another firm by now. The next request
    /// leaves only if this says that it does not.
    is_own_server: Cell<Option<oneshot::Receiver<bool>>>,
    /// Whether a refresh has been asked for and has not begun.
    is_behind: Cell<bool>,
    is_refreshing: Cell<bool>,
    is_handing_over: Cell<bool>,
    has_ended: Cell<bool>,
    /// As last seen.
    replica_health: Cell<ReplicaHealth>,
}

impl Tab {
    /// Reads enough for the first screen. Call [`Self::start`] once that is drawn.
    pub async fn open(
        sign_in: SignIn,
        listener: Rc<dyn Listener>,
    ) -> Result<Rc<Self>, StorageError> {
        let database = sign_in.database();
        let others = Rc::new(Channel::new(&database));
        let open_store = async || {
            let hints = Rc::clone(&others);
            let on_commit = Box::new(move || hints.send(&Message::Committed));
            UserStore::open(&database, Pass::SignedIn(&sign_in.epoch), on_commit).await
        };
        let mut may_begin_again = Context::current() == Context::Page;
        let client = loop {
            let (profile, screens) = (sign_in.profile.clone(), Rc::clone(&listener));
            let on_change = move || screens.on_change();
            match Client::open(open_store().await?, Browser, profile, on_change).await {
                Err(StorageError::Cleared) if std::mem::take(&mut may_begin_again) => {}
                outcome => break outcome?,
            }
            // Say so first: once the database is claimed, nothing shows that it was lost.
            device::edit(&|records| records.put(&Notice::Cleared)).await?;
            rebuild::begin(&database, RebuildCause::Cleared).await?;
            open_store().await?.claim(None).await?;
        };
        Ok(Rc::new(Self {
            client,
            sign_in,
            database,
            others,
            listener,
            wakes: RefCell::new(None),
            is_wanted: Cell::new(false),
            is_own_server: Cell::new(None),
            is_behind: Cell::new(false),
            is_refreshing: Cell::new(false),
            is_handing_over: Cell::new(false),
            has_ended: Cell::new(false),
            replica_health: Cell::new(ReplicaHealth::Whole),
        }))
    }

    /// Loads the rest of the jobs, follows the other tabs and stands for leader.
    pub fn start(self: &Rc<Self>) {
        let tab = Rc::clone(self);
        let follow = self.others.listen(move |message| match message {
            Message::Committed => tab.refresh(),
            Message::Wake(wake) => tab.wake_here(wake),
            Message::Status(status) => tab.listener.on_status(&status),
            Message::Draft(name, text) => tab.listener.on_draft(name, text),
        });
        follow.forget();
        for (event, wake) in [("online", Wake::Online), ("offline", Wake::Offline)] {
            let tab = Rc::clone(self);
            EventListener::new(&page::window(), event, move |_| tab.wake(wake)).forget();
        }
        let tab = Rc::clone(self);
        page::on_visibility(move |is_visible| match is_visible {
            true => tab.come_back(Trigger::Visible),
            false => tab.hand_over(),
        });
        // Start-up's own recovery could not take what needs this database, such as the rebuild
        // after a migration.
        self.come_back(Trigger::Start);
        spawn_local(leader::stand(Rc::clone(self)));
    }

    /// Has new work delivered, even if the app is closed before it can be.
    pub fn deliver(self: &Rc<Self>) {
        self.wake(Wake::Work);
        if self.is_handing_over.replace(true) {
            return;
        }
        let tab = Rc::clone(self);
        let hand_over = move || {
            tab.is_handing_over.set(false);
            tab.hand_over();
        };
        Timeout::new(HAND_OVER_MS, hand_over).forget();
    }

    /// Asks the leader to sync, whichever tab that is.
    pub fn wake(&self, wake: Wake) {
        self.others.send(&Message::Wake(wake));
        self.wake_here(wake);
    }

    /// Stores half-typed text, or with `None` drops it. Other tabs follow, so that none offers to
    /// submit a form a second time.
    pub fn save_draft(self: &Rc<Self>, name: String, text: Option<String>) {
        self.others
            .send(&Message::Draft(name.clone(), text.clone()));
        let tab = Rc::clone(self);
        spawn_local(async move {
            // The text is still on the screen, and submitting it will report a storage failure.
            let _ = tab.client.store().save_draft(&name, text.as_deref()).await;
        });
    }

    fn come_back(self: &Rc<Self>, trigger: Trigger) {
        self.refresh();
        self.deliver();
        let tab = Rc::clone(self);
        spawn_local(async move { recovery::run(trigger, Some(&tab)).await });
    }

    fn hand_over(&self) {
        if self.client.state().moving_count() > 0 {
            shell::request_background_sync();
        }
    }

    /// Stops the tab for good if `error` means that it must.
    pub fn heed(&self, error: &StorageError) {
        if error.is_final() && !self.has_ended.replace(true) {
            self.wake_here(Wake::Work);
            self.listener.on_ended(error.clone());
        }
    }

    fn wake_here(&self, wake: Wake) {
        if let Some(wakes) = &*self.wakes.borrow() {
            self.is_wanted
                .set(self.is_wanted.get() || wake == Wake::Work);
            let _ = wakes.unbounded_send(wake);
        }
    }

    fn report(&self, status: &SyncStatus) {
        self.others.send(&Message::Status(status.clone()));
        self.listener.on_status(status);
    }

    /// A burst of hints, as a thawed tab gets, costs two reads and not one each.
    fn refresh(self: &Rc<Self>) {
        self.is_behind.set(true);
        if self.is_refreshing.replace(true) {
            return;
        }
        let tab = Rc::clone(self);
        spawn_local(async move {
            while tab.is_behind.replace(false) {
                match tab.client.refresh().await {
                    Ok(()) => tab.mind_replica(),
                    // The next commit or round meets any other failure too, and tells the user.
                    Err(error) => tab.heed(&error),
                }
            }
            tab.is_refreshing.set(false);
        });
    }
}
