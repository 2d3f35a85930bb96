//! One tab of the app, without its screens.

use super::{
    link::{Fault, Link, hold_reply},
    memory::{MemoryStore, Still},
};
use crate::support::{Device, one_valve};
use futures::future::join;
use jobsheet_client::{Client, Drainer, Entry, Next, ReplicaHealth, SyncFailure, Uploader};
use jobsheet_domain::{Action, Edit, Field, Job, JobId, Part, Quantity, Rejection, Swap, UnitId};
use jobsheet_protocol::Counter;

pub struct Tab {
    pub client: Client<MemoryStore, Still>,
    pub drainer: Drainer,
    pub uploader: Uploader,
    pub link: Link,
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
        Self {
            client,
            drainer: Drainer::default(),
            uploader: Uploader::default(),
            link: Link::new(device),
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
        let (fault, meanwhile) = hold_reply(meanwhile);
        let round = self.round_with([fault]);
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

    pub async fn act(&self, unit: impl Into<UnitId>, action: Action) {
        self.client.act(unit, vec![action]).await.unwrap();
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

    pub fn job(&self, id: JobId) -> Job {
        self.client.state().job(id).unwrap().job.clone()
    }

    pub fn detail(&self, job: JobId, field: Field) -> String {
        self.job(job).details.get(field).into()
    }

    pub fn valves(&self, job: JobId) -> Quantity {
        self.job(job).quantity_of(&Part::named("Valve"))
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
