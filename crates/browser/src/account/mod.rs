//! Signing in, and the device's memory of who is signed in.

pub(crate) mod sign_out;

use crate::{
    Error,
    channel::Channel,
    database::Access,
    device, http,
    lock::Lock,
    notice::Notice,
    page::local_storage,
    store::{Pass, UserStore},
};
use gloo_net::http::Method;
use jobsheet_client::StorageError;
use jobsheet_protocol::{ApiError, Credentials, Profile, Setup, Welcome, paths};
use jobsheet_wal::{Record, Records, Refusal};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use uuid::Uuid;
use wasm_bindgen_futures::spawn_local;

const CHANNEL: &str = "jobsheet-account";
/// Held while the cookie may change, so that an old sign-out cannot end a new sign-in.
const COOKIE_LOCK: &str = "jobsheet-cookie";
/// A copy of [`Current`] in `localStorage`, which usually outlives the loss of IndexedDB.
const SPARE: &str = "jobsheet-sign-in";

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
    Nothing,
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

pub async fn remembered(records: &Records) -> Remembered {
    let (stored, spare) = (records.get::<Current>(), spare());
    let is_lost = stored.is_none();
    let Some(Current(sign_in)) = stored.or(spare) else {
        return Remembered::Nothing;
    };
    match &sign_in {
        Some(_) if is_lost => {
            let restore = |records: &mut Records| {
                let found = records.get::<Current>();
                records.put(&found.unwrap_or(Current(sign_in.clone())));
            };
            // If this fails, so will opening the user's database, which says why.
            let _ = device::edit(&restore).await;
        }
        // The sign-out may have been lost before it reached the server.
        None if is_lost => spawn_local(async { drop(sign_out::end_session().await) }),
        _ => keep_spare(sign_in.as_ref()),
    }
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
    Ok(remember(profile, None).await?)
}

/// `if_empty` is what to tell the user if the device has no database of theirs.
async fn remember(profile: Profile, if_empty: Option<Notice>) -> Result<SignIn, Error> {
    let (name, earlier) = (database(&profile), current(&device::read().await?));
    let (same_user, other_user) = match earlier {
        Some(earlier) if earlier.database() == name => (Some(earlier), None),
        earlier => (None, earlier),
    };
    if let Some(SignIn { epoch, .. }) = same_user {
        let profile = profile.clone();
        if let Some(renewed) = renew(SignIn { epoch, profile }).await? {
            return Ok(renewed);
        }
    }
    let epoch = Uuid::new_v4().to_string();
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

/// A sign-in that merely expired keeps its epoch, so its tabs need not reload. Gives `None` if
/// that epoch is over after all.
async fn renew(sign_in: SignIn) -> Result<Option<SignIn>, Error> {
    let pass = Pass::SignedIn(&sign_in.epoch);
    let store = UserStore::open(&sign_in.database(), pass, Box::new(|| ())).await?;
    if store.drafts().await == Err(StorageError::SignedOut) {
        return Ok(None);
    }
    let update = |records: &mut Records| {
        check_epoch(records, &sign_in)?;
        records.put(&Current(Some(sign_in.clone())));
        Ok(())
    };
    match device::write(Access::Write, &update).await {
        Err(Error::Refused(_)) => return Ok(None),
        outcome => outcome?,
    }
    announce(Some(&sign_in));
    Ok(Some(sign_in))
}

/// Refuses a sign-in that is over. A lost record does not end one.
fn check_epoch(records: &Records, sign_in: &SignIn) -> Result<(), Refusal> {
    let is_current = |Current(now)| now.is_some_and(|now| now.epoch == sign_in.epoch);
    let holds = records.get().is_none_or(is_current);
    holds.then_some(()).ok_or(Refusal::Stale)
}

pub(crate) fn current(records: &Records) -> Option<SignIn> {
    records.get::<Current>()?.0
}

fn announce(sign_in: Option<&SignIn>) {
    keep_spare(sign_in);
    CHANGES.with(|changes| changes.send(&sign_in.map(|it| it.epoch.clone())));
}

fn database(profile: &Profile) -> String {
    format!("jobsheet-{}-{}", profile.firm, profile.user.id)
}

fn spare() -> Option<Current> {
    serde_json::from_str(&local_storage()?.get_item(SPARE).ok()??).ok()
}

fn keep_spare(sign_in: Option<&SignIn>) {
    if let (Some(storage), Ok(json)) = (local_storage(), serde_json::to_string(&sign_in)) {
        let _ = storage.set_item(SPARE, &json);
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
