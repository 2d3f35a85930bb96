//! Keeping connections for reuse.

use super::{Connection, Error, Result, postgres, postgres::Postgres, sqlite::Sqlite};
use deadpool::{
    Runtime,
    managed::{self, Metrics, PoolError, RecycleError, RecycleResult},
};
use std::{path::PathBuf, time::Duration};

/// How long to queue for a connection.
const WAIT: Duration = Duration::from_secs(15);
const CLOSING_POLL: Duration = Duration::from_millis(1);

#[derive(Clone)]
pub enum Database {
    Sqlite(PathBuf),
    Postgres(Box<postgres::Address>),
}

#[derive(Clone)]
pub struct Pool(managed::Pool<Connector>);

/// A connection that goes back to its pool when dropped.
pub type Lease = managed::Object<Connector>;

pub struct Connector {
    database: Database,
    is_read_only: bool,
}

impl Pool {
    /// One connection, so that this process's writers queue fairly here, and not for the lock.
    pub fn for_writing(database: Database) -> Self {
        Self::new(database, false, 1)
    }

    pub fn for_reading(database: Database, connections: usize) -> Self {
        Self::new(database, true, connections)
    }

    fn new(database: Database, is_read_only: bool, connections: usize) -> Self {
        let pool = managed::Pool::builder(Connector {
            database,
            is_read_only,
        });
        let pool = pool.max_size(connections).wait_timeout(Some(WAIT));
        // The connection used last has the statements and pages that will be wanted next.
        let pool = pool.queue_mode(managed::QueueMode::Lifo);
        Self(
            pool.runtime(Runtime::Tokio1)
                .build()
                .expect("a runtime is named"),
        )
    }

    pub fn database(&self) -> &Database {
        &self.0.manager().database
    }

    pub async fn get(&self) -> Result<Lease> {
        self.0.get().await.map_err(|error| match error {
            PoolError::Backend(error) => error,
            PoolError::Closed => Error::Closed,
            _ => Error::Busy,
        })
    }

    /// Closes the idle connections, and waits for the others to be given back.
    pub async fn close(&self) {
        self.0.close();
        while self.0.status().size > 0 {
            tokio::time::sleep(CLOSING_POLL).await;
        }
    }
}

impl managed::Manager for Connector {
    type Type = Connection;
    type Error = Error;

    async fn create(&self) -> Result<Connection> {
        Ok(match &self.database {
            Database::Sqlite(path) => Connection::Sqlite(Sqlite::open(path, self.is_read_only)?),
            // Boxed, or every future that asks for a connection would have room for a handshake.
            Database::Postgres(address) => {
                Connection::Postgres(Box::pin(Postgres::open(address)).await?)
            }
        })
    }

    async fn recycle(&self, connection: &mut Connection, _: &Metrics) -> RecycleResult<Error> {
        let is_sound = match connection {
            Connection::Sqlite(db) => db.is_sound(),
            Connection::Postgres(db) => db.is_sound(),
        };
        is_sound
            .then_some(())
            .ok_or(RecycleError::Backend(Error::Closed))
    }
}
