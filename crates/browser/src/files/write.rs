//! The steps of a staged write: temporary file, checksum, promotion, metadata.

use super::{
    Metadata, STAGED, WHOLE, metadata,
    opfs::{Folder, Writer},
    sweep,
};
use crate::{
    Error,
    device::{self, Handle, WAL},
    runtime::wait,
};
use jobsheet_wal::{Fault, Records, Refusal, Step, Task, Trouble};
use js_sys::Uint8Array;
use sha2::{Digest as _, Sha256};
use uuid::Uuid;
use wasm_bindgen::JsValue;
use web_sys::Blob;

/// Bounds the memory that a file of any size needs.
const CHUNK_BYTES: f64 = (1 << 20) as f64;

/// Needs a worker. It carries on from wherever an earlier worker died.
pub(super) async fn write(id: &str, database: &str, blob: &Blob) -> Result<(), Error> {
    let mut handle = match WAL
        .resume_or_begin(Task::FileWrite { file: id.into() })
        .await
    {
        Err(Error::Refused(Refusal::Duplicate)) => {
            let whole = metadata(&device::read().await?, WHOLE, id);
            return whole.map(drop).ok_or(Error::Damaged);
        }
        outcome => outcome?,
    };
    if handle.step() == Step::Begun
        && let Err(error) = write_temporary(&mut handle, database, blob).await
    {
        // Nobody else has the bytes, so nobody else could finish it.
        if let Some(why) = error.trouble() {
            let _ = give_up(handle, why).await;
        }
        return Err(error);
    }
    recover(handle).await
}

/// Runs anywhere, as all that is left after [`Step::Written`] is to read and to rename.
pub(crate) async fn recover(mut handle: Handle) -> Result<(), Error> {
    if handle.step() == Step::Begun {
        return give_up(handle, Trouble::Interrupted).await;
    }
    let outcome = promote(&mut handle).await;
    handle.release(outcome).await?;
    // An earlier worker may have left part of a copy, and may not have let go of it yet.
    let _ = sweep().await;
    Ok(())
}

async fn give_up(mut handle: Handle, why: Trouble) -> Result<(), Error> {
    handle.abort(why).await?;
    sweep().await
}

async fn write_temporary(handle: &mut Handle, database: &str, blob: &Blob) -> Result<(), Error> {
    let id = handle.task().payload().to_owned();
    // A name of its own, so that a worker that was given up for dead cannot write into it.
    let temporary = format!("{id}.{}", Uuid::new_v4());
    let folder = Folder::open().await?;
    let sha256 = match checksum(blob, Some(folder.create(&temporary).await?)).await {
        Ok(sha256) => sha256,
        Err(error) => {
            // Now, as the log may need the space to record the failure.
            folder.remove(&temporary).await?;
            return Err(error);
        }
    };
    let staged = Metadata {
        database: database.into(),
        size_bytes: blob.size() as u64,
        sha256,
        temporary,
    };
    let remember = |records: &mut Records| records.put_at(&[STAGED, &id].concat(), &staged);
    handle.record_with(Step::Written, &remember).await
}

async fn promote(handle: &mut Handle) -> Result<(), Error> {
    let id = handle.task().payload().to_owned();
    let staged = metadata(&device::read().await?, STAGED, &id).ok_or(Error::Damaged)?;
    let folder = Folder::open().await?;
    // Whatever the step: a power cut may have come since it was last read.
    let file = match folder.read(&staged.temporary).await? {
        Some(file) => file,
        None => folder.read(&id).await?.ok_or(Error::Damaged)?,
    };
    if checksum(&file, None).await? != staged.sha256 {
        return Err(Error::Damaged);
    }
    if handle.step() == Step::Written {
        handle.record(Step::Verified).await?;
    }
    folder.rename(&staged.temporary, &id).await?;
    if handle.step() == Step::Verified {
        handle.record(Step::Moved).await?;
    }
    let publish = |records: &mut Records| {
        records.remove(&[STAGED, &id].concat());
        records.put_at(&[WHOLE, &id].concat(), &staged);
    };
    handle.commit_with(&publish).await
}

/// Reads `blob` through, and into `copy` if there is one.
async fn checksum(blob: &Blob, copy: Option<Writer>) -> Result<String, Error> {
    let mut hasher = Sha256::new();
    let mut at = 0.0;
    while at < blob.size() {
        let chunk = blob.slice_with_f64_and_f64(at, at + CHUNK_BYTES)?;
        let bytes = Uint8Array::new(&wait::<JsValue>(chunk.array_buffer()).await?).to_vec();
        hasher.update(&bytes);
        if let Some(copy) = &copy {
            copy.append(&bytes)?;
            crash_point!("file-write.chunk-written");
        }
        at += CHUNK_BYTES;
    }
    copy.map_or(Ok(()), |copy| copy.flush())?;
    Ok(hex::encode(hasher.finalize()))
}
