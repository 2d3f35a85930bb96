//! Argon2id, kept off the async threads and to a bounded amount of memory.

use crate::Error;
use argon2::{
    Argon2,
    password_hash::{self, PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use jobsheet_protocol::ApiError;
use std::{sync::Arc, time::Duration};
use tokio::sync::Semaphore;

/// Each takes a core and 19 MiB.
const HASHES_AT_ONCE: usize = 2;
const QUEUE_TIMEOUT: Duration = Duration::from_secs(10);

/// Clones share one queue.
#[derive(Clone)]
pub struct Hasher(Arc<Semaphore>);

impl Default for Hasher {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(HASHES_AT_ONCE)))
    }
}

impl Hasher {
    pub async fn hash(&self, password: String) -> Result<String, Error> {
        self.in_turn(move |argon2| Ok(argon2.hash_password(password.as_bytes())?.to_string()))
            .await
    }

    /// Does the same work when there is no hash, so that timing does not reveal who has an account.
    pub async fn verify(&self, password: String, stored: Option<String>) -> Result<bool, Error> {
        let Some(stored) = stored else {
            return self.hash(password).await.map(|_| false);
        };
        self.in_turn(move |argon2| {
            let stored = PasswordHash::new(&stored)?;
            Ok(argon2.verify_password(password.as_bytes(), &stored).is_ok())
        })
        .await
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        work: impl FnOnce(Argon2) -> password_hash::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let queued = self.0.clone().acquire_owned();
        let Ok(Ok(turn)) = tokio::time::timeout(QUEUE_TIMEOUT, queued).await else {
            return Err(ApiError::Unavailable.into());
        };
        let task = tokio::task::spawn_blocking(move || {
            // Held in here, as the work goes on even if the client hangs up.
            let _turn = turn;
            work(Argon2::default())
        });
        Ok(task.await??)
    }
}
