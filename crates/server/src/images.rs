//! The bytes of photos, and who may send and see them.

use crate::{
    Error, Storage, bucket,
    store::{self, Connection, feed, jobs, lineage, photos_path, records},
};
use axum::body::Bytes;
use futures::TryStreamExt;
use jobsheet_domain::{Audience, Digest, JobId, Life, Person};
use jobsheet_protocol::{ApiError, limits::IMAGE_BYTES};
use object_store::{
    ObjectStore, ObjectStoreExt, local::LocalFileSystem, memory::InMemory, path::Path as Key,
};
use std::{path::Path, sync::Arc};

const JPEG_START: [u8; 3] = [0xff, 0xd8, 0xff];

#[derive(Clone)]
pub struct Images(Arc<dyn ObjectStore>);

impl Images {
    pub fn open(storage: &Storage) -> anyhow::Result<Self> {
        bucket::open(storage).map(Self)
    }

    /// For reading only, so that the folder need not be writable. It may have no photos at all.
    pub fn in_backup(folder: &Path) -> anyhow::Result<Self> {
        let photos = photos_path(folder);
        Ok(Self(match photos.try_exists()? {
            true => Arc::new(LocalFileSystem::new_with_prefix(photos)?),
            false => Arc::new(InMemory::new()),
        }))
    }

    /// Every file that is named as a photo's are.
    pub async fn list(&self) -> Result<Vec<(JobId, Digest)>, Error> {
        let files = self.0.list(None).try_filter_map(async |file| {
            let parse =
                |(job, digest): (&str, &str)| Some((job.parse().ok()?, digest.parse().ok()?));
            Ok(file.location.as_ref().split_once('/').and_then(parse))
        });
        Ok(files.try_collect().await?)
    }

    pub async fn has_both(
        &self,
        job: JobId,
        files: &jobsheet_domain::Images,
    ) -> Result<bool, Error> {
        let [one, other] = files.both().map(|digest| key(job, digest));
        match futures::try_join!(self.0.head(&one), self.0.head(&other)) {
            Err(object_store::Error::NotFound { .. }) => Ok(false),
            found => Ok(found.map(|_| true)?),
        }
    }

    /// Reads the file, to check it against its digest.
    pub async fn has_whole(&self, job: JobId, digest: &Digest) -> Result<bool, Error> {
        let bytes = match self.get(job, digest).await {
            Err(Error::Refused(ApiError::NotFound)) => return Ok(false),
            found => found?,
        };
        Ok(tokio::task::spawn_blocking(move || Digest::of(&bytes)).await? == *digest)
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
pub async fn may_send(
    db: &mut Connection,
    person: &Person,
    job: JobId,
    now_ms: i64,
) -> store::Result<bool> {
    let unit = [job.into()];
    Ok(match jobs::load(db, &unit).await?.values().next() {
        None => records::load(db, &unit).await?.is_empty(),
        Some(job) if person.role.is_office() || job.life == Life::Missing => true,
        Some(_) => {
            !feed::ever_held(db, person.id, &unit).await?.is_empty()
                || lineage::get(db).await?.is_recovering(now_ms)
        }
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
