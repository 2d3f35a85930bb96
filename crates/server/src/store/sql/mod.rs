//! One way to talk to SQLite and PostgreSQL, so that each statement is written once.
//!
//! Placeholders are `$1`, `$2` and so on. What the two dialects say differently is in `sqlite`
//! and `postgres`.

mod checkpoint;
mod connection;
mod pool;
pub mod postgres;
mod query;
mod row;
mod sqlite;
mod value;

pub use connection::{Connection, Isolation, Transaction};
pub use pool::{Database, Lease, Pool};
pub use query::Query;
pub use row::{FromRow, Row};
pub use value::{Column, Param, Value};
pub(crate) use value::{params, values};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error("{}", postgres::describe(.0))]
    Postgres(tokio_postgres::Error),
    #[error("no connection to the database became free")]
    Busy,
    #[error("the database did not answer")]
    Silent,
    #[error("the database's encoding is {0}, which cannot hold all text; create it with UTF8")]
    Encoding(String),
    #[error("the database has been closed")]
    Closed,
    #[error("a row that should be in the database is not")]
    Missing,
    /// Names the row or column, and never quotes it: it may hold a customer's details.
    #[error("the stored {0} is unreadable")]
    Unreadable(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

// Not `#[from]`, which would make each the error's source, and so print it twice.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Postgres(error)
    }
}
