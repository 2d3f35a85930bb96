//! One user's local database, in IndexedDB.

use crate::{
    database::{Access, Database, Failure, Migration},
    freezing::{Freezing, abort_on_freeze},
};
use futures::future::{join, join_all};
use idb::{KeyPath, KeyRange, ObjectStore, ObjectStoreParams, Query, Transaction};
use jobsheet_client::{
    StorageError,
    ports::{HistoryWrite, Packs, Records, Snapshot, Store, Write},
};
use jobsheet_protocol::{Counter, Profile};
use js_sys::{Array, Object, Reflect, Uint8Array};
use std::{cell::Cell, rc::Rc};
use wasm_bindgen::{JsCast, JsValue};

const META: &str = "meta";
const OUTBOX: &str = "outbox";
const ATTENTION: &str = "attention";
const PACKS: &str = "packs";
const HISTORY: &str = "history";
const DRAFTS: &str = "drafts";

const HEAD: &str = "head";
const PEOPLE: &str = "people";
/// The fields of a pack's record. The revision is indexed, so a tab reads only what has changed.
const REVISION: &str = "revision";
const BYTES: &str = "bytes";

const MIGRATIONS: &[Migration] = &[|database| {
    for name in [META, OUTBOX, ATTENTION, HISTORY, DRAFTS] {
        database.create_object_store(name, ObjectStoreParams::new())?;
    }
    let packs = database.create_object_store(PACKS, ObjectStoreParams::new())?;
    packs.create_index(REVISION, KeyPath::new_single(REVISION), None)?;
    Ok(())
}];

pub struct UserStore {
    database: Database,
    freezing: Freezing,
    on_commit: Box<dyn Fn()>,
}

/// Names everything on the device that is this user's alone.
pub(crate) fn scope(profile: &Profile) -> String {
    format!("jobsheet-{}-{}", profile.firm, profile.user.id)
}

impl UserStore {
    pub(crate) fn new(profile: &Profile, on_commit: impl Fn() + 'static) -> Self {
        Self {
            database: Database::new(scope(profile), MIGRATIONS),
            freezing: Freezing::watch(),
            on_commit: Box::new(on_commit),
        }
    }

    /// Half-typed text, by the name of its form.
    pub async fn drafts(&self) -> Result<Vec<(String, String)>, StorageError> {
        let read = async |transaction: &Transaction| {
            let pairs = pairs(&transaction.object_store(DRAFTS)?).await?.into_iter();
            Ok(Vec::from_iter(
                pairs.filter_map(|(key, text)| Some((key.as_string()?, text))),
            ))
        };
        self.transact(&[DRAFTS], Access::Read, read).await
    }

    /// `None` deletes the draft.
    pub(crate) async fn save_draft(
        &self,
        name: &str,
        text: Option<&str>,
    ) -> Result<(), StorageError> {
        let write = async |transaction: &Transaction| {
            let (drafts, key) = (transaction.object_store(DRAFTS)?, JsValue::from_str(name));
            match text {
                Some(text) => drop(drafts.put(&text.into(), Some(&key))?),
                None => drop(drafts.delete(key)?),
            }
            Ok(())
        };
        self.transact(&[DRAFTS], Access::WriteRelaxed, write).await
    }

    async fn transact<T>(
        &self,
        stores: &[&str],
        access: Access,
        body: impl AsyncFnOnce(&Transaction) -> Result<T, Failure>,
    ) -> Result<T, StorageError> {
        self.freezing.until_running().await;
        self.database.transact(stores, access, body).await
    }
}

impl Store for UserStore {
    async fn read(&self, packs: Packs) -> Result<Snapshot, StorageError> {
        let read = async |transaction: &Transaction| {
            let stores = [META, OUTBOX, ATTENTION].map(|name| transaction.object_store(name));
            let [meta, outbox, attention] = stores;
            let (meta, outbox, attention) = (meta?, outbox?, attention?);
            let records = join_all([&meta, &outbox, &attention].map(pairs));
            let (records, packs) = join(records, read_packs(transaction, packs)).await;
            let mut records = records.into_iter();
            let mut next = || records.next().unwrap_or(Ok(Vec::new()));
            let meta = next()?;
            let named = |name| {
                meta.iter()
                    .find(|(key, _)| key == name)
                    .map(|r| r.1.clone())
            };
            Ok(Snapshot {
                head: named(HEAD),
                people: named(PEOPLE),
                outbox: by_counter(next()?),
                attention: by_counter(next()?),
                packs: packs?,
            })
        };
        let stores = [META, OUTBOX, ATTENTION, PACKS];
        self.transact(&stores, Access::Read, read).await
    }

    async fn history(&self) -> Result<Vec<String>, StorageError> {
        let read = async |transaction: &Transaction| {
            let records = transaction
                .object_store(HISTORY)?
                .get_all(None, None)?
                .await?;
            Ok(records.iter().filter_map(JsValue::as_string).collect())
        };
        self.transact(&[HISTORY], Access::Read, read).await
    }

