//! How the outbox, the packs and the history are laid out in their object stores.

use super::{PACKS, REVISION};
use crate::database::Failure;
use idb::{KeyRange, ObjectStore, Query, Transaction};
use jobsheet_client::ports::{HistoryWrite, Packs, Records, Write};
use jobsheet_protocol::Counter;
use js_sys::{Array, Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

const BYTES: &str = "bytes";

pub(super) fn by_counter(pairs: Vec<(JsValue, String)>) -> Vec<(Counter, String)> {
    let numbered = |(key, text): (JsValue, String)| Some((key.as_f64()? as Counter, text));
    pairs.into_iter().filter_map(numbered).collect()
}

/// IndexedDB refuses a range that ends before it begins.
fn between(first: f64, last: f64) -> Result<Query, Failure> {
    Ok(KeyRange::bound(&first.into(), &last.into(), None, None)?.into())
}

pub(super) async fn read_packs(
    transaction: &Transaction,
    packs: Packs,
) -> Result<Vec<Vec<u8>>, Failure> {
    let store = transaction.object_store(PACKS)?;
    let request = match packs {
        Packs::All => store.get_all(None, None),
        Packs::Within(keys) if keys.is_empty() => return Ok(Vec::new()),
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

pub(super) fn write_records(store: &ObjectStore, records: &Records) -> Result<(), Failure> {
    for keys in records.delete.iter().filter(|keys| !keys.is_empty()) {
        store.delete(between((*keys.start()).into(), (*keys.end()).into())?)?;
    }
    for (key, record) in &records.put {
        store.put(&record.into(), Some(&(*key).into()))?;
    }
    Ok(())
}

pub(super) fn write_packs(store: &ObjectStore, write: &Write) -> Result<(), Failure> {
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
pub(super) fn write_history(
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
