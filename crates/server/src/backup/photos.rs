//! Copying photos, and finding those that a database lists and the copy lacks.

use crate::{
    Error,
    cli::counted,
    images::Images,
    store::{
        Store,
        browse::{self, Unit},
    },
};
use anyhow::{Context, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use jobsheet_domain::{Digest, Job, JobId, Life};
use std::collections::HashSet;

/// Enough to hide the wait for each flush or request, in at most 64 MiB.
const FILES_AT_ONCE: usize = 8;
const PAGE_UNITS: u16 = 500;
/// The rest are only counted.
const NAMED_PHOTOS: usize = 20;

/// How a copy stands against its database.
#[derive(Default)]
pub struct Photos {
    pub jobs: u64,
    pub whole: u64,
    /// A line for each photo with a file that is missing or does not match its digest.
    lacking: Vec<String>,
}

pub async fn copy(from: &Images, to: &Images, store: &Store) -> anyhow::Result<Photos> {
    let files = from.list().await.context("cannot list the photos")?;
    let copies = stream::iter(files).map(async |(job, digest)| {
        let is_whole = copy_file(from, to, job, &digest).await;
        let is_whole = is_whole.with_context(|| format!("cannot copy the photo {job}/{digest}"))?;
        anyhow::Ok(is_whole.then_some((job, digest)))
    });
    let copied: Vec<_> = copies.buffer_unordered(FILES_AT_ONCE).try_collect().await?;
    let copied = HashSet::from_iter(copied.into_iter().flatten());

    let (mut photos, mut after) = (Photos::default(), Some(0));
    while let Some(version) = after {
        let page = browse::changes(&mut *store.reader().await?, version, PAGE_UNITS).await?;
        for unit in page.items {
            if let Unit::Job(job) = unit {
                photos.check(&job, &copied, to).await?;
            }
        }
        after = page.stopped_at;
    }
    Ok(photos)
}

/// Says whether `to` now has it. A damaged file is left behind, and replaces no good one.
async fn copy_file(from: &Images, to: &Images, job: JobId, digest: &Digest) -> Result<bool, Error> {
    if to.has_whole(job, digest).await? {
        return Ok(true);
    }
    let bytes = from.get(job, digest).await?;
    match to.put(job, digest, bytes.into()).await {
        Err(Error::Refused(_)) => Ok(false),
        stored => stored.map(|()| true),
    }
}

impl Photos {
    async fn check(
        &mut self,
        job: &Job,
        copied: &HashSet<(JobId, Digest)>,
        to: &Images,
    ) -> Result<(), Error> {
        self.jobs += u64::from(!matches!(job.life, Life::Deleted | Life::Missing));
        let photos = (1..).zip(job.photos());
        for (number, (_, photo)) in photos.filter(|(_, (it, _))| !it.is_on_its_way()) {
            let mut is_whole = true;
            for digest in photo.images.both() {
                is_whole &= copied.contains(&(job.id, digest.clone()))
                    || to.has_whole(job.id, digest).await?;
            }
            self.whole += u64::from(is_whole);
            if !is_whole {
                let (title, id) = (&job.details.title, job.id);
                self.lacking
                    .push(format!("\n  Photo {number} of {title:?} ({id})"));
            }
        }
        Ok(())
    }

    /// Gives the lines to add to a report, or fails if photos are lacking and may not be.
    pub fn accept(&self, may_lack: bool) -> anyhow::Result<String> {
        if self.lacking.is_empty() {
            return Ok(String::new());
        }
        let count = counted(self.lacking.len() as u64, "photo");
        let mut names = self.lacking[..self.lacking.len().min(NAMED_PHOTOS)].concat();
        if self.lacking.len() > NAMED_PHOTOS {
            names += &format!("\n  and {} more", self.lacking.len() - NAMED_PHOTOS);
        }
        ensure!(
            may_lack,
            "{count} missing or damaged:{names}\n\
             Check where the photos are, or add --allow-missing-photos"
        );
        Ok(format!("\n{count} missing or damaged:{names}"))
    }
}
