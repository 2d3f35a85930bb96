//! The one way into IndexedDB, for pages and workers alike.

use crate::{
    freezing::{self, FreezeGuard},
    runtime::{fired, wait},
};
use futures::{
    FutureExt,
    future::{self, Either, LocalBoxFuture},
    lock::Mutex,
};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use idb::DatabaseEvent as _;
use jobsheet_client::StorageError;
use std::{cell::Cell, pin::pin, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{DomException, IdbDatabase, IdbTransaction};

/// A transaction that does end when its connection is closed has said so by then.
const LAST_WORDS_MS: u32 = 1_000;

#[wasm_bindgen]
extern "C" {
    /// Neither `idb` nor stable `web-sys` can ask for a durability.
    type DurableDatabase;

    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &DurableDatabase,
        stores: &js_sys::Array,
        mode: &str,
        options: &js_sys::Object,
    ) -> Result<IdbTransaction, JsValue>;

    #[wasm_bindgen(catch, js_namespace = indexedDB, js_name = databases)]
    fn list_databases() -> Result<js_sys::Promise, JsValue>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Finishes only once the write is on disk.
    Write,
    /// Survives a reload, but perhaps not a power cut.
    WriteRelaxed,
}

/// Takes a database from one version to the next.
pub type Migration = fn(&idb::Database) -> Result<(), idb::Error>;

/// A database that connects on first use, and again if the browser drops the connection.
pub struct Database {
    name: String,
    migrations: &'static [Migration],
    connection: Mutex<Option<Connection>>,
}

struct Connection {
    database: IdbDatabase,
    _yields_to_upgrades: EventListener,
}

/// A transaction that has begun.
struct Open {
    raw: IdbTransaction,
    access: Access,
    is_committed: LocalBoxFuture<'static, bool>,
    freeze: Option<FreezeGuard>,
}

/// Any failure inside a transaction, so that `?` works on each kind.
pub struct Failure(pub StorageError);

impl Database {
    /// The database's version is the number of `migrations`.
    pub fn new(name: String, migrations: &'static [Migration]) -> Self {
        Self {
            name,
            migrations,
            connection: Mutex::new(None),
        }
    }

    /// Connects now, to learn whether the database is [unmigrated](StorageError::Unmigrated).
    pub async fn open(&self) -> Result<(), StorageError> {
        *self.connection.lock().await = Some(self.connect().await.map_err(|e| e.0)?);
        Ok(())
    }

    /// Upgrades an earlier build's database, whole or not at all. It waits for as long as
    /// another tab keeps the old one open. `on_begin` is called when that wait is over.
    pub async fn migrate(&self, on_begin: impl FnOnce() + 'static) -> Result<(), StorageError> {
        let version = Some(self.migrations.len() as u32);
        let upgraded = self.request(version, Box::new(on_begin)).await;
        *self.connection.lock().await = Some(upgraded.map_err(|e| e.0)?);
        Ok(())
    }

    /// Whether any database on the device has reached this one's latest version, if the browser
    /// will say. The device-wide one stays at version 1, which no migration leads to.
    pub async fn is_any_current(&self) -> Option<bool> {
        let all: js_sys::Array = wait(list_databases().ok()?).await.ok()?;
        let version = |it| js_sys::Reflect::get(&it, &"version".into()).ok()?.as_f64();
        let latest = self.migrations.len() as f64;
        Some(all.iter().filter_map(version).any(|found| found >= latest))
    }

