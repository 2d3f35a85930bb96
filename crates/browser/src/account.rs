//! Signing in and out, and the device's memory of who is signed in.

use crate::{
    channel::Channel,
    device::{DeviceRecord, DeviceStore},
    http,
};
use gloo_net::http::Method;
use jobsheet_client::StorageError;
use jobsheet_domain::UserId;
use jobsheet_protocol::{ApiError, Credentials, Profile, Setup, Welcome, paths};
use serde::{Serialize, de::DeserializeOwned};

const CHANNEL: &str = "jobsheet-account";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccountError {
    Unreachable,
    Refused(ApiError),
    NotStored(StorageError),
}

impl DeviceRecord for Profile {
    const KEY: &'static str = "profile";
}

thread_local! {
    /// One for the tab, as a channel does not hear its own messages.
    static CHANGES: Channel<Option<UserId>> = Channel::new(CHANNEL);
}

/// Who last signed in here and has not signed out. Needs no network.
pub async fn remembered() -> Result<Option<Profile>, StorageError> {
    DeviceStore::default().get().await
}

/// Calls `follow` whenever another tab signs someone in or out.
pub fn on_change(follow: impl Fn(Option<UserId>) + 'static) {
    CHANGES.with(|changes| changes.listen(follow).forget());
}

pub async fn welcome() -> Result<Welcome, AccountError> {
    call(Method::GET, paths::WELCOME, None).await
}

pub async fn sign_in(credentials: &Credentials) -> Result<Profile, AccountError> {
    enter(paths::SESSION, credentials).await
}

pub async fn set_up(setup: &Setup) -> Result<Profile, AccountError> {
    enter(paths::SETUP, setup).await
}

/// Needs the server, which alone can end the sign-in.
pub async fn sign_out() -> Result<(), AccountError> {
    match call(Method::DELETE, paths::SESSION, None).await {
        Ok(()) | Err(AccountError::Refused(ApiError::SignedOut)) => remember(None).await,
        Err(error) => Err(error),
    }
}

async fn enter(path: &str, form: &impl Serialize) -> Result<Profile, AccountError> {
    let profile: Profile = call(Method::POST, path, serde_json::to_string(form).ok()).await?;
    remember(Some(profile.clone())).await?;
    Ok(profile)
}

async fn remember(profile: Option<Profile>) -> Result<(), AccountError> {
    let user = profile.as_ref().map(|profile| profile.user.id);
    let stored = DeviceStore::default().update(|_| profile).await;
    stored.map_err(AccountError::NotStored)?;
    CHANGES.with(|changes| changes.send(&user));
    Ok(())
}

async fn call<T: DeserializeOwned>(
    method: Method,
    path: &str,
    json: Option<String>,
) -> Result<T, AccountError> {
    let answer = http::call(method, path, json).await;
    let answer = answer.ok_or(AccountError::Unreachable)?;
    match answer.api_error() {
        Some(error) => Err(AccountError::Refused(error)),
        None if answer.status != 200 => Err(AccountError::Unreachable),
        None => serde_json::from_str(&answer.body).map_err(|_| AccountError::Unreachable),
    }
}
