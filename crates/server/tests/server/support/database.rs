//! The database under a test, and going behind the server's back to it.
//!
//! With `JOBSHEET_TEST_DATABASE=postgres`, each [`Firm`](super::Firm) has a PostgreSQL database.

use super::postgres::Postgres;
use jobsheet::Storage;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{LazyLock, Mutex},
};
use tokio_postgres::{Client, NoTls, types::Type};
use uuid::Uuid;

/// Its keeper stops it when this process ends.
static SHARED: LazyLock<Postgres> = LazyLock::new(Postgres::new);
static SPENT: Mutex<Vec<String>> = Mutex::new(Vec::new());
/// So that a command that is given a firm's folder finds its database too.
static STORAGES: Mutex<BTreeMap<PathBuf, Storage>> = Mutex::new(BTreeMap::new());

pub fn is_on_postgres() -> bool {
    match std::env::var("JOBSHEET_TEST_DATABASE").as_deref() {
        Ok("postgres") => true,
        Ok("sqlite") | Err(_) => false,
        Ok(other) => panic!("JOBSHEET_TEST_DATABASE is {other}, not sqlite or postgres"),
    }
}

/// An empty database on the PostgreSQL server that tests share.
pub struct Database(String);

impl Database {
    pub async fn new() -> Self {
        Self::with("").await
    }

    /// `options` are those of `CREATE DATABASE`.
    pub async fn with(options: &str) -> Self {
        let name = format!("firm_{}", Uuid::new_v4().simple());
        let server = Self::server().await;
        let spent = std::mem::take(&mut *SPENT.lock().unwrap());
        for name in spent {
            (server.execute(&format!("DROP DATABASE {name} (FORCE)"))).await;
        }
        (server.execute(&format!("CREATE DATABASE {name} {options}"))).await;
        Self(name)
    }

    /// A connection from outside any firm's database.
    pub async fn server() -> Sql {
        Sql::postgres(&SHARED.local_url("postgres")).await
    }

    /// With no password, whose check is slow in a debug build.
    pub fn url(&self) -> String {
        SHARED.local_url(&self.0)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        SPENT.lock().unwrap().push(self.0.clone());
    }
}

/// Has the folder `data` stand for this database, with the photos where they would be anyway.
pub fn attach(data: &Path, url: String) -> Storage {
    let photos = data.join("photos");
    std::fs::create_dir_all(&photos).unwrap();
    let storage = Storage {
        data: data.into(),
        database_url: Some(url),
        photos_url: Some(format!("file://{}", photos.display())),
    };
    let mut storages = STORAGES.lock().unwrap();
    storages.insert(data.into(), storage.clone());
    storage
}

pub fn storage_at(data: &Path) -> Storage {
    let attached = STORAGES.lock().unwrap().get(data).cloned();
    attached.unwrap_or_else(|| Storage::folder(data))
}

pub enum Sql {
    Sqlite(Mutex<rusqlite::Connection>),
    Postgres(Client),
}

impl Sql {
    pub async fn open(storage: &Storage) -> Self {
        let file = || rusqlite::Connection::open(storage.data.join("jobsheet.db"));
        match &storage.database_url {
            Some(url) => Self::postgres(url).await,
            None => Self::Sqlite(file().unwrap().into()),
        }
    }

    pub async fn postgres(url: &str) -> Self {
        let (client, driver) = tokio_postgres::connect(url, NoTls).await.unwrap();
        tokio::spawn(driver);
        Self::Postgres(client)
    }

    pub async fn execute(&self, sql: &str) {
        match self {
            Self::Sqlite(db) => db.lock().unwrap().execute_batch(sql).unwrap(),
            Self::Postgres(db) => db.batch_execute(&with_triggers(sql)).await.unwrap(),
        }
    }

    /// The first row, as a tuple of numbers and text.
    pub async fn row<T: DeserializeOwned>(&self, sql: &str) -> T {
        serde_json::from_value(self.rows(sql).await.remove(0).into()).unwrap()
    }

    async fn rows(&self, sql: &str) -> Vec<Vec<Value>> {
        match self {
            Self::Sqlite(db) => {
                let db = db.lock().unwrap();
                let mut statement = db.prepare(sql).unwrap();
                let rows = statement.query_map([], from_sqlite).unwrap();
                rows.map(Result::unwrap).collect()
            }
            Self::Postgres(db) => {
                let rows = db.query(sql, &[]).await.unwrap();
                rows.iter().map(from_postgres).collect()
            }
        }
    }

    /// These columns of every table.
    pub async fn tables(&self, columns: &str) -> BTreeMap<String, Vec<Vec<Value>>> {
        let names = self.rows(match self {
            Self::Sqlite(_) => "SELECT name FROM sqlite_schema WHERE type = 'table'",
            Self::Postgres(_) => "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
        });
        let mut tables = BTreeMap::new();
        for name in names.await.concat() {
            let name = name.as_str().unwrap();
            let sql = format!("SELECT {columns} FROM {name} ORDER BY 1");
            tables.insert(name.into(), self.rows(&sql).await);
        }
        tables
    }

    /// Keeps every writer waiting until `ROLLBACK`.
    pub async fn lock(&self) {
        self.execute(match self {
            Self::Sqlite(_) => "BEGIN IMMEDIATE",
            Self::Postgres(_) => "BEGIN; LOCK firm IN EXCLUSIVE MODE",
        })
        .await;
    }

    /// Something that changes whenever another connection writes a row.
    pub async fn write_mark(&self) -> String {
        match self {
            Self::Sqlite(_) => format!("{:?}", self.rows("PRAGMA data_version").await),
            Self::Postgres(_) => format!("{:?}", self.tables("xmin::text").await),
        }
    }
}

/// Tests make a write fail with SQLite's `CREATE TRIGGER name BEFORE … ON … [WHEN …] BEGIN SELECT
/// RAISE(…); END`. This gives PostgreSQL a trigger that fails the same writes.
fn with_triggers(sql: &str) -> String {
    if let Some(name) = sql.strip_prefix("DROP TRIGGER ") {
        return format!("DROP FUNCTION {name} CASCADE");
    }
    let Some((head, _)) = sql.split_once("BEGIN SELECT RAISE(") else {
        return sql.into();
    };
    let (head, condition) = head.split_once(" WHEN ").unwrap_or((head, "TRUE"));
    let name = head.split(' ').nth(2).unwrap();
    format!(
        "CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''fault''; END';
         {head} FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION {name}()"
    )
}

fn from_sqlite(row: &rusqlite::Row) -> rusqlite::Result<Vec<Value>> {
    let column = |at| {
        let number = row.get::<_, Option<i64>>(at).map(Value::from);
        number.or_else(|_| row.get::<_, String>(at).map(Value::from))
    };
    (0..row.as_ref().column_count()).map(column).collect()
}

fn from_postgres(row: &tokio_postgres::Row) -> Vec<Value> {
    let columns = row.columns().iter().enumerate();
    let values = columns.map(|(at, column)| match *column.type_() {
        Type::BOOL => row.get::<_, Option<bool>>(at).into(),
        Type::INT4 => row.get::<_, Option<i32>>(at).into(),
        Type::INT8 => row.get::<_, Option<i64>>(at).into(),
        _ => row.get::<_, Option<String>>(at).into(),
    });
    values.collect()
}
