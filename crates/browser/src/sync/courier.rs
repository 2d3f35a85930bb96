//! The leading tab's second loop: upload photos, and with none to upload, mind the copies.

use super::{Tab, Wake, images::has_room_for_copies};
use crate::time;
use futures::{
    FutureExt, StreamExt,
    channel::mpsc::{self, UnboundedReceiver, UnboundedSender},
    future::select,
};
use gloo_timers::future::TimeoutFuture;
use jobsheet_client::{
    Next, SyncFailure, Uploader,
    ports::{ImageKey, Store},
};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

const TIDY_EVERY_MS: u64 = 10 * 60 * 1_000;

pub(super) struct Courier {
    tab: Rc<Tab>,
    wakes: UnboundedReceiver<Wake>,
    uploader: Uploader,
    /// Each is fetched once, so that one evicted to make room does not come straight back.
    had: Vec<ImageKey>,
    /// These wait for the next poll.
    missed: Vec<ImageKey>,
    tidied_ms: i64,
}

impl Courier {
    /// Runs until the sender is dropped. It is never cancelled, as it may be in a transaction.
    pub fn spawn(tab: &Rc<Tab>) -> UnboundedSender<Wake> {
        let (sender, wakes) = mpsc::unbounded();
        let courier = Self {
            tab: Rc::clone(tab),
            wakes,
            uploader: Uploader::default(),
            had: Vec::new(),
            missed: Vec::new(),
            tidied_ms: 0,
        };
        spawn_local(courier.run());
        sender
    }

    async fn run(mut self) {
        while self.heed_wakes() && !self.tab.has_ended.get() {
            let wake = match self.round().await {
                Next::AT_ONCE => None,
                Next::Idle => self.wakes.next().await,
                Next::Within { ms } => {
                    let timer = TimeoutFuture::new(ms).map(|()| None);
                    select(self.wakes.next(), timer).await.factor_first().0
                }
                Next::NotBefore { ms } => TimeoutFuture::new(ms).map(|()| None).await,
            };
            wake.into_iter().for_each(|wake| self.heed(wake));
        }
    }

    /// Gives whether the tab still leads.
    fn heed_wakes(&mut self) -> bool {
        loop {
            match self.wakes.next().now_or_never() {
                Some(Some(wake)) => self.heed(wake),
                Some(None) => return false,
                None => return true,
            }
        }
    }

    fn heed(&mut self, wake: Wake) {
        if wake == Wake::Online {
            self.uploader.link_returned();
        }
        if matches!(wake, Wake::Online | Wake::Everything) {
            self.uploader.retry_set_aside();
            self.missed.clear();
        }
    }

    async fn round(&mut self) -> Next {
        let next = self.tab.upload(&mut self.uploader).await;
        if next != Next::Idle {
            return next;
        }
        let is_due = time::now_ms().abs_diff(self.tidied_ms) > TIDY_EVERY_MS;
        if is_due && self.tab.client.state().is_loaded() {
            self.tidied_ms = time::now_ms();
            self.tab.tidy_images().await;
        }
        self.fetch_ahead()
            .await
            .map_or(Next::Idle, |()| Next::AT_ONCE)
    }

    /// One image at a time, so that a new photo's upload goes first. Gives `None` to stop.
    async fn fetch_ahead(&mut self) -> Option<()> {
        let key = self.first_lacking().await?;
        has_room_for_copies().await.then_some(())?;
        if self.tab.fetch_image(&key).await.is_none() {
            self.missed.push(key);
            return None;
        }
        self.had.push(key);
        Some(())
    }

    async fn first_lacking(&mut self) -> Option<ImageKey> {
        let mut wanted = self.tab.client.state().images_for_visits();
        wanted.retain(|key| !self.had.contains(key) && !self.missed.contains(key));
        wanted.first()?;
        let stored = self.tab.client.store().image_keys().await.ok()?;
        self.had
            .extend(wanted.extract_if(.., |key| stored.contains(key)));
        wanted.into_iter().next()
    }
}

impl Tab {
    /// One photo, the same for the leading tab and the service worker.
    pub(super) async fn upload(&self, uploader: &mut Uploader) -> Next {
        let wake_drainer = || self.wake(Wake::Work);
        let next = uploader.round(&self.client, self, &wake_drainer).await;
        if let Some(SyncFailure::Storage(error)) = uploader.failure() {
            self.heed(error);
        }
        next
    }
}
