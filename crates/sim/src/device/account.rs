//! Signing in, and the steps of a sign-out.

use super::{
    App, Page,
    database::{Database, Pass},
    log::{Error, Owner, failed},
    rebuild,
};
use crate::{Check, network::Cargo, office::Request, oracle::Cause};
use jobsheet_client::{StorageError, purge};
use jobsheet_protocol::{Counter, Profile, paths};
use jobsheet_wal::{Host, Record, Records, Refusal, Step, Task, Trouble};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const DATABASE: &str = "jobs";
const UNREACHABLE: Error = Error::Failed(Trouble::Unreachable);

#[derive(Clone, Serialize, Deserialize)]
pub struct SignIn {
    pub epoch: u32,
    pub profile: Profile,
}

impl Record for SignIn {
    const KEY: &'static str = "sign_in";
}

impl Page {
    pub async fn current(self: &Rc<Self>) -> Result<Option<SignIn>, Error> {
        Ok(self.log().0.read().await?.get())
    }

    /// With `is_expired`, the server is asked even though the device has someone signed in.
    pub async fn sign_in(self: &Rc<Self>, is_expired: bool) -> Result<SignIn, Error> {
        let _cookie = self.device.cookie_lock.lock().await;
        if let Some(current) = self.current().await?.filter(|_| !is_expired) {
            return Ok(current);
        }
        let owner = self.device.owner;
        let response = self.send(Request::sign_in(owner), Cargo::Other).await;
        let response = response.ok_or(UNREACHABLE)?;
        let profile = serde_json::from_str(&response.answer.body).map_err(|_| UNREACHABLE)?;
        self.device.cookies.replace(response.cookies_of(owner));
        if let Some(current) = self.current().await? {
            return Ok(current);
        }
        let epoch = self.device.requests.get();
        self.database(Pass::SignedIn(epoch)).claim(None).await;
        let sign_in = SignIn { epoch, profile };
        let log = self.log();
        let remember = log.update(|log| {
            log.records.put(&sign_in);
            Ok(())
        });
        remember.await?;
        self.trace(|| format!("signs in as {}, epoch {epoch}", owner.name));
        Ok(sign_in)
    }

    pub(super) fn database(self: &Rc<Self>, pass: Pass) -> Database {
        let page = Rc::clone(self);
        Database { page, pass }
    }
}

impl App {
    /// Unsent work stays for the next sign-in, unless the user `discards` what this tab shows.
    pub async fn sign_out(&self, discards: bool) {
        let page = &self.page;
        let discard_through = discards.then(|| self.client.state().last_counter());
        page.trace(|| format!("signs out, discarding through {discard_through:?}"));
        let task = Task::SignOut {
            database: DATABASE.into(),
            epoch: self.epoch.to_string(),
            discard_through,
        };
        let end = |records: &mut Records| {
            let current = records.get::<SignIn>().filter(|it| it.epoch == self.epoch);
            current.ok_or(Refusal::Stale)?;
            records.remove(SignIn::KEY);
            Ok(())
        };
        match page.log().begin(task, &end).await {
            Ok(handle) => drop(advance(Owner::new(page, handle)).await),
            Err(Error::Refused(_)) => {}
            Err(Error::Failed(_)) => return,
        }
        page.close();
    }
}

pub async fn advance(mut owner: Owner) -> Result<(), Error> {
    let outcome = match owner.handle.is_critical() {
        true => clear_device(&mut owner).await,
        false => end_session(&mut owner).await,
    };
    owner.handle.release(outcome).await
}

async fn clear_device(owner: &mut Owner) -> Result<(), Error> {
    let Task::SignOut {
        epoch,
        discard_through,
        ..
    } = owner.handle.task().clone()
    else {
        return Err(Refusal::InvalidTransition.into());
    };
    let epoch = epoch.parse().expect("an epoch is a number");
    let database = owner.page.database(Pass::Purging(epoch));
    if owner.handle.step() == Step::Begun {
        database.claim(Some(Pass::SignedIn(epoch))).await;
        owner.record(Step::Fenced).await?;
    }
    match clear(&database, discard_through).await {
        Ok(()) => rebuild::cancel(&owner.page).await?,
        // The user has signed in again, and the database is that sign-in's.
        Err(StorageError::SignedOut) => {}
        Err(error) => return Err(failed(error)),
    }
    owner.record(Step::Purged).await
}

async fn clear(database: &Database, discard_through: Option<Counter>) -> Result<(), StorageError> {
    let (page, device) = (&database.page, &database.page.device);
    let cause = Cause::SignOut { discard_through };
    page.because(cause, purge(database, discard_through))
        .await?;
    if device.pass.get() == Some(database.pass) {
        let is_clear = device.store.0.borrow().packs.is_empty();
        let complaint = || format!("{} holds jobs after its sign-out", device.name);
        page.world.journal.check(Check::Scope, is_clear, complaint);
    }
    Ok(())
}

async fn end_session(owner: &mut Owner) -> Result<(), Error> {
    let page = Rc::clone(&owner.page);
    let cookie = page.device.cookie_lock.lock().await;
    if page.current().await?.is_none() {
        let request = Request::new("DELETE", paths::SESSION, Vec::new());
        let response = page.send(request, Cargo::Other).await;
        let ended = response.filter(|it| it.answer.body == "null");
        ended.ok_or(UNREACHABLE)?;
        page.device.cookies.take();
    }
    drop(cookie);
    owner.commit(&|_| ()).await
}
