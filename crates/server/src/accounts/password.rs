//! Argon2id, kept off the async threads and to a bounded amount of memory.

use crate::Error;
use argon2::{
    Argon2,
    password_hash::{self, PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use jobsheet_protocol::ApiError;
use std::time::Duration;
use tokio::sync::Semaphore;

/// Each takes a core and 19 MiB.
static HASHERS: Semaphore = Semaphore::const_new(2);
const QUEUE_TIMEOUT: Duration = Duration::from_secs(10);

pub async fn hash(password: String) -> Result<String, Error> {
    in_turn(move |argon2| Ok(argon2.hash_password(password.as_bytes())?.to_string())).await
}

/// Does the same work when there is no hash, so that timing does not reveal who has an account.
pub async fn verify(password: String, stored: Option<String>) -> Result<bool, Error> {
    let Some(stored) = stored else {
        return hash(password).await.map(|_| false);
    };
    in_turn(move |argon2| {
        let stored = PasswordHash::new(&stored)?;
        Ok(argon2.verify_password(password.as_bytes(), &stored).is_ok())
    })
    .await
}

async fn in_turn<T: Send + 'static>(
    work: impl FnOnce(Argon2) -> password_hash::Result<T> + Send + 'static,
) -> Result<T, Error> {
    let Ok(Ok(turn)) = tokio::time::timeout(QUEUE_TIMEOUT, HASHERS.acquire()).await else {
        return Err(ApiError::Unavailable.into());
    };
    let task = tokio::task::spawn_blocking(move || {
        // Held in here, as the work goes on even if the client hangs up.
        let _turn = turn;
        work(Argon2::default())
    });
    Ok(task.await??)
}
