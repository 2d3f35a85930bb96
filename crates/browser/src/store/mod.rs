//! One user's local database, in IndexedDB.

mod holdings;
mod images;
mod tables;

pub use holdings::{Holding, holdings};

use crate::database::{Access, Database, Failure, Migration, named, pairs, set, text};
use futures::future::{join, join4};
use idb::{KeyPath, ObjectStore, ObjectStoreParams, Transaction};
use jobsheet_client::{
    StorageError,
    ports::{ImageKey, Packs, Snapshot, Store, Write},
};
use std::cell::OnceCell;
use tables::{by_counter, read_packs, write_history, write_packs, write_records};
use uuid::Uuid;
use wasm_bindgen::JsValue;

const META: &str = "meta";
const OUTBOX: &str = "outbox";
const ATTENTION: &str = "attention";
const PACKS: &str = "packs";
const HISTORY: &str = "history";
const DRAFTS: &str = "drafts";
const IMAGES: &str = "images";

const HEAD: &str = "head";
const PEOPLE: &str = "people";
const PASS: &str = "pass";
/// A field of a pack's record. It is indexed, so a tab reads only what has changed.
const REVISION: &str = "revision";

const MIGRATIONS: &[Migration] = &[
    |database| {
        for name in [META, OUTBOX, ATTENTION, HISTORY, DRAFTS, IMAGES] {
            database.create_object_store(name, ObjectStoreParams::new())?;
        }
        let packs = database.create_object_store(PACKS, ObjectStoreParams::new())?;
        packs.create_index(REVISION, KeyPath::new_single(REVISION), None)?;
        Ok(())
    },
    #[cfg(feature = "test-build")]
    |database| {
        let added = database.create_object_store("next-release", ObjectStoreParams::new());
        added.map(drop)
    },
];

/// Who may use the database. It is stored there and checked in each read and commit, so
/// nothing that a tab began before a sign-out can land after it.
#[derive(Clone, Copy)]
pub(crate) enum Pass<'a> {
    /// The tabs of the sign-in with this epoch.
    SignedIn(&'a str),
    /// Only the purge of that sign-in.
    Purging(&'a str),
}

pub struct UserStore {
    database: Database,
    pass: String,
    /// The stored pass begins with an id that the database has had since it was created. Another
    /// id than this means that it was cleared, even if a new sign-in has claimed it since.
    origin: OnceCell<String>,
    on_commit: Box<dyn Fn()>,
}

impl Pass<'_> {
    fn encode(self) -> String {
        match self {
            Self::SignedIn(epoch) => ["signed-in/", epoch].concat(),
            Self::Purging(epoch) => ["purging/", epoch].concat(),
        }
    }
}

impl UserStore {
    /// Connects, migrating an earlier build's database first.
    pub(crate) async fn open(
        name: &str,
        pass: Pass<'_>,
        on_commit: Box<dyn Fn()>,
    ) -> Result<Self, StorageError> {
        let database = Database::new(name.into(), MIGRATIONS);
        match database.open().await {
            Err(StorageError::Unmigrated) => crate::migration::run(name, &database).await?,
            outcome => outcome?,
        }
        Ok(Self {
            database,
            pass: pass.encode(),
            origin: OnceCell::new(),
            on_commit,
        })
    }

    /// Two connections to a new database that is no user's, for the conformance suite.
    #[cfg(feature = "test-build")]
    pub async fn scratch() -> Result<[Self; 2], StorageError> {
        let name = format!("conformance-{}", Uuid::new_v4());
        let open = || Self::open(&name, Pass::SignedIn("scratch"), Box::new(|| ()));
        let first = open().await?;
        first.claim(None).await?;
        Ok([first, open().await?])
    }

    /// Makes this handle's pass the stored one: in place of `only_from`, or else of any. Gives
    /// whether the database had one, and so was not new.
    pub(crate) async fn claim(&self, only_from: Option<Pass<'_>>) -> Result<bool, StorageError> {
        let only_from = only_from.map(Pass::encode);
        let write = async |transaction: &Transaction| {
            let meta = transaction.object_store(META)?;
            let stored = get(&meta, PASS).await?;
            let parts = stored.as_deref().and_then(split);
            if parts.is_none_or(|(_, pass)| only_from.as_deref().is_none_or(|from| from == pass)) {
                let origin = parts.map_or_else(|| Uuid::new_v4().to_string(), |it| it.0.into());
                set(&meta, PASS, Some(&[&origin, ":", &self.pass].concat()))?;
            }
            Ok(stored.is_some())
        };
        self.database.transact(&[META], Access::Write, write).await
    }

    /// Half-typed text, by the name of its form.
    pub async fn drafts(&self) -> Result<Vec<(String, String)>, StorageError> {
        let read = async |transaction: &Transaction| {
            let (meta, drafts) = (
                transaction.object_store(META)?,
                transaction.object_store(DRAFTS)?,
            );
            let (pass, drafts) = join(get(&meta, PASS), named(&drafts)).await;
            self.check(pass?).and(drafts)
        };
        let stores = [META, DRAFTS];
        self.database.transact(&stores, Access::Read, read).await
    }

