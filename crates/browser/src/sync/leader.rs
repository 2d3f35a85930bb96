//! The leading tab's loop: run a round, then wait for a reason to run another.

use super::{Tab, Wake, courier::Courier, events::EventStream};
use crate::{
    account,
    lock::Lock,
    recovery::{self, Trigger},
    runtime::{self, Browser},
};
use futures::{
    FutureExt, StreamExt,
    channel::{
        mpsc::{self, UnboundedReceiver, UnboundedSender},
        oneshot,
    },
    select_biased,
    stream::FuturesUnordered,
};
use gloo_timers::{callback::Interval, future::TimeoutFuture};
use jobsheet_client::{Drainer, Next, ports::Environment};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

/// However busy or idle the tab: a stream that dies in a basement says nothing, and entries that
/// are set aside are tried only then.
const POLL_MS: u32 = 60_000;
const POLL_WITHOUT_STREAM_MS: u32 = 10_000;
/// Spreads the devices that come back together, as a van leaves a tunnel or a server restarts.
const RECONNECT_JITTER_MS: f64 = 500.0;
/// Keeps a proxy that drops every stream at once from causing a busy loop.
const STREAM_RETRY_MS: u32 = 1_000;

pub(super) async fn stand(tab: Rc<Tab>) {
    while !tab.has_ended.get() {
        let lock = Lock::acquire(&format!("{}-leader", tab.database)).await;
        recovery::run(Trigger::Leadership, Some(&tab)).await;
        let (sender, wakes) = mpsc::unbounded();
        tab.wakes.replace(Some(sender));
        let leader = Leader {
            tab: &tab,
            lock,
            wakes,
            drainer: Drainer::named(runtime::name()),
            courier: Courier::spawn(&tab),
            stream: None,
        };
        leader.lead().await;
        tab.wakes.replace(None);
    }
}

struct Leader<'a> {
    tab: &'a Rc<Tab>,
    lock: Lock,
    wakes: UnboundedReceiver<Wake>,
    drainer: Drainer,
    courier: UnboundedSender<Wake>,
    stream: Option<EventStream>,
}

impl Leader<'_> {
    async fn lead(mut self) {
        let tab = Rc::clone(self.tab);
        let _polling = Interval::new(POLL_MS, move || {
            tab.wake_here(Wake::Everything);
            // The browser drops a request for Background Sync after three tries.
            tab.hand_over();
        });
        // A tab that can no longer use the database must not keep the others from leading.
        while !self.lock.is_stolen() && !self.tab.has_ended.get() {
            // One round answers everything that has asked for one.
            while let Some(Some(wake)) = self.wakes.next().now_or_never() {
                self.heed(wake);
            }
            if self.stream.as_ref().is_none_or(EventStream::is_closed) {
                self.stream = EventStream::open(self.tab);
            }
            let next = self.round().await;
            self.wait(next).await;
        }
    }

    async fn round(&mut self) -> Next {
        let (tab, lock) = (self.tab, &self.lock);
        let report = |status: &_| {
            if !lock.is_stolen() {
                tab.report(status);
            }
        };
        let next = tab.round(&mut self.drainer, &report).await;
        // The link works, and a photo may have got its receipt.
        if self.drainer.status().failure.is_none() {
            self.wake_courier(Wake::Work);
        }
        next
    }

    /// At once, so that the answer comes during the jitter, or while the batch is made ready.
    fn ask_whose_server(&self) -> oneshot::Receiver<bool> {
        let (firm, (sender, answer)) = (self.tab.sign_in.profile.firm, oneshot::channel());
        spawn_local(async move {
            let _ = sender.send(account::welcome().await.is_ok_and(|it| it.firm == firm));
        });
        answer
    }

    fn wake_courier(&self, wake: Wake) {
        // It stops before the leader only if the tab has ended.
        let _ = self.courier.unbounded_send(wake);
    }

    async fn wait(&mut self, next: Next) {
        let mut timers = FuturesUnordered::new();
        if let Next::Within { ms } | Next::NotBefore { ms } = next {
            timers.push(TimeoutFuture::new(ms));
        }
        let may_be_cut_short = !matches!(next, Next::NotBefore { .. });
        while !self.tab.has_ended.get() {
            let wake = select_biased! {
                () = self.lock.stolen().fuse() => return,
                wake = self.wakes.select_next_some() => wake,
                () = timers.select_next_some() => return,
            };
            match self.heed(wake) {
                // A tab that has just opened has not heard why nothing is moving.
                _ if !may_be_cut_short => self.tab.report(self.drainer.status()),
                Some(0) => return,
                Some(ms) => timers.push(TimeoutFuture::new(ms)),
                None => {}
            }
        }
    }

    /// Gives how soon `wake` needs a round, if it still does.
    fn heed(&mut self, wake: Wake) -> Option<u32> {
        let jitter_ms = (Browser.random_fraction() * RECONNECT_JITTER_MS) as u32;
        if matches!(wake, Wake::Everything | Wake::Online) {
            self.drainer.retry_set_aside();
            self.wake_courier(wake);
        }
        match wake {
            Wake::Work => self.tab.is_wanted.get().then_some(0),
            Wake::Everything => Some(0),
            Wake::Online => {
                self.drainer.link_changed(true);
                self.tab.is_own_server.set(Some(self.ask_whose_server()));
                // The old connection may be dead without knowing it.
                self.stream = None;
                Some(jitter_ms)
            }
            Wake::Offline => {
                self.drainer.link_changed(false);
                Some(0)
            }
            Wake::StreamLost => {
                self.drainer.link_changed(false);
                Some(STREAM_RETRY_MS + jitter_ms)
            }
            Wake::StreamRefused => Some(POLL_WITHOUT_STREAM_MS),
        }
    }
}
