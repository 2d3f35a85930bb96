//! Running statements.

use super::{Column, Error, FromRow, Lease, Param, Result, Row, Value};
use super::{
    postgres::Postgres,
    sqlite::{self, Sqlite},
};
use futures::FutureExt;
use std::ops::{ControlFlow, Deref, DerefMut};
use tokio::{runtime::Handle, task::spawn_blocking};

pub enum Connection {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

/// Takes each row in turn, and says whether it wants another.
pub(super) type Visit<'a> = &'a mut (dyn FnMut(&Row) -> Result<ControlFlow<()>> + Send);

impl Connection {
    /// Gives the number of rows changed.
    pub async fn execute(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        match self {
            Self::Sqlite(db) => db.execute(sql, params),
            Self::Postgres(db) => db.execute(sql, params).await,
        }
    }

    /// Runs `head VALUES (row), (row) tail`, in a transaction. No two rows may have the same key.
    pub async fn insert<'a, R: AsRef<[Value<'a>]> + Send + Sync>(
        &mut self,
        head: &str,
        rows: &[R],
        tail: &str,
    ) -> Result<()> {
        let rows = Vec::from_iter(rows.iter().map(R::as_ref));
        match self {
            Self::Sqlite(db) => db.insert(head, &rows, tail),
            Self::Postgres(db) => db.insert(head, &rows, tail).await,
        }
    }

    /// Hands the rows to `visit` until it breaks.
    pub async fn each(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
        mut visit: impl FnMut(&Row) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        match self {
            Self::Sqlite(db) => db.scan(sql, params, &mut visit),
            Self::Postgres(db) => db.each(sql, params, &mut visit).await,
        }
    }

    pub async fn all<T: FromRow>(&mut self, sql: &str, params: &[Value<'_>]) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, params, keep_in(&mut rows)).await?;
        Ok(rows)
    }

    /// As [`Self::each`], for a statement that gives most of the rows that it reads.
    pub async fn each_in_range(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
        mut visit: impl FnMut(&Row) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        match self {
            Self::Sqlite(db) => db.each(sql, params, &mut visit),
            Self::Postgres(db) => db.each(sql, params, &mut visit).await,
        }
    }

    /// As [`Self::all`], for such a statement.
    pub async fn range<T: FromRow>(&mut self, sql: &str, params: &[Value<'_>]) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each_in_range(sql, params, keep_in(&mut rows)).await?;
        Ok(rows)
    }

    /// The rows of `head` for each of `keys`, in no order. It ends with the column to match.
    pub async fn all_among<T: FromRow>(
        &mut self,
        head: &str,
        params: &[Value<'_>],
        keys: &[impl Param + Sync],
    ) -> Result<Vec<T>> {
        let mut keys = Vec::from_iter(keys.iter().map(Param::value));
        keys.sort_unstable();
        keys.dedup();
        let mut rows = Vec::new();
        if !keys.is_empty() {
            let visit: Visit = &mut keep_in(&mut rows);
            match self {
                Self::Sqlite(db) => db.each_among(head, params, keys, visit)?,
                Self::Postgres(db) => db.each_among(head, params, keys, visit).await?,
            }
        }
        Ok(rows)
    }

    /// The first row, of a statement that finds it by an index.
    pub async fn optional<T: FromRow>(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
    ) -> Result<Option<T>> {
        let mut first = None;
        let visit = |row: &Row| {
            first = Some(T::from_row(row)?);
            Ok(ControlFlow::Break(()))
        };
        self.each_in_range(sql, params, visit).await?;
        Ok(first)
    }

    pub async fn one<T: FromRow>(&mut self, sql: &str, params: &[Value<'_>]) -> Result<T> {
        self.optional(sql, params).await?.ok_or(Error::Missing)
    }

    /// The one column of the one row.
    pub async fn value<T: for<'a> Column<'a> + Send>(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
    ) -> Result<T> {
        self.one(sql, params).await.map(|(value,)| value)
    }

    /// The one column of every row.
    pub async fn values<T: for<'a> Column<'a> + Send>(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
    ) -> Result<Vec<T>> {
        let rows = self.all(sql, params).await?.into_iter();
        Ok(rows.map(|(value,)| value).collect())
    }

    /// A statement, less its `LIMIT`, for the first `most` rows of all `parts` in `order`, which an
    /// index gives each of them.
    pub fn merge(&self, parts: &[String], order: &str, most: usize) -> String {
        let parts = parts.iter().map(|part| match self {
            Self::Sqlite(_) => part.clone(),
            // Otherwise it reads every row of every part, and sorts them.
            Self::Postgres(_) => {
                format!("SELECT * FROM ({part} ORDER BY {order} LIMIT {most}) AS part")
            }
        });
        let union = Vec::from_iter(parts).join(" UNION ALL ");
        format!("{union} ORDER BY {order}")
    }

    /// Runs statements that create or change tables.
    pub async fn define(&mut self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(db) => db.script(sql),
            Self::Postgres(db) => db.define(sql).await,
        }
    }
}

fn keep_in<T: FromRow>(rows: &mut Vec<T>) -> impl FnMut(&Row) -> Result<ControlFlow<()>> + Send {
    |row| {
        rows.push(T::from_row(row)?);
        Ok(ControlFlow::Continue(()))
    }
}

/// Dropping it rolls it back.
pub struct Transaction {
    db: Lease,
    is_open: bool,
}

#[derive(Clone, Copy)]
pub enum Isolation {
    /// Its reads all see the same commit.
    Snapshot,
    /// It waits for any other such, in any process, and then sees all that they committed.
    Locked,
    /// For writes that depend on no read. On PostgreSQL it does not wait for another server's.
    Unlocked,
}

impl Transaction {
    pub async fn begin(db: Lease, isolation: Isolation) -> Result<Self> {
        let mut transaction = Self { db, is_open: true };
        match (&mut *transaction, isolation) {
            (Connection::Sqlite(db), Isolation::Snapshot) => db.begin_reading()?,
            (Connection::Sqlite(db), _) => db.begin_writing()?,
            (Connection::Postgres(db), _) => db.begin(isolation).await?,
        }
        Ok(transaction)
    }

    pub async fn commit(self) -> Result<()> {
        // Not `block_in_place`, which has the runtime's tasks change threads. At hundreds of commits
        // a second, that starts hundreds of threads, and each keeps memory of its own.
        if matches!(*self, Connection::Sqlite(_)) && sqlite::has_threads() {
            let committing = spawn_blocking(|| Handle::current().block_on(self.commit_here()));
            return committing.await.map_err(std::io::Error::from)?;
        }
        self.commit_here().await
    }

    async fn commit_here(mut self) -> Result<()> {
        match &mut *self {
            Connection::Sqlite(db) => db.commit()?,
            Connection::Postgres(db) => db.commit().await?,
        }
        self.is_open = false;
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // A connection on which this fails is no longer sound, and the pool replaces it.
        match &mut *self.db {
            _ if !self.is_open => {}
            Connection::Sqlite(db) => db.roll_back(),
            // The first poll sends it, ahead of whatever the connection's next user sends.
            Connection::Postgres(db) => drop(db.script("ROLLBACK").now_or_never()),
        }
    }
}

impl Deref for Transaction {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.db
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.db
    }
}

/// `($1, $2), ($3, $4)` for two rows of two.
pub(super) fn placeholders(rows: usize, columns: usize) -> String {
    let row = |row| {
        let numbers = (1..=columns).map(|column| format!("${}", row * columns + column));
        format!("({})", Vec::from_iter(numbers).join(", "))
    };
    Vec::from_iter((0..rows).map(row)).join(", ")
}
