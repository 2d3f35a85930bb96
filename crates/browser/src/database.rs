//! The one way into IndexedDB, for pages and workers alike.

use futures::{channel::oneshot, future, lock::Mutex};
use gloo_events::EventListener;
use idb::DatabaseEvent as _;
use jobsheet_client::StorageError;
use wasm_bindgen::prelude::*;
use web_sys::{DomException, IdbDatabase, IdbTransaction};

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

    /// Runs `body` in one transaction, which commits only if `body` succeeds.
    ///
    /// `body` may await nothing but this transaction's requests: a transaction with no request
    /// pending commits by itself. It must await every request future that it starts, and a read
    /// must make all its requests before it first waits.
    pub async fn transact<T>(
        &self,
        stores: &[&str],
        access: Access,
        body: impl AsyncFnOnce(&idb::Transaction) -> Result<T, Failure>,
    ) -> Result<T, StorageError> {
        let raw = self.begin(stores, access).await.map_err(|e| e.0)?;
        let committed = ending(&raw);
        let transaction = idb::Transaction::from(raw.clone());
        // Told that no more requests will come, the browser ends a read even if this tab freezes.
        let release = async {
            if access == Access::Read {
                let _ = idb::Transaction::from(raw.clone()).commit();
            }
        };
        let (outcome, ()) = future::join(body(&transaction), release).await;
        // Either call fails only if the transaction has ended, and `committed` says how.
        let _ = match outcome {
            Ok(value) if access == Access::Read => return Ok(value),
            Ok(_) => transaction.commit(),
            Err(_) => transaction.abort(),
        };
        match (committed.await, raw.error(), outcome) {
            (_, Some(error), _) => Err(Failure::from(JsValue::from(error)).0),
            (_, None, Err(failure)) => Err(failure.0),
            (true, None, Ok(value)) => Ok(value),
            (false, None, Ok(_)) => Err(StorageError::Failed("the write was aborted".into())),
        }
    }

    async fn begin(&self, stores: &[&str], access: Access) -> Result<IdbTransaction, Failure> {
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

    async fn connect(&self) -> Result<Connection, Failure> {
        let migrations = self.migrations;
        let version = migrations.len() as u32;
        let mut request = idb::Factory::new()?.open(&self.name, Some(version))?;
        request.on_upgrade_needed(move |event| {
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

impl Connection {
    fn begin(&self, stores: &[&str], access: Access) -> Result<IdbTransaction, Failure> {
        let (mode, durability) = match access {
            Access::Read => ("readonly", "default"),
            Access::Write => ("readwrite", "strict"),
            Access::WriteRelaxed => ("readwrite", "relaxed"),
        };
        let options = js_sys::Object::new();
        js_sys::Reflect::set(&options, &"durability".into(), &durability.into())?;
        let stores = stores.iter().copied().map(JsValue::from_str).collect();
        let database: &DurableDatabase = self.database.unchecked_ref();
        Ok(database.transaction(&stores, mode, &options)?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.database.close();
    }
}

/// Resolves to whether the transaction committed. `idb`'s own future ends at the first failed
/// request, before the transaction has, and loses the cause.
fn ending(transaction: &IdbTransaction) -> impl Future<Output = bool> + use<> {
    let listen = |event| {
        let (fire, fired) = oneshot::channel();
        let listener = EventListener::once(transaction, event, move |_| {
            let _ = fire.send(());
        });
        (listener, fired)
    };
    let (on_complete, completed) = listen("complete");
    let (on_abort, aborted) = listen("abort");
    async move {
        let _listening = (on_complete, on_abort);
        matches!(
            future::select(completed, aborted).await,
            future::Either::Left(_)
        )
    }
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

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self(StorageError::Failed(error.to_string()))
    }
}