    /// Runs `body` in one transaction, which commits only if `body` succeeds. If the browser
    /// freezes the tab meanwhile, it is undone and run again later.
    ///
    /// `body` may await nothing but this transaction's requests: a transaction with no request
    /// pending commits by itself. It must await every request future that it starts, and a read
    /// must make all its requests before it first waits.
    pub async fn transact<T>(
        &self,
        stores: &[&str],
        access: Access,
        body: impl AsyncFn(&idb::Transaction) -> Result<T, Failure>,
    ) -> Result<T, StorageError> {
        loop {
            let open = self.begin(stores, access).await.map_err(|e| e.0)?;
            let (transaction, lost) = (idb::Transaction::from(open.raw.clone()), open.lost());
            let run = async {
                let release = async { open.release_read() };
                let (outcome, ()) = future::join(body(&transaction), release).await;
                Ok(open.end(outcome.is_ok()).await?.then_some(outcome))
            };
            match future::select(pin!(run), lost).await {
                Either::Left((Ok(None), _)) => {}
                Either::Left((Ok(Some(outcome)), _)) => return outcome.map_err(|e| e.0),
                Either::Left((Err(error), _)) | Either::Right((error, _)) => return Err(error),
            }
        }
    }

    async fn begin(&self, stores: &[&str], access: Access) -> Result<Open, Failure> {
        freezing::until_running().await;
        let mut connection = self.connection.lock().await;
        // iOS closes the connections of apps in the background. A transaction that could not
        // begin did nothing, so a second try is safe.
        if let Some(Ok(transaction)) = connection.as_ref().map(|c| c.begin(stores, access)) {
            return Ok(transaction);
        }
        connection
            .insert(self.connect().await?)
            .begin(stores, access)
    }

    /// Creates the database if need be, but never migrates one that was there.
    async fn connect(&self) -> Result<Connection, Failure> {
        let is_new = Rc::new(Cell::new(false));
        let created = Rc::clone(&is_new);
        let on_create = Box::new(move || created.set(true));
        let connection = self.request(None, on_create).await?;
        let latest = self.migrations.len() as u32;
        match connection.database.version() as u32 {
            version if version == latest => Ok(connection),
            version if version > latest => Err(Failure(StorageError::Outdated)),
            _ if is_new.get() => self.request(Some(latest), Box::new(|| ())).await,
            _ => Err(Failure(StorageError::Unmigrated)),
        }
    }

    /// With no `version`, opens whichever is stored, or else creates the first.
    async fn request(
        &self,
        version: Option<u32>,
        on_upgrade: Box<dyn FnOnce()>,
    ) -> Result<Connection, Failure> {
        let migrations = &self.migrations[..version.unwrap_or(1) as usize];
        let mut request = idb::Factory::new()?.open(&self.name, version)?;
        request.on_upgrade_needed(move |event| {
            on_upgrade();
            let upgrade = || {
                let (database, done) = (event.database()?, event.old_version()? as usize);
                migrations[done..].iter().try_for_each(|m| m(&database))
            };
            // An exception aborts the upgrade, which leaves the old version whole.
            upgrade().unwrap_throw();
        });
        let database = IdbDatabase::from(request.await?);
        let closing = database.clone();
        Ok(Connection {
            _yields_to_upgrades: EventListener::new(&database, "versionchange", move |_| {
                closing.close();
            }),
            database,
        })
    }
}

impl Open {
    /// Resolves if the browser closes the connection. Chromium may then never end the transaction
    /// or answer its requests.
    fn lost(&self) -> LocalBoxFuture<'static, StorageError> {
        let closed = fired(&self.raw.db(), "close").then(|()| TimeoutFuture::new(LAST_WORDS_MS));
        Box::pin(closed.map(|()| StorageError::Failed("the browser closed it".into())))
    }

    /// Told that no more requests will come, the browser ends a read even if this tab freezes.
    fn release_read(&self) {
        if self.access == Access::Read {
            let _ = idb::Transaction::from(self.raw.clone()).commit();
        }
    }

    /// Commits or aborts. Gives `false` if a freeze undid it, so that it must be run again.
    async fn end(self, has_succeeded: bool) -> Result<bool, StorageError> {
        let transaction = idb::Transaction::from(self.raw.clone());
        // Either call fails only if the transaction has ended, and `is_committed` says how.
        let _ = match has_succeeded {
            true if self.access == Access::Read => return Ok(true),
            true => transaction.commit(),
            false => transaction.abort(),
        };
        match (self.is_committed.await, self.raw.error()) {
            _ if self.freeze.is_some_and(|guard| guard.has_aborted()) => Ok(false),
            (_, Some(error)) => Err(Failure::from(JsValue::from(error)).0),
            (false, None) if has_succeeded => {
                Err(StorageError::Failed("the write was aborted".into()))
            }
            (_, None) => Ok(true),
        }
    }
}

