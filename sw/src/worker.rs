//! What the worker does at each point in its life.

use crate::{
    error::{Error, Result, tolerate},
    files,
    promotion::Promotion,
    scope::{scope, wait},
    versions::{TabId, Versions},
};
use futures::lock::Mutex;
use jobsheet_manifest::{Entry, Manifest, PAGE_PATH, Version};
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::{Request, Response};

pub struct Worker {
    /// The version that this script was built with.
    manifest: Manifest,
    promotion: Promotion,
    /// Read once for many requests. Only the active worker changes what is served, so no other
    /// can make this stale.
    serving: Mutex<Option<Rc<Versions>>>,
}

impl Worker {
    pub fn new(manifest: Manifest) -> Self {
        Self {
            manifest,
            promotion: Promotion::default(),
            serving: Mutex::new(None),
        }
    }

    /// On failure the browser discards this worker, and tries again at its next update check.
    pub async fn install(&self) -> Result<()> {
        let staged = self.promotion.stage(&self.manifest).await;
        tolerate(self.promotion.clean_up().await);
        staged?;
        // A version that has lost files may be unable to start and offer the update, and the
        // server no longer has them.
        if let Some(active) = self.promotion.versions().await?.active()
            && !files::holds_all(active).await
        {
            self.stop_waiting()?;
        }
        Ok(())
    }

    pub fn stop_waiting(&self) -> Result<()> {
        Ok(scope().skip_waiting().map(drop)?)
    }

    /// The browser activates the worker whatever happens here. [`catch_up`](Self::catch_up)
    /// finishes what is left.
    pub async fn activate(&self) -> Result<()> {
        tolerate(self.promotion.promote(&self.manifest).await);
        // Take the tab that installed the app, so that a first visit goes on working offline.
        wait::<JsValue>(scope().clients().claim()).await?;
        self.promotion.clean_up().await
    }

    /// Redoes a promotion that was cut short, and drops versions whose tabs have since closed.
    pub async fn catch_up(&self) -> Result<()> {
        let versions = self.promotion.versions().await?;
        if !versions.is_active(&self.manifest.version) {
            self.promotion.stage(&self.manifest).await?;
            self.promotion.promote(&self.manifest).await?;
        } else if !versions.has_surplus() {
            return Ok(());
        }
        let cleaned = self.promotion.clean_up().await;
        self.serving.lock().await.take();
        cleaned
    }

    pub async fn page(&self, request: &Request) -> Result<Response> {
        match self.file(PAGE_PATH, None, request).await {
            // The cache has lost the page and the server has another. Show that, but do not keep it.
            Err(Error::Mismatch(_)) => from_network(request).await,
            outcome => outcome,
        }
    }

    pub async fn file(
        &self,
        path: &str,
        tab: Option<&TabId>,
        request: &Request,
    ) -> Result<Response> {
        match self.serving().await.resolve(path, tab) {
            Some((version, entry)) => read_or_heal(version, entry).await,
            None => from_network(request).await,
        }
    }

    async fn serving(&self) -> Rc<Versions> {
        let mut serving = self.serving.lock().await;
        if let Some(versions) = &*serving {
            return versions.clone();
        }
        let mut versions = tolerate(self.promotion.versions().await).unwrap_or_default();
        // The app must open even with IndexedDB cleared or broken. This worker was installed, so
        // its own version was verified.
        if versions.active().is_none() {
            versions.promote(&self.manifest, &[]);
        }
        serving.insert(Rc::new(versions)).clone()
    }
}

async fn read_or_heal(version: &Version, entry: &Entry) -> Result<Response> {
    if let Some(stored) = tolerate(files::read(version, entry).await).flatten() {
        return Ok(stored);
    }
    let file = files::obtain(entry).await?;
    // A full disk is no reason to withhold a good file.
    tolerate(files::write(version, entry, &file).await);
    Ok(file.into_response())
}

async fn from_network(request: &Request) -> Result<Response> {
    wait(scope().fetch_with_request(request)).await
}
