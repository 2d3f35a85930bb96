//! The end of a new version's trial: its page passes the check, or the worker rolls it back.
//!
//! Each is one transaction, so only one of them can happen.

use crate::{
    Error,
    channel::Channel,
    device::{self, WAL},
    notice::Notice,
    runtime, shell,
};
use gloo_timers::future::TimeoutFuture;
use jobsheet_manifest::{BOOT_FAILED_MESSAGE, TabId, Version, Versions};
use jobsheet_wal::{Kind, Log, Outcome, Refusal, Trouble};
use wasm_bindgen_futures::spawn_local;

const ROLLBACKS: &str = "jobsheet-rollback";
const RETRY_MS: u32 = 1_000;

/// Records that this version starts, after which it is not rolled back. Nothing may be migrated
/// until this has given `true`. It gives `false` if the next page load would get another version,
/// as after a reload that bypassed the worker.
pub(crate) async fn pass() -> Result<bool, Error> {
    let (own, records) = (runtime::version(), device::read().await?);
    let versions: Versions = records.get().unwrap_or_default();
    if !versions.is_on_trial(&own) {
        return Ok(is_served(&versions, &own));
    }
    crash_point!("promotion.before-committed");
    let pass = WAL.update(|log| {
        if log.records.edit(|all: &mut Versions| all.pass(&own)) {
            end_trial(log, &own, Outcome::Committed)?;
        }
        Ok(is_served(&log.records.get().unwrap_or_default(), &own))
    });
    let is_served = pass.await?;
    crash_point!("promotion.after-committed");
    Ok(is_served)
}

/// The same, for a page that has nothing to migrate. If the pass cannot be stored now it is tried
/// again in the background, so that a full disk is not taken for a failure to start.
pub async fn pass_when_possible() {
    if pass().await.is_err() {
        spawn_local(async {
            while pass().await.is_err() {
                TimeoutFuture::new(RETRY_MS).await;
            }
        });
    }
}

/// Takes back the pass of a version whose migration then failed, and so changed nothing.
pub(crate) async fn withdraw_pass() -> Result<(), Error> {
    let own = runtime::version();
    device::edit(&|records| records.edit(|all: &mut Versions| all.retry(&own))).await
}

/// Tells the worker that this page cannot start. It matters only to a version on trial.
pub fn fail() {
    if let Some(worker) = shell::workers().and_then(|workers| workers.controller()) {
        let message = [BOOT_FAILED_MESSAGE, &runtime::version().0].concat();
        // If this is lost, the worker gives up waiting in the end.
        let _ = worker.post_message(&message.into());
    }
}

/// Makes the previous version active, if `version` is still on trial. Gives the tabs that run an
/// older one, and so need not reload.
pub async fn roll_back(version: &Version, is_to_blame: bool) -> Result<Option<Vec<TabId>>, Error> {
    crash_point!("rollback.before-aborted");
    let roll_back = WAL.update(|log| {
        let roll_back = |all: &mut Versions| all.roll_back(version, is_to_blame);
        let unaffected = log.records.edit(roll_back);
        if unaffected.is_some() {
            log.records.put(&Notice::RolledBack);
            let outcome = Outcome::Aborted(Trouble::FailedToStart);
            end_trial(log, version, outcome)?;
        }
        Ok(unaffected)
    });
    let unaffected = roll_back.await?;
    crash_point!("rollback.after-aborted");
    if unaffected.is_some() {
        Channel::new(ROLLBACKS).send(&true);
    }
    Ok(unaffected)
}

pub(crate) fn on_rollback(action: impl Fn() + 'static) {
    let channel = Channel::new(ROLLBACKS);
    channel.listen(move |_: bool| action()).forget();
    std::mem::forget(channel);
}

fn is_served(versions: &Versions, own: &Version) -> bool {
    versions.is_active(own) || versions.active().is_none() || !shell::has_offline_copy()
}

/// The record of versions is the authority, so the trial ends even if its operation is gone.
fn end_trial(log: &mut Log, version: &Version, outcome: Outcome) -> Result<(), Refusal> {
    match log.records.find_unfinished(Kind::Promotion, &version.0) {
        Some(mut operation) if operation.task().is_some() => log.finish(&mut operation, outcome),
        _ => Ok(()),
    }
}
