//! The database. Every statement is here, written once for SQLite and PostgreSQL.

pub mod audit;
pub mod browse;
mod copy;
pub mod custody;
pub mod delivery;
pub mod devices;
mod documents;
pub mod feed;
pub mod firm;
mod folder;
pub mod history;
pub mod invitations;
pub mod jobs;
pub mod lineage;
pub mod pages;
mod queue;
pub mod records;
pub mod retention;
mod schema;
mod search;
pub mod services;
pub mod sessions;
mod sql;
pub mod tokens;
pub mod users;
mod watch;

pub use copy::{copy, copy_to_file};
pub use folder::{create_folder, database_files, database_path, photos_path, prepare_photos};
pub use sql::{Connection, Error, Result};
pub use watch::Wake;

use crate::{Storage, commit::Batch, metrics::Decided};
use anyhow::Context;
use jobsheet_protocol::Outcome;
use queue::Queue;
use sql::{
    Column, Database, FromRow, Isolation, Lease, Param, Pool, Query, Row, Transaction, Value,
    params, values,
};
use std::sync::Arc;
use tokio::sync::Notify;

const READERS: usize = 4;

#[derive(Clone)]
pub struct Store {
    writer: Pool,
    readers: Pool,
    committed: Arc<Notify>,
    roster: Arc<users::Roster>,
    /// The batches that the next transaction is to take.
    pub batches: Arc<Queue<Batch, Vec<Outcome>>>,
    /// Statements that are to share a transaction in the same way.
    chores: Arc<Queue<Query, ()>>,
    /// On the data folder, if the database is there.
    lock: Option<Arc<custody::Lock>>,
    pub decided: Decided,
}

impl Store {
    /// Opens and migrates the database. `is_demo` marks it if it has to be created.
    pub async fn open(storage: &Storage, is_demo: bool) -> anyhow::Result<Self> {
        let failed = || match storage.database_url {
            Some(_) => format!("cannot open {storage}"),
            None => format!("cannot open the data folder {storage}"),
        };
        Self::connect(storage, is_demo).await.with_context(failed)
    }

    async fn connect(storage: &Storage, is_demo: bool) -> anyhow::Result<Self> {
        let mut lock = None;
        let database = match &storage.database_url {
            Some(url) => Database::Postgres(sql::postgres::Address::parse(url)?.into()),
            None => {
                create_folder(&storage.data)?;
                lock = Some(custody::Lock::shared(&storage.data)?.into());
                folder::create_database(&storage.data)?;
                Database::Sqlite(database_path(&storage.data))
            }
        };
        let store = Self {
            writer: Pool::for_writing(database.clone()),
            readers: Pool::for_reading(database, READERS),
            committed: Arc::default(),
            roster: Arc::default(),
            batches: Arc::default(),
            chores: Arc::default(),
            lock,
            decided: Decided::default(),
        };
        let mut transaction = store.begin().await?;
        schema::migrate(&mut transaction).await?;
        firm::found(&mut transaction, is_demo).await?;
        transaction.commit().await?;
        Ok(store)
    }

    /// A connection for reads that need not agree with each other.
    pub async fn reader(&self) -> Result<Lease> {
        self.readers.get().await
    }

    /// The connection for a write that is no part of the history. On PostgreSQL it does not wait
    /// for another server's, so a write that depends on what it reads needs [`Self::begin`].
    pub async fn writer(&self) -> Result<Lease> {
        self.writer.get().await
    }

    /// Runs a statement that many requests may have at once, with one flush for all that wait.
    /// Like [`Self::writer`], it does not wait for another server.
    async fn execute_shared(&self, sql: &str, params: &[Value<'_>]) -> Result<()> {
        let chore = Query {
            sql: sql.into(),
            params: params.iter().cloned().map(Value::into_owned).collect(),
        };
        let begin =
            || async { Transaction::begin(self.writer().await?, Isolation::Unlocked).await };
        match self.chores.share(chore, begin, run_all).await? {
            Some(()) => Ok(()),
            None => self.writer().await?.execute(sql, params).await.map(drop),
        }
    }

    /// Runs one statement under the writers' lock, and gives the number of rows changed.
    async fn execute_locked(&self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        let mut db = self.begin().await?;
        let changed = db.execute(sql, params).await?;
        db.commit().await?;
        Ok(changed)
    }

    /// A connection whose reads all see the same commit.
    pub async fn snapshot(&self) -> Result<Transaction> {
        Transaction::begin(self.reader().await?, Isolation::Snapshot).await
    }

    /// A transaction that holds the writers' lock.
    async fn begin(&self) -> Result<Transaction> {
        Transaction::begin(self.writer().await?, Isolation::Locked).await
    }

    /// Resolves once this process has added to the history. For one waiter.
    async fn committed(&self) {
        self.committed.notified().await;
    }

    /// Waits for work in progress. The writer goes last, which folds SQLite's WAL into its file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
        self.lock.iter().for_each(|lock| lock.release());
    }
}

async fn run_all(mut transaction: Transaction, chores: Vec<Query>) -> Result<Vec<()>> {
    for chore in &chores {
        transaction.execute(&chore.sql, &chore.params).await?;
    }
    transaction.commit().await?;
    Ok(vec![(); chores.len()])
}

/// Names the row and leaves out the decoder's message, which may quote a customer.
fn unreadable(what: &str, id: impl std::fmt::Display) -> Error {
    Error::Unreadable(format!("{what} {id}"))
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("stored values are plain data")
}
