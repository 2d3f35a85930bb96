//! Files in the origin's private file system, each whole or absent.
//!
//! A page hands a blob to a dedicated worker, which writes it under the log's care. A file exists
//! for its readers only once its metadata does, and that is written with the commit.

mod opfs;
mod worker;
mod write;

pub use worker::serve;
pub(crate) use write::recover;

use crate::{Error, device, runtime::wait};
use jobsheet_client::StorageError;
use jobsheet_wal::Records;
use js_sys::{Array, Uint8Array};
use opfs::Folder;
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wasm_bindgen::JsValue;
use web_sys::{Blob, File};

pub const MAX_FILE_BYTES: u64 = 256 << 20;
const PROBE_BYTES: usize = 3 << 20;

/// Before a file's id, in the keys of whole files' metadata.
const WHOLE: &str = "file/";
/// The same, for files that are on their way.
const STAGED: &str = "staged-file/";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    /// The database of the user whose file it is.
    pub database: String,
    pub size_bytes: u64,
    /// In hexadecimal.
    pub sha256: String,
    /// Its name until it was promoted.
    temporary: String,
}

/// WebKitGTK has no such file system, and some browsers withhold it from a private window.
pub async fn can_store() -> bool {
    opfs::root().await.is_ok()
}

/// Stores `blob` for the user of `database`, off the main thread. Gives the file's id.
pub async fn store(database: &str, blob: &Blob) -> Result<String, Error> {
    if blob.size() as u64 > MAX_FILE_BYTES {
        let limit = format!("a file may be at most {} MB", MAX_FILE_BYTES >> 20);
        return Err(StorageError::Failed(limit).into());
    }
    let id = Uuid::new_v4().to_string();
    worker::run(&id, database, blob).await.map(|()| id)
}

/// `None` if there is no such file.
pub async fn open(id: &str) -> Result<Option<(File, Metadata)>, Error> {
    let Some(metadata) = metadata(&device::read().await?, WHOLE, id) else {
        return Ok(None);
    };
    match Folder::open().await?.read(id).await? {
        Some(file) if file.size() as u64 == metadata.size_bytes => Ok(Some((file, metadata))),
        _ => Err(Error::Damaged),
    }
}

/// The whole of a file. `None` if there is no such file.
pub async fn read(id: &str) -> Result<Option<Vec<u8>>, Error> {
    let Some((file, _)) = open(id).await? else {
        return Ok(None);
    };
    Ok(Some(bytes(&file).await?))
}

pub async fn bytes(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    let buffer: JsValue = wait(blob.array_buffer()).await?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

pub fn blob(bytes: &[u8]) -> Result<Blob, JsValue> {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))
}

/// The metadata goes first, so that it never outlives its file.
pub async fn remove(id: &str) -> Result<(), Error> {
    device::edit(&|records| records.remove(&[WHOLE, id].concat())).await?;
    sweep().await
}

/// Stores a made-up file, reads it back and removes it.
pub async fn probe(database: &str) -> Result<(), Error> {
    let id = store(database, &blob(&vec![0; PROBE_BYTES])?).await?;
    let stored = open(&id).await;
    remove(&id).await?;
    stored?.map(drop).ok_or(Error::Damaged)
}

pub(crate) async fn remove_all(database: &str) -> Result<(), Error> {
    let is_theirs = |_: &Records, _: &str, file: Metadata| file.database == database;
    device::edit(&|records| forget(records, WHOLE, &is_theirs)).await
}

/// Deletes each file that neither metadata nor an unfinished operation refers to.
pub(crate) async fn sweep() -> Result<(), Error> {
    let folder = Folder::open().await?;
    // List before reading the records, so that a file begun meanwhile is not on the list.
    let names = folder.names().await?;
    let is_orphan = |records: &Records, id: &str, _| !records.refers_to(id);
    device::edit(&|records| forget(records, STAGED, &is_orphan)).await?;
    let records = device::read().await?;
    for name in names {
        let id = name.split('.').next().unwrap_or_default();
        // Even metadata that this build cannot decode keeps its file.
        if !records.refers_to(id) && !records.under(WHOLE).any(|(whole, _)| whole == name) {
            folder.remove(&name).await?;
        }
    }
    Ok(())
}

fn metadata(records: &Records, prefix: &str, id: &str) -> Option<Metadata> {
    records.get_at(&[prefix, id].concat())
}

fn forget(records: &mut Records, prefix: &str, picks: &dyn Fn(&Records, &str, Metadata) -> bool) {
    for id in Vec::from_iter(records.under(prefix).map(|(id, _)| id.to_owned())) {
        if metadata(records, prefix, &id).is_some_and(|file| picks(records, &id, file)) {
            records.remove(&[prefix, &id].concat());
        }
    }
}
