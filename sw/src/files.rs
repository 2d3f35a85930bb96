//! Cache Storage, with one cache for each version. Nothing is stored without being verified.

use crate::{
    error::{Error, Result},
    scope::{scope, wait},
};
use jobsheet_manifest::{Entry, Manifest, Version};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{
    AbortSignal, Cache, CacheQueryOptions, RequestCache, RequestInit, RequestRedirect, Response,
};

const CACHE_PREFIX: &str = "jobsheet-app-";

/// Long enough for the wasm on a 2G link. A hung download holds up every later update check.
const DOWNLOAD_TIMEOUT_MS: u32 = 180_000;

/// A response whose body is the one that a manifest lists.
pub struct Verified(Response);

impl Verified {
    async fn check(response: Response, entry: &Entry) -> Result<Self> {
        let body: JsValue = wait(response.clone()?.array_buffer()?).await?;
        if response.ok() && entry.matches(&Uint8Array::new(&body).to_vec()) {
            Ok(Self(response))
        } else {
            Err(Error::Mismatch(entry.path.clone()))
        }
    }

    pub fn into_response(self) -> Response {
        self.0
    }
}

/// The stored file, not hashed again: start-up waits for this.
pub async fn read(version: &Version, entry: &Entry) -> Result<Option<Response>> {
    read_from(&cache_name(version), entry).await
}

pub async fn write(version: &Version, entry: &Entry, file: &Verified) -> Result<()> {
    let cache: Cache = wait(scope().caches()?.open(&cache_name(version))).await?;
    wait::<JsValue>(cache.put_with_str(&entry.path, &file.0.clone()?)).await?;
    Ok(())
}

/// Whether the version's cache has this very file.
pub async fn holds(version: &Version, entry: &Entry) -> bool {
    read_verified(&cache_name(version), entry).await.is_some()
}

pub async fn holds_all(manifest: &Manifest) -> bool {
    for entry in &manifest.entries {
        if !holds(&manifest.version, entry).await {
            return false;
        }
    }
    true
}

/// The file from any version's cache, or else from the network.
pub async fn obtain(entry: &Entry) -> Result<Verified> {
    for name in cache_names().await? {
        if let Some(file) = read_verified(&name, entry).await {
            return Ok(file);
        }
    }
    // On a first visit the HTTP cache has what the page has just loaded. It may also have kept a
    // bad copy, marked immutable, and only a reload gets past that.
    match download(entry, RequestCache::Default).await {
        Err(Error::Mismatch(_)) => download(entry, RequestCache::Reload).await,
        outcome => outcome,
    }
}

/// The versions' caches, by the names that [`cache_name`] gives.
pub async fn cache_names() -> Result<Vec<String>> {
    let names: Array = wait(scope().caches()?.keys()).await?;
    let names = names.iter().filter_map(|name| name.as_string());
    Ok(names.filter(|n| n.starts_with(CACHE_PREFIX)).collect())
}

pub fn cache_name(version: &Version) -> String {
    format!("{CACHE_PREFIX}{version}")
}

pub async fn delete_cache(name: &str) -> Result<()> {
    wait::<JsValue>(scope().caches()?.delete(name)).await?;
    Ok(())
}

async fn read_from(cache_name: &str, entry: &Entry) -> Result<Option<Response>> {
    let options = CacheQueryOptions::new();
    options.set_cache_name(cache_name);
    options.set_ignore_vary(true);
    let caches = scope().caches()?;
    let found: Response = wait(caches.match_with_str_and_options(&entry.path, &options)).await?;
    Ok(Some(found).filter(|found| !found.is_undefined()))
}

/// An unreadable or damaged copy counts as none, so that it gets replaced.
async fn read_verified(cache_name: &str, entry: &Entry) -> Option<Verified> {
    let stored = read_from(cache_name, entry).await.ok()??;
    Verified::check(stored, entry).await.ok()
}

async fn download(entry: &Entry, cache: RequestCache) -> Result<Verified> {
    let options = RequestInit::new();
    options.set_cache(cache);
    // Browsers refuse a redirected response as the answer to a navigation.
    options.set_redirect(RequestRedirect::Error);
    options.set_signal(Some(&AbortSignal::timeout_with_u32(DOWNLOAD_TIMEOUT_MS)));
    let response = wait(scope().fetch_with_str_and_init(&entry.path, &options)).await?;
    Verified::check(response, entry).await
}
