//! Photos' files, keyed by `JOB/DIGEST`.

use super::{HEAD, IMAGES, META, PASS, UserStore, get};
use crate::database::{Access, Failure};
use futures::future::join;
use idb::Transaction;
use jobsheet_client::{StorageError, ports::ImageKey};
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};

const STORES: &[&str] = &[META, IMAGES];

impl UserStore {
    /// The bytes stay outside the module's memory, which never shrinks.
    pub(crate) async fn read_image(
        &self,
        key: &ImageKey,
    ) -> Result<Option<Uint8Array>, StorageError> {
        let read = async |transaction: &Transaction| {
            let meta = transaction.object_store(META)?;
            let bytes = transaction.object_store(IMAGES)?.get(encode(key))?;
            let (pass, bytes) = join(get(&meta, PASS), bytes.into_future()).await;
            self.check(pass?)?;
            Ok(bytes?.and_then(|bytes| bytes.dyn_into().ok()))
        };
        self.database.transact(STORES, Access::Read, read).await
    }

    pub(super) async fn read_image_keys(&self) -> Result<Vec<ImageKey>, StorageError> {
        let read = async |transaction: &Transaction| {
            let images = transaction.object_store(IMAGES)?;
            let keys = images.get_all_keys(None, None)?.await?;
            Ok(keys.iter().filter_map(decode).collect())
        };
        self.database.transact(&[IMAGES], Access::Read, read).await
    }

    /// Stores a copy of an image that the server has.
    pub(crate) async fn keep_image(
        &self,
        key: &ImageKey,
        bytes: &Uint8Array,
    ) -> Result<(), StorageError> {
        let write = async |transaction: &Transaction| {
            self.check(get(&transaction.object_store(META)?, PASS).await?)?;
            put(transaction, key, bytes)
        };
        let access = Access::WriteRelaxed;
        self.database.transact(STORES, access, write).await
    }

    pub(super) async fn delete_images(
        &self,
        base: Option<&str>,
        keys: &[ImageKey],
    ) -> Result<bool, StorageError> {
        let delete = async |transaction: &Transaction| {
            let meta = transaction.object_store(META)?;
            let (pass, head) = join(get(&meta, PASS), get(&meta, HEAD)).await;
            self.check(pass?)?;
            if head?.as_deref() != base {
                return Ok(false);
            }
            let images = transaction.object_store(IMAGES)?;
            for key in keys {
                images.delete(encode(key))?;
            }
            Ok(true)
        };
        self.database.transact(STORES, Access::Write, delete).await
    }
}

pub(super) fn put(
    transaction: &Transaction,
    key: &ImageKey,
    bytes: &Uint8Array,
) -> Result<(), Failure> {
    let images = transaction.object_store(IMAGES)?;
    images.put(bytes, Some(&encode(key)))?;
    Ok(())
}

fn encode(ImageKey { job, digest }: &ImageKey) -> JsValue {
    format!("{job}/{digest}").into()
}

fn decode(key: &JsValue) -> Option<ImageKey> {
    let key = key.as_string()?;
    let (job, digest) = key.split_once('/')?;
    Some(ImageKey {
        job: job.parse().ok()?,
        digest: digest.parse().ok()?,
    })
}
