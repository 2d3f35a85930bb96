//! The steps that take a version from the server to the screen: stage, switch, clean up.
//!
//! The browser may kill the worker at any `await`. Each step leaves the active version whole, and
//! can be run again from its start. The new version's first page commits the operation.

use crate::{error::Result, files, scope::open_tabs};
use futures::future::join_all;
use jobsheet_browser::{
    crash_point,
    device::{self, Handle, WAL},
};
use jobsheet_manifest::{Entry, Manifest, Version, Versions};
use jobsheet_wal::{Records, Step, Task};

pub async fn versions() -> Result<Versions> {
    Ok(device::read().await?.get().unwrap_or_default())
}

pub fn task(manifest: &Manifest) -> Task {
    let version = manifest.version.0.clone();
    Task::Promotion { version }
}

/// Takes the promotion as far as `goal`: staged to be offered, or switched to.
pub async fn advance(mut handle: Handle, manifest: &Manifest, goal: Step) -> Result<()> {
    let steps = async {
        // Whatever the step: days may have passed since the files were verified.
        fill_cache(manifest).await?;
        if handle.step() == Step::Begun {
            handle.record(Step::Staged).await?;
        }
        match goal {
            Step::Switched => switch(&mut handle, manifest).await,
            _ => Ok(()),
        }
    };
    let outcome = steps.await;
    handle.release(outcome).await
}

/// Leaves every file of the version that this device needs in its cache, verified.
pub async fn fill_cache(manifest: &Manifest) -> Result<()> {
    let is_office = match versions().await?.active() {
        Some(active) => files::holds_office(active).await,
        None => false,
    };
    // One failure does not cancel the rest, so the next attempt has less to download.
    let entries = (manifest.required()).chain(manifest.for_office().filter(|_| is_office));
    let files = entries.map(|entry| stage_file(&manifest.version, entry));
    join_all(files).await.into_iter().collect()
}

/// Whether `version` was rolled back. It gets another chance only if there is no longer a whole
/// version to run in its place.
pub async fn is_barred(versions: &Versions, version: &Version) -> bool {
    match versions.active() {
        Some(active) if versions.failed().contains(version) => fill_cache(active).await.is_ok(),
        _ => false,
    }
}

/// Deletes the caches that no tab and no unfinished operation needs.
pub async fn clean_up() -> Result<()> {
    // List before reading the records, so that a cache begun meanwhile is not on the list.
    let cached = files::cached_versions().await?;
    let tabs = open_tabs().await?;
    // Every page load comes here, and must not find the database busy with a needless write.
    if versions().await?.has_surplus() {
        device::edit(&|records| records.edit(|all: &mut Versions| all.release(&tabs))).await?;
    }
    let records = device::read().await?;
    let versions: Versions = records.get().unwrap_or_default();
    // If the record has been lost, it cannot say which cache the app is running from.
    if versions.active().is_none() {
        return Ok(());
    }
    for version in cached {
        if !versions.kept().any(|kept| *kept == version) && !records.refers_to(&version.0) {
            crash_point!("promotion.before-clean-up");
            files::delete_cache(&version).await?;
        }
    }
    Ok(())
}

/// Gives whether the version on trial has a chance left to start.
pub async fn note_start(now_ms: i64) -> Result<bool> {
    let start = |all: &mut Versions| all.start(now_ms);
    WAL.update(|log| Ok(log.records.edit(start))).await
}

/// Makes the version active, in one write with its step.
async fn switch(handle: &mut Handle, manifest: &Manifest) -> Result<()> {
    if handle.step() == Step::Staged {
        let tabs = open_tabs().await?;
        let promote =
            |records: &mut Records| records.edit(|all: &mut Versions| all.promote(manifest, &tabs));
        handle.record_with(Step::Switched, &promote).await?;
    }
    // A first version has no trial.
    match versions().await?.is_on_trial(&manifest.version) {
        true => Ok(()),
        false => handle.commit().await,
    }
}

async fn stage_file(version: &Version, entry: &Entry) -> Result<()> {
    if !files::holds(version, entry).await {
        files::write(version, entry, &files::obtain(entry).await?).await?;
        crash_point!("promotion.file-stored");
    }
    Ok(())
}