    /// `None` deletes the draft. It does not wait to read the pass, as a reload in that moment
    /// would lose the last keys pressed.
    pub(crate) async fn save_draft(
        &self,
        name: &str,
        text: Option<&str>,
    ) -> Result<(), StorageError> {
        let write =
            async |transaction: &Transaction| set(&transaction.object_store(DRAFTS)?, name, text);
        let (stores, access) = ([DRAFTS], Access::WriteRelaxed);
        self.database.transact(&stores, access, write).await
    }

    fn check(&self, stored: Option<String>) -> Result<(), Failure> {
        let stored = stored.ok_or(Failure(StorageError::Cleared))?;
        // An unreadable pass must not lock its user out.
        let Some((origin, pass)) = split(&stored) else {
            return Ok(());
        };
        if self.origin.get_or_init(|| origin.into()) != origin {
            return Err(Failure(StorageError::Cleared));
        }
        let is_ours = pass == self.pass;
        is_ours
            .then_some(())
            .ok_or(Failure(StorageError::SignedOut))
    }
}

impl Store for UserStore {
    async fn read(&self, packs: Packs) -> Result<Snapshot, StorageError> {
        let read = async |transaction: &Transaction| {
            let stores = [META, OUTBOX, ATTENTION].map(|name| transaction.object_store(name));
            let [meta, outbox, attention] = stores;
            let (meta, outbox, attention) = (meta?, outbox?, attention?);
            let packs = read_packs(transaction, packs.clone());
            let (meta, outbox, attention, packs) =
                join4(named(&meta), pairs(&outbox), pairs(&attention), packs).await;
            let mut meta = meta?;
            let mut take = |name| {
                let at = meta.iter().position(|(key, _)| key == name)?;
                Some(meta.swap_remove(at).1)
            };
            self.check(take(PASS))?;
            Ok(Snapshot {
                head: take(HEAD),
                people: take(PEOPLE),
                outbox: by_counter(outbox?),
                attention: by_counter(attention?),
                packs: packs?,
            })
        };
        let stores = [META, OUTBOX, ATTENTION, PACKS];
        self.database.transact(&stores, Access::Read, read).await
    }

    async fn history(&self) -> Result<Vec<String>, StorageError> {
        let read = async |transaction: &Transaction| {
            let records = transaction
                .object_store(HISTORY)?
                .get_all(None, None)?
                .await?;
            Ok(records.iter().filter_map(JsValue::as_string).collect())
        };
        self.database.transact(&[HISTORY], Access::Read, read).await
    }

    async fn commit(&self, write: &Write) -> Result<bool, StorageError> {
        let commit = async |transaction: &Transaction| {
            let meta = transaction.object_store(META)?;
            let (pass, head) = join(get(&meta, PASS), get(&meta, HEAD)).await;
            self.check(pass?)?;
            if head? != write.base {
                return Ok(false);
            }
            set(&meta, HEAD, Some(&write.head))?;
            if let Some(people) = &write.people {
                set(&meta, PEOPLE, Some(people))?;
            }
            write_records(&transaction.object_store(OUTBOX)?, &write.outbox)?;
            write_records(&transaction.object_store(ATTENTION)?, &write.attention)?;
            write_packs(&transaction.object_store(PACKS)?, write)?;
            if let Some(history) = &write.history {
                write_history(&transaction.object_store(HISTORY)?, history, write)?;
            }
            for image in &write.images {
                images::put(transaction, &image.key, &image.bytes.as_slice().into())?;
            }
            Ok(true)
        };
        let stores: &[&str] = match write.images.is_empty() {
            true => &[META, OUTBOX, ATTENTION, PACKS, HISTORY],
            false => &[META, OUTBOX, ATTENTION, PACKS, HISTORY, IMAGES],
        };
        let is_committed = self.database.transact(stores, Access::Write, commit);
        let is_committed = is_committed.await?;
        if is_committed {
            (self.on_commit)();
        }
        Ok(is_committed)
    }

    async fn image(&self, key: &ImageKey) -> Result<Option<Vec<u8>>, StorageError> {
        Ok(self.read_image(key).await?.map(|bytes| bytes.to_vec()))
    }

    async fn image_keys(&self) -> Result<Vec<ImageKey>, StorageError> {
        self.read_image_keys().await
    }

    async fn evict(&self, base: Option<&str>, keys: &[ImageKey]) -> Result<bool, StorageError> {
        self.delete_images(base, keys).await
    }
}

/// A stored pass's origin, and the pass itself.
fn split(stored: &str) -> Option<(&str, &str)> {
    let (origin, pass) = stored.split_once(':')?;
    Uuid::try_parse(origin).ok().map(|_| (origin, pass))
}

async fn get(store: &ObjectStore, key: &str) -> Result<Option<String>, Failure> {
    let value = store.get(JsValue::from_str(key))?.await?;
    Ok(value.as_ref().map(text))
}
