//! The user's database as one tab reaches it: with faults, and with the oracle watching.

use super::Page;
use crate::{Fault, oracle::Cause};
use jobsheet_client::{
    StorageError,
    ports::{ImageKey, Packs, Snapshot, Store, Write},
};
use std::{future::poll_fn, pin::pin, rc::Rc};

/// The two files of one photo.
const TIGHT_QUOTA_IMAGES: usize = 2;

/// Who may use the database, by the epoch of their sign-in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    SignedIn(u32),
    Purging(u32),
}

pub struct Database {
    pub page: Rc<Page>,
    pub pass: Pass,
}

impl Page {
    /// Has the oracle put down to `cause` whatever `work` commits, and nothing that the tab's other
    /// tasks commit meanwhile.
    pub async fn because<T>(&self, cause: Cause, work: impl Future<Output = T>) -> T {
        let (cause, mut work) = (Rc::new(cause), pin!(work));
        poll_fn(|context| {
            self.cause.replace(Some(Rc::clone(&cause)));
            let poll = work.as_mut().poll(context);
            self.cause.take();
            poll
        })
        .await
    }
}

impl Database {
    /// Makes this pass the stored one: in place of `only_from`, or else of any.
    pub async fn claim(&self, only_from: Option<Pass>) {
        self.page.port("before a claim").await;
        let stored = &self.page.device.pass;
        if only_from.is_none() || stored.get() == only_from {
            stored.set(Some(self.pass));
        }
        self.page.port("after a claim").await;
    }

    async fn transact<T>(
        &self,
        [before, after]: [&str; 2],
        work: impl Future<Output = Result<T, StorageError>>,
    ) -> Result<T, StorageError> {
        let page = &self.page;
        page.port(before).await;
        if page.strikes(Fault::FailedStorage) {
            return Err(StorageError::Failed("the connection was lost".into()));
        }
        if page.device.pass.get() != Some(self.pass) {
            return Err(StorageError::SignedOut);
        }
        {
            let mut disk = page.device.store.0.borrow_mut();
            disk.is_full = page.suffers(Fault::FullQuota);
            disk.most_images = page
                .suffers(Fault::TightQuota)
                .then_some(TIGHT_QUOTA_IMAGES);
        }
        let outcome = work.await;
        page.port(after).await;
        outcome
    }

    fn announce(&self, write: &Write) {
        let (page, device) = (&self.page, &self.page.device);
        let cause = page.cause.borrow().clone();
        let mut oracle = page.world.oracle.borrow_mut();
        oracle.stored(device.number, &page.name, write, cause.as_deref());
        for other in device.apps().filter(|app| !Rc::ptr_eq(&app.page, page)) {
            if !page.strikes(Fault::LostBroadcast) {
                other.broadcast.ring();
            }
        }
    }
}

const READ: [&str; 2] = ["before a read", "after a read"];

impl Store for Database {
    async fn read(&self, packs: Packs) -> Result<Snapshot, StorageError> {
        let store = &self.page.device.store;
        self.transact(READ, store.read(packs)).await
    }

    async fn history(&self) -> Result<Vec<String>, StorageError> {
        self.transact(READ, self.page.device.store.history()).await
    }

    async fn commit(&self, write: &Write) -> Result<bool, StorageError> {
        let commit = async {
            let is_committed = self.page.device.store.commit(write).await?;
            if is_committed {
                self.announce(write);
            }
            Ok(is_committed)
        };
        self.transact(["before a commit", "after a commit"], commit)
            .await
    }

    async fn image(&self, key: &ImageKey) -> Result<Option<Vec<u8>>, StorageError> {
        self.transact(READ, self.page.device.store.image(key)).await
    }

    async fn image_keys(&self) -> Result<Vec<ImageKey>, StorageError> {
        let store = &self.page.device.store;
        self.transact(READ, store.image_keys()).await
    }

    async fn evict(&self, base: Option<&str>, keys: &[ImageKey]) -> Result<bool, StorageError> {
        let evict = async {
            let is_evicted = self.page.device.store.evict(base, keys).await?;
            if is_evicted {
                self.page.trace(|| format!("evicts {} images", keys.len()));
                self.page.world.oracle.borrow_mut().evicted(keys);
            }
            Ok(is_evicted)
        };
        self.transact(["before an eviction", "after an eviction"], evict)
            .await
    }
}
