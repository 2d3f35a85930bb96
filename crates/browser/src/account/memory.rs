//! The device's memory of who is signed in.

use super::{sign_out, stranded};
use crate::{
    Error,
    channel::Channel,
    database::Access,
    device,
    notice::Notice,
    page::local_storage,
    store::{Pass, UserStore},
};
use jobsheet_client::StorageError;
use jobsheet_protocol::Profile;
use jobsheet_wal::{Record, Records, Refusal};
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wasm_bindgen_futures::spawn_local;

const CHANNEL: &str = "jobsheet-account";
/// A copy of [`Current`] in `localStorage`, which usually outlives the loss of IndexedDB.
const SPARE: &str = "jobsheet-sign-in";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SignIn {
    /// New with each sign-in. It is random, so it stays unique if the device's records are lost.
    pub epoch: String,
    pub profile: Profile,
}

/// Who is signed in. The record stays after a sign-out, to tell that from a loss of data.
#[derive(Serialize, Deserialize)]
pub(super) struct Current(pub Option<SignIn>);

impl Record for Current {
    const KEY: &'static str = "sign_in";
}

/// What the device knows at start-up, with no network.
pub enum Remembered {
    SignedIn(SignIn),
    SignedOut,
    /// Nothing at all. The browser may still have the cookie, so try to [`resume`](super::resume).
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

/// `if_empty` is what to tell the user if the device has no database of theirs.
pub(super) async fn remember(profile: Profile, if_empty: Option<Notice>) -> Result<SignIn, Error> {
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
        stranded::forget(records, &sign_in);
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
pub(super) fn check_epoch(records: &Records, sign_in: &SignIn) -> Result<(), Refusal> {
    let is_current = |Current(now)| now.is_some_and(|now| now.epoch == sign_in.epoch);
    let holds = records.get().is_none_or(is_current);
    holds.then_some(()).ok_or(Refusal::Stale)
}

pub(crate) fn current(records: &Records) -> Option<SignIn> {
    records.get::<Current>()?.0
}

pub(super) fn announce(sign_in: Option<&SignIn>) {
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
