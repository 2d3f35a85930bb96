//! Cache Storage, with one cache for each version. Nothing is stored without being verified.

use crate::{
    error::{Result, tolerate},
    scope::scope,
};
use jobsheet_browser::{Error, runtime::wait};
use jobsheet_manifest::{Entry, Manifest, OFFICE_WASM, Version};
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
        let body = wait::<JsValue>(response.clone()?.array_buffer()?).await;
        let body = body.map_err(|_| Error::Mismatch)?;
        if response.ok() && entry.matches(&Uint8Array::new(&body).to_vec()) {
            Ok(Self(response))
        } else {
            Err(Error::Mismatch)
        }
    }
}

/// The stored file, or else a new copy, which is stored in its place.
pub async fn read_or_heal(version: &Version, entry: &Entry) -> Result<Response> {
    if let Some(stored) = tolerate(read(version, &entry.path).await).flatten() {
        return Ok(stored);
    }
    let file = obtain(entry).await?;
    // A full disk is no reason to withhold a good file.
    tolerate(write(version, entry, &file).await);
    Ok(file.0)
}

/// Not hashed again: start-up waits for this.
async fn read(version: &Version, path: &str) -> Result<Option<Response>> {
    let options = CacheQueryOptions::new();
    options.set_cache_name(&cache_name(version));
    options.set_ignore_vary(true);
    let caches = scope().caches()?;
    let found: Response = wait(caches.match_with_str_and_options(path, &options)).await?;
    Ok(Some(found).filter(|found| !found.is_undefined()))
}

pub async fn write(version: &Version, entry: &Entry, file: &Verified) -> Result<()> {
    let cache: Cache = wait(scope().caches()?.open(&cache_name(version))).await?;
    wait::<JsValue>(cache.put_with_str(&entry.path, &file.0.clone()?)).await?;
    Ok(())
}

/// Whether the version's cache has this very file.
pub async fn holds(version: &Version, entry: &Entry) -> bool {
    read_verified(version, entry).await.is_some()
}

pub async fn holds_all(manifest: &Manifest) -> bool {
    for entry in manifest.required() {
        if !holds(&manifest.version, entry).await {
            return false;
        }
    }
    true
}

/// Whether this device has asked for the office's module.
pub async fn holds_office(manifest: &Manifest) -> bool {
    let stored = read(&manifest.version, OFFICE_WASM).await;
    stored.is_ok_and(|stored| stored.is_some())
}

/// The file from any version's cache, or else from the network.
pub async fn obtain(entry: &Entry) -> Result<Verified> {
    for version in cached_versions().await? {
        if let Some(file) = read_verified(&version, entry).await {
            return Ok(file);
        }
    }
    // On a first visit the HTTP cache has what the page has just loaded. It may also have kept a
    // bad copy, marked immutable, and only a reload gets past that.
    match download(entry, RequestCache::Default).await {
        Err(Error::Mismatch) => download(entry, RequestCache::Reload).await,
        outcome => outcome,
    }
}

/// Every version that has a cache, whole or not.
pub async fn cached_versions() -> Result<Vec<Version>> {
    let names: Array = wait(scope().caches()?.keys()).await?;
    let version = |name: JsValue| Some(name.as_string()?.strip_prefix(CACHE_PREFIX)?.into());
    Ok(names.iter().filter_map(version).map(Version).collect())
}

pub async fn delete_cache(version: &Version) -> Result<()> {
    wait::<JsValue>(scope().caches()?.delete(&cache_name(version))).await?;
    Ok(())
}

fn cache_name(version: &Version) -> String {
    [CACHE_PREFIX, &version.0].concat()
}

/// An unreadable or damaged copy counts as none, so that it gets replaced.
async fn read_verified(version: &Version, entry: &Entry) -> Option<Verified> {
    let stored = read(version, &entry.path).await.ok()??;
    Verified::check(stored, entry).await.ok()
}

async fn download(entry: &Entry, cache: RequestCache) -> Result<Verified> {
    let options = RequestInit::new();
    options.set_cache(cache);
    // Browsers refuse a redirected response as the answer to a navigation.
    options.set_redirect(RequestRedirect::Error);
    options.set_signal(Some(&AbortSignal::timeout_with_u32(DOWNLOAD_TIMEOUT_MS)));
    let response = wait(scope().fetch_with_str_and_init(&entry.path, &options)).await;
    Verified::check(response.map_err(|_| Error::Unreachable)?, entry).await
}