    async fn commit(&self, write: &Write) -> Result<bool, StorageError> {
        let was_frozen = Rc::new(Cell::new(false));
        let commit = async |transaction: &Transaction| {
            let meta = transaction.object_store(META)?;
            let _watching = abort_on_freeze(meta.transaction(), Rc::clone(&was_frozen));
            let head = meta.get(JsValue::from_str(HEAD))?.await?;
            if head.map(|head| text(&head)) != write.base {
                return Ok(false);
            }
            meta.put(&write.head.as_str().into(), Some(&HEAD.into()))?;
            if let Some(people) = &write.people {
                meta.put(&people.into(), Some(&PEOPLE.into()))?;
            }
            write_records(&transaction.object_store(OUTBOX)?, &write.outbox)?;
            write_records(&transaction.object_store(ATTENTION)?, &write.attention)?;
            write_packs(&transaction.object_store(PACKS)?, write)?;
            if let Some(history) = &write.history {
                write_history(&transaction.object_store(HISTORY)?, history, write)?;
            }
            Ok(true)
        };
        let stores = [META, OUTBOX, ATTENTION, PACKS, HISTORY];
        let is_committed = match self.transact(&stores, Access::Write, commit).await {
            // Nothing was written, so it is as if another tab had got there first.
            Err(_) if was_frozen.get() => false,
            outcome => outcome?,
        };
        if is_committed {
            (self.on_commit)();
        }
        Ok(is_committed)
    }
}

/// A value of the wrong type reads as empty text, which the client finds unreadable.
fn text(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}

async fn pairs(store: &ObjectStore) -> Result<Vec<(JsValue, String)>, Failure> {
    let (keys, values) = (store.get_all_keys(None, None)?, store.get_all(None, None)?);
    let (keys, values) = join(keys.into_future(), values.into_future()).await;
    Ok(keys?.into_iter().zip(values?.iter().map(text)).collect())
}

fn by_counter(pairs: Vec<(JsValue, String)>) -> Vec<(Counter, String)> {
    let numbered = |(key, text): (JsValue, String)| Some((key.as_f64()? as Counter, text));
    pairs.into_iter().filter_map(numbered).collect()
}

fn between(first: f64, last: f64) -> Result<Query, Failure> {
    Ok(KeyRange::bound(&first.into(), &last.into(), None, None)?.into())
}

async fn read_packs(transaction: &Transaction, packs: Packs) -> Result<Vec<Vec<u8>>, Failure> {
    let store = transaction.object_store(PACKS)?;
    let request = match packs {
        Packs::All => store.get_all(None, None),
        Packs::Within(keys) => store.get_all(
            Some(between(*keys.start() as f64, *keys.end() as f64)?),
            None,
        ),
        Packs::WrittenAfter(revision) => {
            let later = KeyRange::lower_bound(&revision.into(), Some(true))?;
            store.index(REVISION)?.get_all(Some(later.into()), None)
        }
    };
    let field = JsValue::from_str(BYTES);
    let bytes = |record: &JsValue| {
        let bytes = Reflect::get(record, &field).ok()?;
        Some(bytes.dyn_ref::<Uint8Array>()?.to_vec())
    };
    let records = request?.await?;
    Ok(records
        .iter()
        .map(|r| bytes(r).unwrap_or_default())
        .collect())
}

fn write_records(store: &ObjectStore, records: &Records) -> Result<(), Failure> {
    for keys in &records.delete {
        store.delete(between((*keys.start()).into(), (*keys.end()).into())?)?;
    }
    for (key, record) in &records.put {
        store.put(&record.into(), Some(&(*key).into()))?;
    }
    Ok(())
}

fn write_packs(store: &ObjectStore, write: &Write) -> Result<(), Failure> {
    if write.clear_packs {
        store.clear()?;
    }
    for (key, bytes) in &write.packs {
        let record = Object::new();
        Reflect::set(&record, &REVISION.into(), &write.revision.into())?;
        Reflect::set(&record, &BYTES.into(), &Uint8Array::from(bytes.as_slice()))?;
        store.put(&record, Some(&(*key as f64).into()))?;
    }
    Ok(())
}

/// Keys are `[time, revision]`: ordered by age, and unique even within a millisecond.
fn write_history(
    store: &ObjectStore,
    history: &HistoryWrite,
    write: &Write,
) -> Result<(), Failure> {
    let expiry = Array::of1(&(history.expire_before_ms as f64).into());
    store.delete(KeyRange::upper_bound(&expiry, None)?)?;
    let key = Array::of2(&(history.settled_ms as f64).into(), &write.revision.into());
    store.put(&history.record.as_str().into(), Some(&key))?;
    Ok(())
}
