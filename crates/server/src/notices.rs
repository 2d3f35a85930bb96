//! Telling open apps that they have something to pull.
//!
//! Notices are read back from the stored history, so it does not matter which process committed,
//! or whether the request that did so is still there.

use crate::store::{
    Store,
    history::{self, Notice, Version},
};
use jobsheet_domain::{Audience, DeviceId};
use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tokio::sync::broadcast;

/// How soon another process's commit is noticed. This process's own are noticed at once.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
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
    pub async fn relay(&self, store: &Store, mut seen: Version) {
        loop {
            tokio::select! {
                () = store.committed() => {}
                () = tokio::time::sleep(POLL_INTERVAL) => {}
            }
            let read = async { history::notices_after(&mut *store.reader().await?, seen).await };
            match read.await {
                Ok(commits) => {
                    seen = commits.last().map_or(seen, |(version, _)| *version);
                    self.announce(commits.into_iter().map(|(_, notice)| notice));
                }
                Err(error) => tracing::error!(%error, "cannot read new commits"),
            }
        }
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