impl Connection {
    fn begin(&self, stores: &[&str], access: Access) -> Result<Open, Failure> {
        let (mode, durability) = match access {
            Access::Read => ("readonly", "default"),
            Access::Write => ("readwrite", "strict"),
            Access::WriteRelaxed => ("readwrite", "relaxed"),
        };
        let options = js_sys::Object::new();
        js_sys::Reflect::set(&options, &"durability".into(), &durability.into())?;
        let stores = stores.iter().copied().map(JsValue::from_str).collect();
        let database: &DurableDatabase = self.database.unchecked_ref();
        let raw = database.transaction(&stores, mode, &options)?;
        let is_write = access != Access::Read;
        Ok(Open {
            is_committed: Box::pin(ending(&raw)),
            freeze: is_write.then(|| FreezeGuard::new(&raw)).flatten(),
            raw,
            access,
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.database.close();
    }
}

/// A store's keys and values. A value of the wrong type reads as empty text, which no one can
/// decode.
pub(crate) async fn pairs(store: &idb::ObjectStore) -> Result<Vec<(JsValue, String)>, Failure> {
    let (keys, values) = (store.get_all_keys(None, None)?, store.get_all(None, None)?);
    let (keys, values) = future::join(keys.into_future(), values.into_future()).await;
    Ok(keys?.into_iter().zip(values?.iter().map(text)).collect())
}

/// The same, of a store whose keys are text, in Rust's order. IndexedDB's is that of UTF-16.
pub(crate) async fn named(store: &idb::ObjectStore) -> Result<Vec<(String, String)>, Failure> {
    let mut named: Vec<(String, String)> = Vec::new();
    for (key, text) in pairs(store).await? {
        // Nearly always at the end, and far less code to download than a sort.
        if let Some(key) = key.as_string() {
            let at = named.partition_point(|(earlier, _)| *earlier < key);
            named.insert(at, (key, text));
        }
    }
    Ok(named)
}

pub(crate) fn text(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}

/// `None` deletes.
pub(crate) fn set(store: &idb::ObjectStore, key: &str, text: Option<&str>) -> Result<(), Failure> {
    let key = JsValue::from_str(key);
    match text {
        Some(text) => drop(store.put(&text.into(), Some(&key))?),
        None => drop(store.delete(key)?),
    }
    Ok(())
}

/// Resolves to whether the transaction committed. `idb`'s own future ends at the first failed
/// request, before the transaction has, and loses the cause.
fn ending(transaction: &IdbTransaction) -> impl Future<Output = bool> + use<> {
    let (completed, aborted) = (fired(transaction, "complete"), fired(transaction, "abort"));
    future::select(completed, aborted).map(|first| matches!(first, Either::Left(_)))
}

impl From<JsValue> for Failure {
    fn from(error: JsValue) -> Self {
        Self(match error.dyn_ref::<DomException>() {
            Some(error) if error.name() == "QuotaExceededError" => StorageError::Full,
            Some(error) if error.name() == "VersionError" => StorageError::Outdated,
            Some(error) => StorageError::Failed(error.message()),
            None => StorageError::Failed(format!("{error:?}")),
        })
    }
}

impl From<idb::Error> for Failure {
    fn from(error: idb::Error) -> Self {
        match error {
            idb::Error::DomException(error) => JsValue::from(error).into(),
            error => Self(StorageError::Failed(error.to_string())),
        }
    }
}
