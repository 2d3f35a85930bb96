//! The database. Every statement is here, written so that PostgreSQL would accept it too.

pub mod audit;
pub mod browse;
mod bulk;
pub mod delivery;
pub mod devices;
pub mod feed;
pub mod firm;
mod folder;
pub mod history;
pub mod invitations;
pub mod jobs;
pub mod pages;
pub mod records;
mod search;
pub mod services;
pub mod sessions;
pub mod tokens;
pub mod users;

pub use folder::{database_path, prepare_photos};

use anyhow::Context;
use sqlx::{
    ConnectOptions, Connection as _, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous},
};
use std::{path::Path, sync::Arc, time::Duration};
use tokio::sync::Notify;

type Db = sqlx::Sqlite;
type Pool = sqlx::Pool<Db>;
type Transaction = sqlx::Transaction<'static, Db>;
pub type Connection = sqlx::SqliteConnection;

/// In order. A released migration is never edited: its checksum is stored.
const MIGRATIONS: [(&str, &str); 1] =
    [("initial", include_str!("../../migrations/0001_initial.sql"))];

const READERS: u32 = 4;
/// How long to wait for another process's write.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// How long to queue for a connection.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Store {
    /// One connection, so that writers queue fairly here and do not poll SQLite's lock.
    writer: Pool,
    readers: Pool,
    committed: Arc<Notify>,
}

impl Store {
    /// Opens and migrates the database in `folder`. `is_demo` marks it if it has to be created.
    pub async fn open(folder: &Path, is_demo: bool) -> anyhow::Result<Self> {
        let failed = || format!("cannot open the data folder {}", folder.display());
        folder::prepare(folder).with_context(failed)?;
        let store = Self::connect(&database_path(folder), is_demo).await;
        store.with_context(failed)
    }

    async fn connect(path: &Path, is_demo: bool) -> sqlx::Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .busy_timeout(BUSY_TIMEOUT)
            .disable_statement_logging();
        let durable = options
            .clone()
            .journal_mode(SqliteJournalMode::Wal)
            // Anything less can lose an acknowledged commit at a power cut.
            .synchronous(SqliteSynchronous::Full);
        let writer = pool(1).connect_with(durable).await?;
        migrator().run(&writer).await?;
        let store = Self {
            writer,
            readers: pool(READERS).connect_lazy_with(options.read_only(true)),
            committed: Arc::default(),
        };
        firm::found(&store, is_demo).await?;
        Ok(store)
    }

    /// A connection for reads that need not agree with each other.
    pub async fn reader(&self) -> sqlx::Result<sqlx::pool::PoolConnection<Db>> {
        self.readers.acquire().await
    }

    /// The connection for a write that is no part of the history.
    pub async fn writer(&self) -> sqlx::Result<sqlx::pool::PoolConnection<Db>> {
        self.writer.acquire().await
    }

    /// A connection whose reads all see the same commit.
    pub async fn snapshot(&self) -> sqlx::Result<Transaction> {
        self.readers.begin().await
    }

    async fn begin(&self) -> sqlx::Result<Transaction> {
        self.writer.begin_with("BEGIN IMMEDIATE").await
    }

    /// Resolves once this process has added to the history. For one waiter.
    pub async fn committed(&self) {
        self.committed.notified().await;
    }

    /// Waits for work in progress. The writer goes last, which folds the WAL into the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

fn pool(connections: u32) -> sqlx::pool::PoolOptions<Db> {
    sqlx::pool::PoolOptions::<Db>::new()
        .max_connections(connections)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false)
        // When SQLite rolls back by itself, as on a full disk, sqlx goes on believing that the
        // transaction is open and can never begin another. Replace such a connection.
        .after_release(|connection, _| {
            Box::pin(async move {
                connection.ping().await?;
                Ok(!connection.is_in_transaction())
            })
        })
}

fn migrator() -> Migrator {
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        let sql = sql.into_sql_str();
        Migration::new(version, name.into(), MigrationType::Simple, sql, false)
    });
    Migrator::with_migrations(migrations.collect())
}

/// Names the row and leaves out the decoder's message, which may quote a customer.
fn unreadable(what: &str, id: impl std::fmt::Display) -> sqlx::Error {
    sqlx::Error::Decode(format!("the stored {what} {id} is unreadable").into())
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("stored values are plain data")
}
