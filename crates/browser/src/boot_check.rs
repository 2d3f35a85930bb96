//! The end of a new version's trial: its page passes the check, or the worker rolls it back.
//!
//! Each is one transaction, so only one of them can happen.

use crate::{
    Error,
    channel::Channel,
    device::{self, WAL},
    notice::Notice,
    page, runtime, shell,
};
use jobsheet_manifest::{BOOT_FAILED_MESSAGE, TabId, Version, Versions};
use jobsheet_wal::{Kind, Log, Outcome, Refusal, Trouble};
use std::cell::Cell;

const ROLLBACKS: &str = "jobsheet-rollback";

thread_local! {
    static HAS_PASSED: Cell<bool> = const { Cell::new(false) };
}

/// Records that this version starts, after which it is never rolled back. Nothing that an
/// earlier version could not read may be stored until this has succeeded.
pub async fn pass() -> Result<(), Error> {
    if HAS_PASSED.get() {
        return Ok(());
    }
    let own = runtime::version();
    let mut versions: Versions = device::read().await?.get().unwrap_or_default();
    if versions.is_on_trial(&own) {
        crash_point!("promotion.before-committed");
        let pass = WAL.update(|log| {
            let mut versions: Versions = log.records.get().unwrap_or_default();
            if versions.pass(&own) {
                end_trial(log, &versions, &own, Outcome::Committed)?;
            }
            Ok(versions)
        });
        versions = pass.await?;
        crash_point!("promotion.after-committed");
    }
    if versions.failed().contains(&own) {
        page::reload();
        std::future::pending::<()>().await;
    }
    HAS_PASSED.set(true);
    Ok(())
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
        let mut versions: Versions = log.records.get().unwrap_or_default();
        let unaffected = versions.roll_back(version, is_to_blame);
        if unaffected.is_some() {
            log.records.put(&Notice::RolledBack);
            let outcome = Outcome::Aborted(Trouble::FailedToStart);
            end_trial(log, &versions, version, outcome)?;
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

/// The record of versions is the authority, so the trial ends even if its operation is gone.
fn end_trial(
    log: &mut Log,
    versions: &Versions,
    version: &Version,
    outcome: Outcome,
) -> Result<(), Refusal> {
    log.records.put(versions);
    match log.records.find_unfinished(Kind::Promotion, &version.0) {
        Some(mut operation) if operation.task().is_some() => log.finish(&mut operation, outcome),
        _ => Ok(()),
    }
}
