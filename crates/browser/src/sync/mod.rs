//! Joins one tab to its user's other tabs, and to the server.
//!
//! Any tab may write to the outbox. One of them, the leader, listens to the server and drains.

mod events;
mod leader;

use crate::{
    channel::Channel,
    page::{self, Browser},
    store::{UserStore, scope},
};
use futures::channel::mpsc::UnboundedSender;
use gloo_events::EventListener;
use jobsheet_client::{Client, StorageError, SyncStatus};
use jobsheet_protocol::Profile;
use serde::{Deserialize, Serialize};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};
use wasm_bindgen_futures::spawn_local;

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

/// Lives as long as the page.
pub struct Tab {
    pub client: Client<UserStore, Browser>,
    scope: String,
    others: Rc<Channel<Message>>,
    on_status: Box<dyn Fn(&SyncStatus)>,
    /// Present while this tab leads.
    wakes: RefCell<Option<UnboundedSender<Wake>>>,
    /// Whether anything has asked for a sync since the last exchange began.
    is_wanted: Cell<bool>,
    /// Whether a refresh has been asked for and has not begun.
    is_behind: Cell<bool>,
    is_refreshing: Cell<bool>,
}

impl Tab {
    /// Reads enough for the first screen. Call [`Self::start`] once that is drawn.
    pub async fn open(
        profile: Profile,
        on_change: impl Fn() + 'static,
        on_status: impl Fn(&SyncStatus) + 'static,
    ) -> Result<Rc<Self>, StorageError> {
        let scope = scope(&profile);
        let others = Rc::new(Channel::new(&scope));
        let hints = Rc::clone(&others);
        let store = UserStore::new(&profile, move || hints.send(&Message::Committed));
        Ok(Rc::new(Self {
            client: Client::open(store, Browser, profile, on_change).await?,
            scope,
            others,
            on_status: Box::new(on_status),
            wakes: RefCell::new(None),
            is_wanted: Cell::new(false),
            is_behind: Cell::new(false),
            is_refreshing: Cell::new(false),
        }))
    }

    /// Loads the rest of the jobs, follows the other tabs and stands for leader. `on_draft` hears
    /// what other tabs pass to [`Self::save_draft`].
    pub fn start(self: &Rc<Self>, on_draft: impl Fn(String, Option<String>) + 'static) {
        let tab = Rc::clone(self);
        let follow = self.others.listen(move |message| match message {
            Message::Committed => tab.refresh(),
            Message::Wake(wake) => tab.wake_here(wake),
            Message::Status(status) => (tab.on_status)(&status),
            Message::Draft(name, text) => on_draft(name, text),
        });
        follow.forget();
        for (event, wake) in [("online", Wake::Online), ("offline", Wake::Offline)] {
            let tab = Rc::clone(self);
            EventListener::new(&page::window(), event, move |_| tab.wake(wake)).forget();
        }
        let tab = Rc::clone(self);
        let on_visible = EventListener::new(&page::document(), "visibilitychange", move |_| {
            if page::is_visible() {
                tab.refresh();
                tab.wake(Wake::Work);
            }
        });
        on_visible.forget();
        self.refresh();
        self.wake(Wake::Work);
        spawn_local(leader::stand(Rc::clone(self)));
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

    fn wake_here(&self, wake: Wake) {
        if let Some(wakes) = &*self.wakes.borrow() {
            self.is_wanted
                .set(self.is_wanted.get() || wake == Wake::Work);
            let _ = wakes.unbounded_send(wake);
        }
    }

    fn report(&self, status: &SyncStatus) {
        self.others.send(&Message::Status(status.clone()));
        (self.on_status)(status);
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
                // The next commit or round meets the same failure, and tells the user.
                let _ = tab.client.refresh().await;
            }
            tab.is_refreshing.set(false);
        });
    }
}
