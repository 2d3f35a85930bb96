//! What the worker does at each point in its life.

use crate::{
    error::{Result, tolerate},
    files, promotion,
    scope::{scope, tabs, visible_tabs},
};
use futures::lock::Mutex;
use gloo_timers::future::TimeoutFuture;
use jobsheet_browser::{
    Error, boot_check,
    device::{self, WAL},
    runtime::wait,
    time,
};
use jobsheet_manifest::{BOOT_MS, Manifest, PAGE_PATH, TabId, Version, Versions};
use jobsheet_wal::Step;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::{Request, Response};

const BOOT_POLL_MS: u32 = 250;

pub struct Worker {
    /// The version that this script was built with.
    pub manifest: Manifest,
    /// Read once for many requests. Only the active worker changes what is served, so no other
    /// can make this stale.
    serving: Mutex<Option<Rc<Versions>>>,
    /// Held while this worker promotes, so that tabs opened together do not depose each other.
    promoting: Mutex<()>,
}

impl Worker {
    pub fn new(manifest: Manifest) -> Self {
        Self {
            manifest,
            serving: Mutex::new(None),
            promoting: Mutex::new(()),
        }
    }

    /// On failure the browser discards this worker, and tries again at its next update check.
    pub async fn install(&self) -> Result<()> {
        let (own, versions) = (&self.manifest, promotion::versions().await?);
        if promotion::is_barred(&versions, &own.version).await {
            // With no other worker, this one is needed to serve the active version.
            let is_only_worker = scope().registration().active().is_none();
            return is_only_worker.then_some(()).ok_or(Error::RolledBack);
        }
        // Only the worker's own code is new.
        if versions.is_active(&own.version) {
            return promotion::fill_cache(own).await;
        }
        let handle = WAL.resume_or_begin(promotion::task(own)).await?;
        let staged = promotion::advance(handle, own, Step::Staged).await;
        tolerate(promotion::clean_up().await);
        staged?;
        // A version that has lost files may be unable to start and offer the update, and the
        // server no longer has them.
        if let Some(active) = versions.active()
            && !files::holds_all(active).await
        {
            self.stop_waiting()?;
        }
        Ok(())
    }

    pub fn stop_waiting(&self) -> Result<()> {
        Ok(scope().skip_waiting().map(drop)?)
    }

    /// The browser activates the worker whatever happens here, and holds every request until it
    /// is over. So it must not wait for the network: [`Self::catch_up`] finishes what is left.
    pub async fn activate(&self) -> Result<()> {
        if files::holds_all(&self.manifest).await {
            tolerate(self.recover().await);
        }
        // Take the tab that installed the app, so that a first visit goes on working offline.
        wait::<JsValue>(scope().clients().claim()).await?;
        promotion::clean_up().await
    }

    /// Redoes a promotion that was cut short, and drops versions whose tabs have since closed.
    pub async fn catch_up(&self) -> Result<()> {
        tolerate(self.recover().await);
        promotion::clean_up().await
    }

    /// Once this worker is the active one, its own version should be too.
    async fn recover(&self) -> Result<()> {
        let _promoting = self.promoting.lock().await;
        let (own, records) = (&self.manifest, device::read().await?);
        let (task, versions) = (promotion::task(own), records.get::<Versions>());
        let versions = versions.unwrap_or_default();
        let is_on_trial = versions.is_on_trial(&own.version);
        let is_due = !versions.is_active(&own.version)
            && !promotion::is_barred(&versions, &own.version).await;
        let can_advance = |found: &_, _| *found == task && !is_on_trial;
        let handle = match WAL.recover(&records, &can_advance).await?.pop() {
            Some(handle) => handle,
            None if is_due => WAL.resume_or_begin(task).await?,
            None => return Ok(()),
        };
        let outcome = promotion::advance(handle, own, Step::Switched).await;
        self.serving.lock().await.take();
        outcome
    }

    /// Rolls back a version on trial that does not pass its boot check while `tab` shows it.
    pub async fn watch_boot(&self, tab: Option<TabId>) -> Result<()> {
        let serving = self.serving().await;
        let (Some(manifest), Some(tab)) = (serving.on_trial(), tab) else {
            return Ok(());
        };
        for _ in 0..BOOT_MS / BOOT_POLL_MS {
            TimeoutFuture::new(BOOT_POLL_MS).await;
            if !promotion::versions().await?.is_on_trial(&manifest.version) {
                self.serving.lock().await.take();
                return Ok(());
            }
        }
        // A tab that was closed or put away has had no fair chance.
        match visible_tabs().await?.contains(&tab) {
            true => self.roll_back(&manifest.version).await,
            false => Ok(()),
        }
    }

    /// Does nothing unless `version` is on trial.
    pub async fn roll_back(&self, version: &Version) -> Result<()> {
        let versions = promotion::versions().await?;
        let Some(manifest) = versions.on_trial().filter(|it| it.version == *version) else {
            return Ok(());
        };
        // A file that the browser has lost is not the version's fault.
        let is_to_blame = files::holds_all(manifest).await;
        let Some(unaffected) = boot_check::roll_back(version, is_to_blame).await? else {
            return Ok(());
        };
        self.serving.lock().await.take();
        for tab in tabs().await? {
            if !unaffected.contains(&TabId(tab.id())) {
                // Not waited for, as this may be holding up that very page.
                tolerate(tab.navigate(&tab.url()));
            }
        }
        Ok(())
    }

    pub async fn keep_office(&self) -> Result<()> {
        let serving = self.serving().await;
        let active = serving.active().unwrap_or(&self.manifest);
        for entry in active.for_office() {
            files::read_or_heal(&active.version, entry).await?;
        }
        Ok(())
    }

    pub async fn page(&self, request: &Request) -> Result<Response> {
        if let Some(manifest) = self.serving().await.on_trial()
            && tolerate(promotion::note_start(time::now_ms()).await) == Some(false)
        {
            tolerate(self.roll_back(&manifest.version).await);
        }
        match self.file(PAGE_PATH, None, request).await {
            // The cache has lost the page and the server has another. Show that, but do not keep it.
            Err(Error::Mismatch) => from_network(request).await,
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
            Some((version, entry)) => files::read_or_heal(version, entry).await,
            None => from_network(request).await,
        }
    }

    async fn serving(&self) -> Rc<Versions> {
        let mut serving = self.serving.lock().await;
        if let Some(versions) = &*serving {
            return versions.clone();
        }
        let stored = tolerate(promotion::versions().await);
        if let Some(versions) = stored.filter(|versions| versions.active().is_some()) {
            return serving.insert(Rc::new(versions)).clone();
        }
        // The app must open even with IndexedDB cleared or broken. This worker was installed, so
        // its own version was verified. It is not remembered, as the next read may work.
        let mut own = Versions::default();
        own.promote(&self.manifest, &[]);
        Rc::new(own)
    }
}

async fn from_network(request: &Request) -> Result<Response> {
    Ok(wait(scope().fetch_with_request(request)).await?)
}
