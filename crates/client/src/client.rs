//! Commits operations to the store, then shows them.

use crate::{
    ActError, NewPhoto, State, StorageError,
    change::Change,
    evict,
    ports::{Environment, Image, Packs, Snapshot, Store},
    replica,
};
use futures::{future::join, lock::Mutex};
use jobsheet_domain::{Action, DeviceId, Intent, IntentId, ItemRef, JobId, NewJob, UnitId};
use jobsheet_protocol::{Counter, Profile};
use std::{
    cell::{Ref, RefCell},
    sync::Arc,
};
use uuid::Uuid;

/// Each lost race means that another tab committed, so this is reached only if the store is
/// broken.
pub(crate) const COMMIT_TRIES: usize = 100;

/// One tab's handle on one user's work.
pub struct Client<S, E> {
    pub(crate) store: S,
    pub(crate) environment: E,
    state: RefCell<State>,
    /// Held from planning to showing, and never across the network.
    turn: Mutex<()>,
    on_change: Box<dyn Fn()>,
}

impl<S: Store, E: Environment> Client<S, E> {
    /// Reads only the jobs around today, for a quick first screen. [`Self::load`] reads the
    /// rest. `on_change` is called after each later change to the state.
    pub async fn open(
        store: S,
        environment: E,
        profile: Profile,
        on_change: impl Fn() + 'static,
    ) -> Result<Self, StorageError> {
        let state = State::new(profile, DeviceId(environment.random_id()));
        let client = Self {
            store,
            environment,
            state: RefCell::new(state),
            turn: Mutex::new(()),
            on_change: Box::new(on_change),
        };
        let today = replica::packs_around(client.environment.now_ms());
        client.read(Packs::Within(today)).await?;
        Ok(client)
    }

    /// Do not hold this across an `await`.
    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    pub fn store(&self) -> &S {
        &self.store
    }

    /// Reads every job. The store starts at once, but decoding, which holds up the screen, waits
    /// for `lull`.
    pub async fn load(&self, lull: impl Future<Output = ()>) -> Result<(), StorageError> {
        let _turn = self.turn.lock().await;
        let (snapshot, ()) = join(self.store.read(Packs::All), lull).await;
        self.absorb(snapshot?, &Packs::All);
        (self.on_change)();
        Ok(())
    }

    /// Catches up with whatever other tabs have committed.
    pub async fn refresh(&self) -> Result<(), StorageError> {
        let _turn = self.turn.lock().await;
        self.catch_up().await
    }

    /// An id for a new record or asset.
    pub fn new_id(&self) -> Uuid {
        self.environment.random_id()
    }

    /// Queues actions on one job or record, all or none. Once this succeeds they are on disk.
    pub async fn act(&self, unit: impl Into<UnitId>, actions: Vec<Action>) -> Result<(), ActError> {
        let unit = unit.into();
        let actions = actions.into_iter().map(|action| (unit, action));
        self.act_all(actions.collect()).await
    }

    /// The same, on several.
    pub async fn act_all(&self, actions: Vec<(UnitId, Action)>) -> Result<(), ActError> {
        let intent = |(unit, action)| self.intent(Some(unit), action);
        let intents = Vec::from_iter(actions.into_iter().map(intent));
        self.append(&intents, &[]).await
    }

    /// Queues a new job. Once this succeeds it is on disk.
    pub async fn create(&self, job: NewJob) -> Result<JobId, ActError> {
        let intent = self.intent(None, Action::Create(Box::new(job)));
        let id = intent.unit.job();
        self.append(&[intent], &[]).await.map(|()| id)
    }

    /// Stores a photo's images and queues it, in one transaction.
    pub async fn add_photo(
        &self,
        job: JobId,
        photo: NewPhoto,
        caption: String,
        item: Option<ItemRef>,
    ) -> Result<(), ActError> {
        let (action, images) = photo.split(job, caption, item);
        let intent = self.intent(Some(job.into()), action);
        self.append(&[intent], &images).await
    }

    /// Queues an attention item's actions again, under new ids, and drops the item.
    pub async fn retry(&self, item: Counter) -> Result<(), ActError> {
        let new_id = || self.environment.random_id();
        let retry = self.commit(|state| {
            let (change, outcome) = state.plan_retry(item, new_id);
            Ok::<_, ActError>((Some(change), outcome))
        });
        retry.await?
    }

    pub async fn dismiss(&self, item: Counter) -> Result<(), StorageError> {
        self.change(&|state| Some(state.plan_dismiss(item))).await
    }

    /// Ends the toasts of these attention items, in every tab.
    pub async fn mark_seen(&self, items: &[Counter]) -> Result<(), StorageError> {
        self.change(&|state| Some(state.plan_mark_seen(items)))
            .await
    }

    /// Asks the server never to apply a set-aside entry, which then becomes an attention item.
    pub async fn withdraw(&self, entry: Counter) -> Result<(), StorageError> {
        self.change(&|state| state.plan_withdraw(entry)).await
    }

    /// Has the next sync download every job again. The outbox is not touched.
    pub async fn refill(&self) -> Result<(), StorageError> {
        self.change(&|state| Some(state.plan_refill())).await
    }

    pub(crate) async fn change(
        &self,
        plan: &dyn Fn(&State) -> Option<Change>,
    ) -> Result<(), StorageError> {
        self.commit(|state| Ok((plan(state), ()))).await
    }

    /// Plans a change and commits it. If another tab committed first, catches up and plans
    /// again, so a plan always holds for the very state that it is written over.
    pub(crate) async fn commit<T, Error: From<StorageError>>(
        &self,
        plan: impl Fn(&State) -> Result<(Option<Change>, T), Error>,
    ) -> Result<T, Error> {
        let _turn = self.turn.lock().await;
        if !self.state().is_loaded {
            self.catch_up().await?;
        }
        for _ in 0..COMMIT_TRIES {
            let (change, value) = plan(&self.state())?;
            let Some(change) = change else {
                return Ok(value);
            };
            let prepared = self.state().prepare(change);
            if evict::commit(&self.store, &prepared.write).await? {
                self.state.borrow_mut().follow(prepared);
                (self.on_change)();
                return Ok(value);
            }
            self.catch_up().await?;
        }
        Err(StorageError::busy().into())
    }

    async fn append(&self, intents: &[Intent], images: &[Arc<Image>]) -> Result<(), ActError> {
        let plan = |state: &State| {
            let mut change = state.plan_append(intents)?;
            change.images = images.to_vec();
            Ok((Some(change), ()))
        };
        self.commit(plan).await
    }

    fn intent(&self, unit: Option<UnitId>, action: Action) -> Intent {
        let id = IntentId(self.new_id());
        Intent {
            id,
            unit: unit.unwrap_or(id.into()),
            done_ms: self.environment.now_ms(),
            action,
        }
    }

    async fn catch_up(&self) -> Result<(), StorageError> {
        loop {
            let packs = self.state().packs_wanted();
            self.read(packs).await?;
            if self.state().is_loaded {
                (self.on_change)();
                return Ok(());
            }
        }
    }

    async fn read(&self, packs: Packs) -> Result<(), StorageError> {
        self.absorb(self.store.read(packs.clone()).await?, &packs);
        Ok(())
    }

    fn absorb(&self, snapshot: Snapshot, packs: &Packs) {
        let new_device = || DeviceId(self.environment.random_id());
        self.state.borrow_mut().absorb(snapshot, packs, new_device);
    }
}
