//! Downloading every job again, with the outbox untouched.
//!
//! The jobs that the device can still read stay until their replacements arrive, so a rebuild
//! that begins with no signal costs the engineer nothing.

use super::{Tab, Wake};
use crate::{
    Error,
    device::{Handle, WAL},
    recovery::{self, Trigger},
};
use jobsheet_client::ReplicaHealth;
use jobsheet_wal::{Kind, Outcome, RebuildCause, Step, Task, Trouble};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

/// Replaces any rebuild under way, whose download may have begun too early to count. Gives `None`
/// if another tab has just done the same, or a newer build has one open.
pub(crate) async fn begin(database: &str, cause: RebuildCause) -> Result<Option<Handle>, Error> {
    let replace = async {
        cancel(database).await?;
        WAL.begin(task(database, cause), &|_| Ok(())).await
    };
    match replace.await {
        Err(Error::Refused(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

pub(crate) async fn cancel(database: &str) -> Result<(), Error> {
    let cancel = WAL.update(|log| {
        let found = log.records.find_unfinished(Kind::Rebuild, database);
        let found = found.filter(|it| !it.is_newer());
        found.map_or(Ok(()), |mut it| {
            log.finish(&mut it, Outcome::Aborted(Trouble::Superseded))
        })
    });
    cancel.await
}

pub(crate) fn can_advance(tab: &Tab, database: &str, step: Step) -> bool {
    database == tab.database && (step == Step::Begun || is_whole(tab))
}

pub(crate) async fn advance(mut handle: Handle, tab: &Tab) -> Result<(), Error> {
    let steps = async {
        if handle.step() == Step::Begun {
            // After a reset the download is already under way.
            if *handle.task() != task(&tab.database, RebuildCause::Reset) {
                tab.request_refill().await?;
            }
            handle.record(Step::Requested).await?;
        }
        tab.client.refresh().await?;
        if is_whole(tab) {
            handle.commit().await?;
        }
        Ok(())
    };
    let outcome = steps.await;
    handle.release(outcome).await
}

impl Tab {
    /// Downloads every job again, now or when there is signal.
    pub async fn rebuild(&self) -> Result<(), Error> {
        match begin(&self.database, RebuildCause::Asked).await? {
            Some(handle) => advance(handle, self).await,
            None => self.request_refill().await,
        }
    }

    async fn request_refill(&self) -> Result<(), Error> {
        self.client.refill().await?;
        self.wake(Wake::Work);
        Ok(())
    }

    /// Begins or ends a rebuild when the replica's health changes.
    pub(super) fn mind_replica(self: &Rc<Self>) {
        let health = self.client.state().replica_health();
        if self.replica_health.replace(health) == health {
            return;
        }
        let tab = Rc::clone(self);
        spawn_local(async move {
            let cause = match health {
                ReplicaHealth::Damaged => RebuildCause::Unreadable,
                ReplicaHealth::Reset => RebuildCause::Reset,
                ReplicaHealth::Filling => return,
                ReplicaHealth::Whole => return recovery::run(Trigger::Progress, Some(&tab)).await,
            };
            // Refused as a duplicate if one is under way. If it cannot be logged at all, the
            // client still asks for the jobs that it lacks.
            let begun = WAL.begin(task(&tab.database, cause), &|_| Ok(()));
            if let Ok(handle) = begun.await {
                let _ = advance(handle, &tab).await;
            }
        });
    }
}

fn task(database: &str, cause: RebuildCause) -> Task {
    let database = database.into();
    Task::Rebuild { database, cause }
}

fn is_whole(tab: &Tab) -> bool {
    tab.client.state().replica_health() == ReplicaHealth::Whole
}
