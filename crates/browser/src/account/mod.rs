//! Signing in, and the device's memory of who is signed in.

pub(crate) mod sign_out;

use crate::{
    Error,
    channel::Channel,
    device, http,
    lock::Lock,
    notice::Notice,
    page::local_storage,
    store::{Pass, UserStore},
};
use gloo_net::http::Method;
use gloo_timers::future::TimeoutFuture;
use jobsheet_client::StorageError;
use jobsheet_protocol::{ApiError, Credentials, Profile, Setup, Welcome, paths};
use jobsheet_wal::{Record, Records};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use uuid::Uuid;

const CHANNEL: &str = "jobsheet-account";
/// Held while the cookie may change, so that an old sign-out cannot end a new sign-in.
const COOKIE_LOCK: &str = "jobsheet-cookie";
/// In `localStorage`, which usually outlives the loss of IndexedDB.
const WAS_SIGNED_IN: &str = "jobsheet-signed-in";
const RESUME_RETRY_MS: u32 = 3_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccountError {
    Unreachable,
    Refused(ApiError),
    NotStored(StorageError),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SignIn {
    /// New with each sign-in. It is random, so it stays unique if the device's records are lost.
    pub epoch: String,
    pub profile: Profile,
}

/// Who is signed in. The record stays after a sign-out, to tell that from a loss of data.
#[derive(Serialize, Deserialize)]
struct Current(Option<SignIn>);

impl Record for Current {
    const KEY: &'static str = "sign_in";
}

/// What the device knows at start-up, with no network.
pub enum Remembered {
    SignedIn(SignIn),
    SignedOut,
    /// Nothing at all. The browser may still have the cookie, so try to [`resume`].
    Nothing {
        was_cleared: bool,
    },
}

thread_local! {
    /// One for the tab, as a channel does not hear its own messages.
    static CHANGES: Channel<Option<String>> = Channel::new(CHANNEL);
}

impl SignIn {
    /// Names everything on the device that is this user's alone.
    pub fn database(&self) -> String {
        database(&self.profile)
    }
}

impl From<Error> for AccountError {
    fn from(error: Error) -> Self {
        Self::NotStored(error.into())
    }
}

pub fn remembered(records: &Records) -> Remembered {
    let Some(Current(sign_in)) = records.get() else {
        return match was_signed_in() {
            Some(false) => Remembered::SignedOut,
            known => Remembered::Nothing {
                was_cleared: known.is_some(),
            },
        };
    };
    note_signed_in(sign_in.is_some());
    sign_in.map_or(Remembered::SignedOut, Remembered::SignedIn)
}

/// Calls `follow` with the new epoch whenever another tab signs someone in or out.
pub fn on_change(follow: impl Fn(Option<String>) + 'static) {
    CHANGES.with(|changes| changes.listen(follow).forget());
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

/// Picks up the sign-in that the cookie still holds, on a device that has lost its records.
pub async fn resume() -> Option<SignIn> {
    let profile = loop {
        match call(Method::GET, paths::SESSION, None).await {
            Err(AccountError::Unreachable) if was_signed_in().is_some() => {}
            outcome => break outcome.ok()?,
        }
        TimeoutFuture::new(RESUME_RETRY_MS).await;
    };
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
    Ok(remember(profile, None).await?)
}

/// `if_empty` is what to tell the user if the device has no database of theirs.
async fn remember(profile: Profile, if_empty: Option<Notice>) -> Result<SignIn, Error> {
    let name = database(&profile);
    let (same_user, other_user) = match current(&device::read().await?) {
        Some(earlier) if earlier.database() == name => (Some(earlier), None),
        earlier => (None, earlier),
    };
    // A sign-in that merely expired goes on, so its tabs need not reload.
    let epoch = same_user.map_or_else(|| Uuid::new_v4().to_string(), |earlier| earlier.epoch);
    let store = UserStore::open(&name, Pass::SignedIn(&epoch), Box::new(|| ())).await?;
    let had_database = store.claim(None).await?;
    let sign_in = SignIn { epoch, profile };
    let enter = |records: &mut Records| {
        records.put(&Current(Some(sign_in.clone())));
        match if_empty.filter(|_| !had_database) {
            Some(notice) => records.put(&notice),
            None => records.remove(Notice::KEY),
        }
    };
    match other_user {
        // Recovery redoes whatever fails after the beginning.
        Some(other) => drop(sign_out::advance(sign_out::begin(&other, None, &enter).await?).await),
        None => device::edit(&enter).await?,
    }
    announce(Some(&sign_in));
    Ok(sign_in)
}

pub(crate) fn current(records: &Records) -> Option<SignIn> {
    records.get::<Current>()?.0
}

fn announce(sign_in: Option<&SignIn>) {
    note_signed_in(sign_in.is_some());
    CHANGES.with(|changes| changes.send(&sign_in.map(|it| it.epoch.clone())));
}

fn database(profile: &Profile) -> String {
    format!("jobsheet-{}-{}", profile.firm, profile.user.id)
}

fn was_signed_in() -> Option<bool> {
    let stored = local_storage()?.get_item(WAS_SIGNED_IN).ok()??;
    Some(stored == "true")
}

fn note_signed_in(is_signed_in: bool) {
    if let Some(storage) = local_storage() {
        let _ = storage.set_item(WAS_SIGNED_IN, &is_signed_in.to_string());
    }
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
