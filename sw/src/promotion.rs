//! The steps that take a version from the server to the screen: stage, promote, clean up.
//!
//! The browser may kill the worker at any `await`. Each step leaves the active version whole, and
//! can be run again from its start.

use crate::{
    error::{Error, Result},
    files,
    scope::open_tabs,
    versions::Versions,
};
use futures::future::join_all;
use jobsheet_browser::device::{DeviceRecord, DeviceStore};
use jobsheet_manifest::{Entry, Manifest, Version};

impl DeviceRecord for Versions {
    const KEY: &'static str = "app_versions";
}

#[derive(Default)]
pub struct Promotion(DeviceStore);

impl Promotion {
    pub async fn versions(&self) -> Result<Versions> {
        Ok(self.0.get().await?.unwrap_or_default())
    }

    /// Fills the version's cache with verified files.
    pub async fn stage(&self, manifest: &Manifest) -> Result<()> {
        let version = &manifest.version;
        // Record first: another worker's clean-up deletes any cache that the record omits.
        self.record(|v| v.begin_staging(version)).await?;
        // One failure does not cancel the rest, so the next attempt has less to download.
        let files = manifest.entries.iter().map(|e| stage_file(version, e));
        join_all(files).await.into_iter().collect::<Result<()>>()?;
        self.record(|v| v.finish_staging(version)).await
    }

    /// Makes the version active, in one write. Needs no network.
    pub async fn promote(&self, manifest: &Manifest) -> Result<()> {
        // Verify again: days may have passed since it was staged.
        if !files::holds_all(manifest).await {
            return Err(Error::Incomplete);
        }
        let tabs = open_tabs().await?;
        self.record(|v| v.promote(manifest, &tabs)).await
    }

    /// Deletes the files that no version in use needs.
    pub async fn clean_up(&self) -> Result<()> {
        // List before reading the record, so that a cache begun meanwhile is not on the list.
        let caches = files::cache_names().await?;
        let tabs = open_tabs().await?;
        self.record(|v| v.release(&tabs)).await?;
        let versions = self.versions().await?;
        // If the record has been lost, it cannot say which cache the app is running from.
        if versions.active().is_none() {
            return Ok(());
        }
        let kept: Vec<String> = versions.kept().map(files::cache_name).collect();
        for name in caches.iter().filter(|name| !kept.contains(name)) {
            files::delete_cache(name).await?;
        }
        Ok(())
    }

    async fn record(&self, change: impl FnOnce(&mut Versions)) -> Result<()> {
        let write = self.0.update(|stored: Option<Versions>| {
            let mut versions = stored.unwrap_or_default();
            change(&mut versions);
            Some(versions)
        });
        Ok(write.await?)
    }
}

async fn stage_file(version: &Version, entry: &Entry) -> Result<()> {
    if files::holds(version, entry).await {
        return Ok(());
    }
    files::write(version, entry, &files::obtain(entry).await?).await
}
