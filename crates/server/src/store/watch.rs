//! Learning that the history may have grown, whichever process added to it.

use super::{
    Store,
    sql::{
        Database,
        postgres::{Address, Listener},
    },
};
use std::time::Duration;
use tokio::time::sleep;

/// SQLite cannot say when another process has committed.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// For a connection that neither fails nor passes notifications on, as through some poolers.
const BACKSTOP_INTERVAL: Duration = Duration::from_secs(30);
const RECONNECT_DELAY: Duration = Duration::from_millis(500);

#[derive(PartialEq, Eq)]
pub enum Wake {
    /// There may be new commits.
    Hint,
    /// The database was out of reach, and what answers now may be a standby with less history.
    Reconnected,
}

/// A process has only one, as its own commits wake one waiter.
pub struct Watch<'a> {
    store: &'a Store,
    listener: Option<Listener>,
}

impl Store {
    pub fn watch(&self) -> Watch<'_> {
        Watch {
            store: self,
            listener: None,
        }
    }
}

impl Watch<'_> {
    /// No commit goes by without this resolving after it.
    pub async fn next(&mut self) -> Wake {
        let Database::Postgres(address) = self.store.writer.database() else {
            tokio::select! {
                () = self.store.committed() => {}
                () = sleep(POLL_INTERVAL) => {}
            }
            return Wake::Hint;
        };
        let Some(listener) = &mut self.listener else {
            self.listener = Some(listen(address).await);
            // For whatever committed before the listening began.
            return Wake::Hint;
        };
        if let Ok(Err(_)) = tokio::time::timeout(BACKSTOP_INTERVAL, listener.next()).await {
            tracing::warn!("lost the connection to the database");
            self.listener = Some(listen(address).await);
            tracing::info!("connected to the database again");
            return Wake::Reconnected;
        }
        Wake::Hint
    }
}

async fn listen(address: &Address) -> Listener {
    let mut is_logged = false;
    loop {
        match Listener::open(address).await {
            Ok(listener) => return listener,
            Err(error) if !is_logged => tracing::error!(%error, "cannot listen for commits"),
            Err(_) => {}
        }
        is_logged = true;
        sleep(RECONNECT_DELAY).await;
    }
}
