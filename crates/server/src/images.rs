//! The bytes of photos, and who may send and see them.

use crate::{
    Error, Storage, bucket,
    store::{self, Connection, feed, jobs, lineage, photos_path, records},
};
use axum::body::Bytes;
use futures::TryStreamExt;
use jobsheet_domain::{Action, Audience, Digest, Intent, JobId, Life, Person};
use jobsheet_protocol::{ApiError, Stall, StallCause, limits::IMAGE_BYTES};
use object_store::{
    ObjectStore, ObjectStoreExt, local::LocalFileSystem, memory::InMemory, path::Path as Key,
};
use std::{path::Path, sync::Arc, time::Duration};
use tokio::time::{Instant, timeout_at};

const JPEG_START: [u8; 3] = [0xff, 0xd8, 0xff];
/// For all of one request's photos. A device that waits 15 s gives up, and gets no receipts.
const LOOK_UP_TIME: Duration = Duration::from_secs(5);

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

    /// The first `PhotoStored` among `intents` whose files are not found in time, and its position.
    pub async fn first_unproven(&self, intents: &[&Intent]) -> Option<(usize, Stall)> {
        let deadline = Instant::now() + LOOK_UP_TIME;
        for (at, intent) in intents.iter().enumerate() {
            let Some(files) = claimed_files(intent) else {
                continue;
            };
            let found = timeout_at(deadline, self.has_both(intent.unit.job(), files)).await;
            let cause = match found.unwrap_or_else(|late| Err(late.into())) {
                Ok(true) => continue,
                Ok(false) => StallCause::LacksImages,
                Err(error) => {
                    tracing::error!(%error, intent = %intent.id, "cannot look for a photo");
                    StallCause::Transient
                }
            };
            let id = intent.id;
            return Some((at, Stall { id, cause }));
        }
        None
    }

    async fn has_both(&self, job: JobId, files: &jobsheet_domain::Images) -> anyhow::Result<bool> {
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

/// The files that `intent` says the server has.
pub fn claimed_files(intent: &Intent) -> Option<&jobsheet_domain::Images> {
    match &intent.action {
        Action::PhotoStored(files) => Some(files),
        _ => None,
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

#[cfg(test)]
mod tests {
    use super::*;
    use jobsheet_domain::IntentId;
    use object_store::throttle::{ThrottleConfig, ThrottledStore};
    use uuid::Uuid;

    #[tokio::test(start_paused = true)]
    async fn slow_storage_has_one_allowance_of_time_for_all_of_a_batch() {
        let config = ThrottleConfig {
            wait_get_per_call: LOOK_UP_TIME * 2 / 5,
            ..ThrottleConfig::default()
        };
        let images = Images(Arc::new(ThrottledStore::new(InMemory::new(), config)));
        let (job, digest) = (JobId(Uuid::max()), Digest::of(&JPEG_START));
        images.put(job, &digest, JPEG_START.into()).await.unwrap();
        let claims = [0, 1, 2, 3].map(|number| Intent {
            id: IntentId(Uuid::from_u128(number)),
            unit: job.into(),
            done_ms: 0,
            action: Action::PhotoStored(jobsheet_domain::Images {
                full: Digest::of(&JPEG_START),
                thumbnail: Digest::of(&JPEG_START),
            }),
        });
        let (id, cause) = (claims[2].id, StallCause::Transient);
        let unproven = images.first_unproven(&claims.each_ref()).await;
        assert_eq!(unproven, Some((2, Stall { id, cause })));
    }
}
