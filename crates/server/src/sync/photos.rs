//! A photo is marked as stored only if its files are. A restore can lose them after the upload.

use crate::{
    commit::Submission,
    images::Images,
    store::{self, Store, audit},
};
use jobsheet_domain::Action;
use jobsheet_protocol::{Stall, StallCause};

/// The first new `PhotoStored` in `batch` whose files cannot be found, and its position. It gets no
/// receipt, so that the device can upload them again and send it under the same id.
pub async fn first_unproven(
    store: &Store,
    images: &Images,
    batch: &[Submission],
) -> store::Result<Option<(usize, Stall)>> {
    let claims = batch.iter().enumerate().filter_map(|(at, submission)| {
        let intent = submission.envelope()?.open().ok()?;
        match intent.action {
            Action::PhotoStored(files) => Some((at, intent.id, intent.unit.job(), files)),
            _ => None,
        }
    });
    let claims = Vec::from_iter(claims);
    if claims.is_empty() {
        return Ok(None);
    }
    // First, so that a repeat never waits for the photos' storage.
    let ids = Vec::from_iter(claims.iter().map(|(_, id, ..)| *id));
    let decided = audit::entries_by_id(&mut *store.reader().await?, &ids).await?;
    for (at, id, job, files) in claims {
        if decided.contains_key(&id) {
            continue;
        }
        let cause = match images.has_both(job, &files).await {
            Ok(true) => continue,
            Ok(false) => StallCause::LacksImages,
            Err(error) => {
                tracing::error!(%error, intent = %id, "cannot look for a photo");
                StallCause::Transient
            }
        };
        return Ok(Some((at, Stall { id, cause })));
    }
    Ok(None)
}
