//! One tab of the app, without its screens.

use super::memory::{MemoryStore, Still};
use crate::support::{Browser, Device, one_valve};
use futures::{channel::oneshot, future::join};
use jobsheet_client::{
    Answer, Client, Drainer, Entry, Next, ReplicaHealth, SyncFailure, ports::Transport,
};
use jobsheet_domain::{Action, Edit, Field, JobId, Quantity, Rejection, Swap};
use jobsheet_protocol::{Counter, SyncRequest, paths};
use std::{cell::RefCell, collections::VecDeque};

/// What happens to one exchange.
pub enum Fault {
    None,
    LoseRequest,
    LoseReply,
    /// Something other than the server answers.
    Status(u16),
    /// The server commits and says so, and the reply waits to be released.
    HoldReply(oneshot::Sender<()>, oneshot::Receiver<()>),
}

pub struct Link {
    browser: Browser,
    /// Used up one by one. After them, `rule` decides.
    pub faults: RefCell<VecDeque<Fault>>,
    pub rule: fn(&mut SyncRequest) -> Fault,
    /// The number of intents in each request.
    pub batches: RefCell<Vec<usize>>,
}

pub struct Tab {
    pub client: Client<MemoryStore, Still>,
    pub drainer: Drainer,
    pub link: Link,
}

impl Transport for Link {
    async fn exchange(&self, mut request: SyncRequest) -> Option<Answer> {
        self.batches.borrow_mut().push(request.intents.len());
        let next = self.faults.borrow_mut().pop_front();
        let fault = next.unwrap_or_else(|| (self.rule)(&mut request));
        let answer = |status, body| Answer {
            status,
            retry_after_ms: None,
            body,
        };
        match fault {
            Fault::LoseRequest => return None,
            Fault::Status(status) => return Some(answer(status, "<html>".into())),
            _ => {}
        }
        let reply = self.browser.clone().post(paths::SYNC, &request).await;
        match fault {
            Fault::LoseReply => return None,
            Fault::HoldReply(held, released) => {
                held.send(()).unwrap();
                released.await.unwrap();
            }
            _ => {}
        }
        let body = String::from_utf8(reply.body.to_vec()).unwrap();
        Some(answer(reply.status.as_u16(), body))
    }
}

impl Tab {
    /// A new device with `device`'s sign-in, after its first sync.
    pub async fn synced(device: &Device) -> Self {
        let mut tab = Self::open(device, MemoryStore::default()).await;
        tab.sync().await;
        tab
    }

    /// Another tab on the same device, or this one after a crash.
    pub async fn sibling(&self, device: &Device) -> Self {
        Self::open(device, self.client.store().clone()).await
    }

    pub async fn open(device: &Device, store: MemoryStore) -> Self {
        let client = Client::open(store, Still, device.profile.clone(), || {});
        let client = client.await.unwrap();
        client.refresh().await.unwrap();
        let link = Link {
            browser: device.browser.clone(),
            faults: RefCell::default(),
            rule: |_| Fault::None,
            batches: RefCell::default(),
        };
        Self {
            client,
            drainer: Drainer::default(),
            link,
        }
    }

    pub async fn round(&mut self) -> Next {
        self.drainer.round(&self.client, &self.link, |_| {}).await
    }

    pub async fn round_with(&mut self, faults: impl IntoIterator<Item = Fault>) -> Next {
        self.link.faults.replace(faults.into_iter().collect());
        self.round().await
    }

    /// Runs a round whose first reply arrives only after `meanwhile`.
    pub async fn round_overtaken_by(&mut self, meanwhile: impl Future<Output = ()>) -> Next {
        let ((held, is_held), (release, released)) = (oneshot::channel(), oneshot::channel());
        let meanwhile = async {
            is_held.await.unwrap();
            meanwhile.await;
            release.send(()).unwrap();
        };
        let round = self.round_with([Fault::HoldReply(held, released)]);
        join(round, meanwhile).await.0
    }

    /// Runs rounds until one ends with nothing to do. Gives the size of each batch sent.
    pub async fn sync(&mut self) -> Vec<usize> {
        self.link.batches.take();
        for _ in 0..40 {
            if self.round().await == Next::Idle {
                return self.link.batches.take();
            }
        }
        panic!("still failing: {:?}", self.drainer.status());
    }

    pub fn failure(&self) -> Option<SyncFailure> {
        self.drainer.status().failure.clone()
    }

    pub async fn act(&self, job: JobId, action: Action) {
        self.client.act(job, vec![action]).await.unwrap();
    }

    pub async fn add_valve(&self, job: JobId) {
        self.act(job, one_valve()).await;
    }

    pub async fn edit(&self, job: JobId, field: Field, to: &str) {
        let swap = Swap {
            from: self.detail(job, field),
            to: to.into(),
        };
        self.act(job, Action::Edit(Edit::Detail { field, swap }))
            .await;
    }

    pub fn detail(&self, job: JobId, field: Field) -> String {
        self.client
            .state()
            .job(job)
            .unwrap()
            .job
            .details
            .get(field)
            .into()
    }

    pub fn valves(&self, job: JobId) -> Quantity {
        self.client
            .state()
            .job(job)
            .unwrap()
            .job
            .quantity_of("Valve")
    }

    pub fn job_count(&self) -> usize {
        self.client.state().jobs().count()
    }

    pub fn replica_health(&self) -> ReplicaHealth {
        self.client.state().replica_health()
    }

    pub fn counters(&self) -> Vec<Counter> {
        Vec::from_iter(self.client.state().entries().map(Entry::counter))
    }

    pub fn waiting(&self) -> usize {
        self.client.state().entries().len()
    }

    /// The reasons in each attention item.
    pub fn rejections(&self) -> Vec<Vec<Rejection>> {
        let state = self.client.state();
        let items = state.attention();
        Vec::from_iter(items.map(|item| item.refusals().map(|r| r.rejection.clone()).collect()))
    }

    pub fn first_item(&self) -> u32 {
        self.client.state().attention().next().unwrap().key()
    }
}
