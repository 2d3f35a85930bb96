//! The bytes of photos, and who may send and see them.

use crate::{
    Error, Storage,
    store::{self, Connection, feed, jobs, prepare_photos, records},
};
use axum::body::Bytes;
use jobsheet_domain::{Audience, Digest, JobId, Life, Person};
use jobsheet_protocol::{ApiError, limits::IMAGE_BYTES};
use object_store::{ObjectStore, ObjectStoreExt, local::LocalFileSystem, path::Path as Key};
use std::sync::Arc;

const JPEG_START: [u8; 3] = [0xff, 0xd8, 0xff];

#[derive(Clone)]
pub struct Images(Arc<dyn ObjectStore>);

impl Images {
    pub fn open(storage: &Storage) -> anyhow::Result<Self> {
        let files = LocalFileSystem::new_with_prefix(prepare_photos(&storage.data)?)?;
        // Off by default, and a device may drop its copy as soon as it is answered.
        Ok(Self(Arc::new(files.with_fsync(true))))
    }

    /// Returns once the file is durable.
    pub async fn put(&self, job: JobId, digest: &Digest, bytes: Vec<u8>) -> Result<(), Error> {
        let refuse = |detail: &str| {
            let detail = detail.to_owned();
            Err(ApiError::BadRequest { detail }.into())
        };
        if !is_acceptable(&bytes) {
            return refuse("the body is not a JPEG file");
        }
        let hashing = tokio::task::spawn_blocking(|| (Digest::of(&bytes), bytes));
        let (actual, bytes) = hashing.await?;
        if actual != *digest {
            return refuse("the body's SHA-256 is not the one in the path");
        }
        // Even if a file is there: whoever wrote it may have crashed before flushing its folder.
        self.0.put(&key(job, digest), bytes.into()).await?;
        Ok(())
    }

    pub async fn get(&self, job: JobId, digest: &Digest) -> Result<Bytes, Error> {
        match self.0.get(&key(job, digest)).await {
            Err(object_store::Error::NotFound { .. }) => Err(ApiError::NotFound.into()),
            found => Ok(found?.bytes().await?),
        }
    }
}

pub fn is_acceptable(bytes: &[u8]) -> bool {
    bytes.starts_with(&JPEG_START) && bytes.len() <= IMAGE_BYTES
}

/// Under the job, so that knowing a digest gives no way into another job's photos.
fn key(job: JobId, digest: &Digest) -> Key {
    format!("{job}/{digest}").into()
}

/// Whoever could add evidence to the job may. It need not list the image yet, or even exist.
pub async fn may_send(db: &mut Connection, person: &Person, job: JobId) -> store::Result<bool> {
    let unit = [job.into()];
    Ok(match jobs::load(db, &unit).await?.values().next() {
        None => records::load(db, &unit).await?.is_empty(),
        Some(job) if person.role.is_office() || job.life == Life::Missing => true,
        Some(_) => !feed::ever_held(db, person.id, &unit).await?.is_empty(),
    })
}

pub async fn may_see(
    db: &mut Connection,
    person: &Person,
    job: JobId,
    digest: &Digest,
) -> store::Result<bool> {
    let audience = Audience::of(person.id, person.role);
    let mut found = jobs::load(db, &[job.into()]).await?.into_values();
    Ok(found.any(|job| job.is_for(audience) && job.has_image(digest)))
}
