//! Images on their way to and from the server, and the copies that the device keeps.

use super::Tab;
use crate::{
    health, http,
    photos::{ImageUrl, jpeg_blob},
};
use async_lock::Semaphore;
use gloo_net::http::Method;
use jobsheet_client::{
    Answer, ReplicaHealth, evict,
    ports::{ImageKey, ImageTransport},
};
use jobsheet_domain::{Digest, JobId};
use jobsheet_protocol::paths;
use js_sys::Uint8Array;

/// Of the quota. The gap keeps copies from being fetched and evicted by turns.
const KEEP_BELOW_PERCENT: u64 = 70;
const EVICT_ABOVE_PERCENT: u64 = 80;

/// More would wait in the browser's queue with their time-outs running, and hold up a sync.
static DOWNLOADS: Semaphore = Semaphore::new(3);

impl Tab {
    /// The device's copy, or else the server's.
    pub async fn image(&self, job: JobId, digest: &Digest) -> Option<ImageUrl> {
        let digest = digest.clone();
        let key = ImageKey { job, digest };
        let bytes = match self.client.store().read_image(&key).await {
            Ok(Some(bytes)) => bytes,
            _ => self.fetch_image(&key).await?,
        };
        ImageUrl::of(&jpeg_blob(&bytes).ok()?).ok()
    }

    /// Keeps a copy if there is room.
    pub(super) async fn fetch_image(&self, key: &ImageKey) -> Option<Uint8Array> {
        let turn = DOWNLOADS.acquire().await;
        let bytes = http::download(&paths::image(key.job, &key.digest))
            .await
            .ok();
        drop(turn);
        let bytes = bytes.filter(|bytes| Digest::of(bytes) == key.digest)?;
        let bytes = Uint8Array::from(bytes.as_slice());
        if has_room_for_copies().await {
            // It can be shown all the same.
            let _ = self.client.store().keep_image(key, &bytes).await;
        }
        Some(bytes)
    }

    /// Drops the copies for jobs that have left the device, and all of them if space is short.
    /// Every job must have been loaded.
    pub(super) async fn tidy_images(&self) {
        let is_short = used_percent().await > EVICT_ABOVE_PERCENT;
        let has_left = |job| {
            let state = self.client.state();
            state.replica_health() == ReplicaHealth::Whole && state.job(job).is_none()
        };
        // It can be left for next time.
        let _ = evict(self.client.store(), &|key| is_short || has_left(key.job)).await;
    }
}

pub(super) async fn has_room_for_copies() -> bool {
    used_percent().await < KEEP_BELOW_PERCENT
}

/// Zero if the browser will not say.
async fn used_percent() -> u64 {
    let estimate = health::storage_bytes().await;
    estimate.map_or(0, |(used, quota)| used * 100 / quota.max(1))
}

impl ImageTransport for Tab {
    async fn put(&self, key: &ImageKey, bytes: Vec<u8>) -> Option<Answer> {
        let user = self.sign_in.profile.identity();
        http::upload(&paths::image(key.job, &key.digest), &user, bytes).await
    }

    async fn probe(&self) -> Option<Answer> {
        http::call(Method::GET, paths::WELCOME, None).await
    }
}
