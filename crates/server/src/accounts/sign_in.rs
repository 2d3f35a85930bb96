//! From a password to a session.

use super::{
    fold_email,
    password::Hasher,
    secret,
    throttle::{Attempt, Throttle},
};
use crate::{
    Error,
    clock::DAY_MS,
    store::{
        Store,
        sessions::{self, Session},
        users::{self, Account},
    },
};
use jobsheet_protocol::{ApiError, Credentials};
use std::net::IpAddr;

/// How long a session outlives its last renewal.
pub const SESSION_MS: i64 = 30 * DAY_MS;
/// How long past its expiry a revoked session is still known as one.
pub const REVOKED_MS: i64 = 365 * DAY_MS;
/// Renewing is a write, so it happens no more often than this.
const RENEWAL_MS: i64 = DAY_MS;

/// Where a sign-in comes from.
pub struct Visitor {
    pub address: IpAddr,
    /// What the browser offers as its [`browser_pass`].
    pub pass: Option<String>,
}

/// Shows that a browser once knew the password. It signs nobody in: it only sets the browser
/// apart for throttling. The hash's random salt makes it unguessable, and a reset revokes it.
pub fn browser_pass(account: &Account) -> String {
    secret::digest(&account.password_hash)
}

pub async fn check(
    store: &Store,
    hasher: &Hasher,
    throttle: &Throttle,
    credentials: Credentials,
    visitor: &Visitor,
    now_ms: i64,
) -> Result<Account, Error> {
    let email = fold_email(&credentials.email);
    let account = users::by_email(&mut *store.reader().await?, &email).await?;
    let passes = visitor
        .pass
        .as_ref()
        .zip(account.as_ref().map(browser_pass));
    let attempt = Attempt {
        email: &email,
        address: visitor.address,
        is_known_browser: passes.is_some_and(|(offered, pass)| secret::matches(offered, &pass)),
    };
    throttle.charge(&attempt, now_ms)?;
    let stored = account.as_ref().map(|found| found.password_hash.clone());
    let is_right = hasher.verify(credentials.password, stored).await?;
    let Some(account) = account.filter(|_| is_right) else {
        // The email is left out: people type passwords into that field.
        tracing::warn!(address = %visitor.address, "sign-in failed");
        return Err(ApiError::WrongCredentials.into());
    };
    throttle.refund(&attempt);
    // Only now, so that a stranger cannot tell which accounts are disabled.
    if account.person.is_disabled {
        return Err(ApiError::Disabled.into());
    }
    Ok(account)
}

/// Returns the new session's token.
pub async fn start(store: &Store, account: &Account, now_ms: i64) -> Result<String, Error> {
    let token = secret::new_token();
    let session = Session {
        token_hash: secret::digest(&token),
        expires_ms: now_ms + SESSION_MS,
        account: account.clone(),
    };
    if !sessions::start(store, &session, now_ms).await? {
        return Err(ApiError::WrongCredentials.into());
    }
    tracing::info!(user = %account.person.id, "signed in");
    Ok(token)
}

/// Extends the session if that is due, and says whether it did. A failure can wait for next time.
pub async fn renew(store: &Store, session: &Session, now_ms: i64) -> bool {
    let expires_ms = now_ms + SESSION_MS;
    if expires_ms - session.expires_ms < RENEWAL_MS {
        return false;
    }
    let extended = sessions::extend(store, &session.token_hash, expires_ms).await;
    extended
        .inspect_err(|error| tracing::error!(%error, "cannot renew a session"))
        .is_ok()
}
