//! Telling open apps that they have something to pull.
//!
//! Notices are read back from the stored history, so it does not matter which process committed,
//! or whether the request that did so is still there.

use crate::store::{
    self, Store, Wake,
    history::{self, Notice, Version},
};
use jobsheet_domain::{Audience, DeviceId};
use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tokio::sync::broadcast;

const RETRY_DELAY: Duration = Duration::from_secs(1);
/// A listener that falls further behind is told only that something changed.
const BACKLOG_NOTICES: usize = 8;

/// The device that caused a change, if just one did.
pub type Cause = Option<DeviceId>;

#[derive(Default)]
pub struct Notices(Mutex<HashMap<Audience, broadcast::Sender<Cause>>>);

impl Notices {
    pub fn listen(&self, audience: Audience) -> broadcast::Receiver<Cause> {
        let mut channels = self.channels();
        let channel = channels.entry(audience);
        channel
            .or_insert_with(|| broadcast::Sender::new(BACKLOG_NOTICES))
            .subscribe()
    }

    /// Announces every commit after `seen`, for as long as it is polled.
    pub async fn relay(&self, store: &Store, seen: Version) {
        let (mut watch, mut seen) = (store.watch(), Some(seen));
        loop {
            if watch.next().await == Wake::Reconnected {
                seen = None;
            }
            while let Err(error) = self.catch_up(store, &mut seen).await {
                tracing::error!(%error, "cannot read new commits");
                tokio::time::sleep(RETRY_DELAY).await;
            }
        }
    }

    /// With no place in the history, it takes the head for one and tells everyone to pull.
    async fn catch_up(&self, store: &Store, seen: &mut Option<Version>) -> store::Result<()> {
        let db = &mut *store.reader().await?;
        let commits = match *seen {
            Some(seen) => history::notices_after(db, seen).await?,
            None => vec![(history::head(db).await?.mark.version, Notice::EVERYONE)],
        };
        *seen = commits.last().map(|(version, _)| *version).or(*seen);
        self.announce(commits.into_iter().map(|(_, notice)| notice));
        Ok(())
    }

    /// Sends each audience one event for all of `notices`.
    fn announce(&self, notices: impl Iterator<Item = Notice>) {
        let mut channels = self.channels();
        let mut causes = HashMap::new();
        for Notice { device, audiences } in notices {
            for audience in audiences.unwrap_or_else(|| channels.keys().copied().collect()) {
                let cause = causes.entry(audience).or_insert(device);
                if *cause != device {
                    *cause = None;
                }
            }
        }
        for (audience, cause) in causes {
            let channel = channels.get(&audience);
            if channel.is_some_and(|channel| channel.send(cause).is_err()) {
                channels.remove(&audience);
            }
        }
    }

    fn channels(&self) -> MutexGuard<'_, HashMap<Audience, broadcast::Sender<Cause>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
