//! A photo is marked as stored only if its files are. A restore can lose them after the upload.

use crate::{
    commit::Submission,
    images::{Images, claimed_files},
    store::{self, Store, audit},
};
use jobsheet_protocol::Stall;

/// The first new `PhotoStored` in `batch` whose files cannot be found, and its position. It gets no
/// receipt, so that the device can upload them again and send it under the same id.
pub async fn first_unproven(
    store: &Store,
    images: &Images,
    batch: &[Submission],
) -> store::Result<Option<(usize, Stall)>> {
    let claims = batch.iter().enumerate().filter_map(|(at, submission)| {
        let intent = submission.intent()?;
        claimed_files(intent).map(|_| (at, intent))
    });
    let mut claims = Vec::from_iter(claims);
    if claims.is_empty() {
        return Ok(None);
    }
    // First, so that a repeat never waits for the photos' storage.
    let ids = Vec::from_iter(claims.iter().map(|(_, intent)| intent.id));
    let decided = audit::entries_by_id(&mut *store.reader().await?, &ids).await?;
    claims.retain(|(_, intent)| !decided.contains_key(&intent.id));
    let (positions, intents): (Vec<_>, Vec<_>) = claims.into_iter().unzip();
    let unproven = images.first_unproven(&intents).await;
    Ok(unproven.map(|(at, stall)| (positions[at], stall)))
}
