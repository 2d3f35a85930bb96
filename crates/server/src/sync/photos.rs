//! A photo is marked as stored only if its files are. A restore can lose them after the upload.

use crate::{
    commit::Submission,
    images::Images,
    store::{self, Store, audit},
};
use jobsheet_domain::Action;
use jobsheet_protocol::{Stall, StallCause};
use std::slice;

/// The first new `PhotoStored` in `batch` whose files cannot be found, and its position. It gets no
/// receipt, so that the device can upload them again and send it under the same id.
pub async fn first_unproven(
    store: &Store,
    images: &Images,
    batch: &[Submission],
) -> store::Result<Option<(usize, Stall)>> {
    for (at, submission) in batch.iter().enumerate() {
        let Some(cause) = trouble(images, submission).await else {
            continue;
        };
        let id = submission.id();
        let one = slice::from_ref(submission);
        if audit::entries(&mut *store.reader().await?, one)
            .await?
            .is_empty()
        {
            return Ok(Some((at, Stall { id, cause })));
        }
    }
    Ok(None)
}

async fn trouble(images: &Images, submission: &Submission) -> Option<StallCause> {
    let intent = submission.envelope()?.open().ok()?;
    let Action::PhotoStored(files) = &intent.action else {
        return None;
    };
    match images.has_both(intent.unit.job(), files).await {
        Ok(true) => None,
        Ok(false) => Some(StallCause::LacksImages),
        Err(error) => {
            tracing::error!(%error, intent = %intent.id, "cannot look for a photo");
            Some(StallCause::Transient)
        }
    }
}
