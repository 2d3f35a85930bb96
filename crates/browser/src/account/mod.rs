//! Signing in and out.

mod memory;
pub(crate) mod sign_out;
pub(crate) mod stranded;

pub(crate) use memory::current;
pub use memory::{Remembered, SignIn, on_change, remembered};
pub use stranded::Stranded;

use crate::{Error, boot_check, device, lock::Lock, notice::Notice, remote::call};
use gloo_net::http::Method;
use jobsheet_client::StorageError;
use jobsheet_protocol::{ApiError, Credentials, Joining, PasswordChange, Setup, Welcome, paths};
use memory::{Current, remember};

/// Held while the cookie may change, so that an old sign-out cannot end a new sign-in.
const COOKIE_LOCK: &str = "jobsheet-cookie";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccountError {
    Unreachable,
    Refused(ApiError),
    NotStored(StorageError),
}

impl From<Error> for AccountError {
    fn from(error: Error) -> Self {
        Self::NotStored(error.into())
    }
}

pub async fn welcome() -> Result<Welcome, AccountError> {
    call(Method::GET, paths::WELCOME, None).await
}

pub async fn sign_in(credentials: &Credentials) -> Result<SignIn, AccountError> {
    enter(paths::SESSION, serde_json::to_string(credentials).ok()).await
}

pub async fn set_up(setup: &Setup) -> Result<SignIn, AccountError> {
    enter(paths::SETUP, serde_json::to_string(setup).ok()).await
}

pub async fn join(joining: &Joining) -> Result<SignIn, AccountError> {
    enter(paths::JOIN, serde_json::to_string(joining).ok()).await
}

pub async fn change_password(change: &PasswordChange) -> Result<(), AccountError> {
    call(
        Method::PUT,
        paths::PASSWORD,
        serde_json::to_string(change).ok(),
    )
    .await
}

/// Picks up the sign-in that the cookie still holds, on a device that has lost all else.
pub async fn resume() -> Option<SignIn> {
    let profile = call(Method::GET, paths::SESSION, None).await.ok()?;
    let _cookie = Lock::acquire(COOKIE_LOCK).await;
    // Someone has signed in or out meanwhile.
    if device::read().await.ok()?.get::<Current>().is_some() {
        return None;
    }
    remember(profile, Some(Notice::Cleared)).await.ok()
}

async fn enter(path: &str, form: Option<String>) -> Result<SignIn, AccountError> {
    let _cookie = Lock::acquire(COOKIE_LOCK).await;
    let profile = call(Method::POST, path, form).await?;
    // This may have been the version's first chance to migrate.
    let stored = remember(profile, None).await;
    Ok(stored.inspect_err(|_| boot_check::fail())?)
}
