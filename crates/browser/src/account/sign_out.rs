//! Ending a sign-in: on the device at once, and on the server when it can be reached.

use super::{
    COOKIE_LOCK, call,
    memory::{Current, SignIn, announce, check_epoch, current},
};
use crate::{
    Error,
    device::{self, Handle, WAL},
    files,
    lock::Lock,
    store::{Pass, UserStore},
    sync::rebuild,
};
use gloo_net::http::Method;
use jobsheet_client::{StorageError, purge};
use jobsheet_protocol::{Counter, paths};
use jobsheet_wal::{Records, Refusal, Step, Task};
use wasm_bindgen_futures::spawn_local;

/// Ends the sign-in in the same transaction that logs the rest of the work.
pub(crate) async fn begin(
    sign_in: &SignIn,
    discard_through: Option<Counter>,
    also: &dyn Fn(&mut Records),
) -> Result<Handle, Error> {
    let task = Task::SignOut {
        database: sign_in.database(),
        epoch: sign_in.epoch.clone(),
        discard_through,
    };
    let end = |records: &mut Records| {
        // A thawed tab must not sign the next user out.
        check_epoch(records, sign_in)?;
        records.put(&Current(None));
        also(records);
        Ok(())
    };
    WAL.begin(task, &end).await
}

/// Resolves once the device is clear. The server is told by the recovery after that, so that no
/// tab waiting for the purge also waits for the network.
pub(crate) async fn advance(mut handle: Handle) -> Result<(), Error> {
    if handle.is_critical() {
        let outcome = clear_device(&mut handle).await;
        if outcome
            .as_ref()
            .is_err_and(|e| matches!(e, Error::Storage(_)))
        {
            // A failing disk is no reason to leave the session alive as well.
            spawn_local(async { drop(end_session().await) });
        }
        return handle.release(outcome).await;
    }
    spawn_local(async move {
        let outcome = match end_session().await {
            Ok(()) => handle.commit().await,
            failure => failure,
        };
        let _ = handle.release(outcome).await;
    });
    Ok(())
}

async fn clear_device(handle: &mut Handle) -> Result<(), Error> {
    let Task::SignOut {
        database,
        epoch,
        discard_through,
    } = handle.task().clone()
    else {
        return Err(Refusal::InvalidTransition.into());
    };
    // A new sign-in announces itself.
    if current(&device::read().await?).is_none() {
        announce(None);
    }
    let store = UserStore::open(&database, Pass::Purging(&epoch), Box::new(|| ())).await?;
    if handle.step() == Step::Begun {
        store.claim(Some(Pass::SignedIn(&epoch))).await?;
        handle.record(Step::Fenced).await?;
    }
    match clear(&store, &database, discard_through).await {
        // The user has signed in again, and the database is that sign-in's. Or it is empty.
        Err(Error::Storage(StorageError::SignedOut | StorageError::Cleared)) => {}
        outcome => outcome?,
    }
    handle.record(Step::Purged).await
}

async fn clear(
    store: &UserStore,
    database: &str,
    discard_through: Option<Counter>,
) -> Result<(), Error> {
    if discard_through.is_some() {
        for (name, _) in store.drafts().await? {
            store.save_draft(&name, None).await?;
        }
        files::remove_all(database).await?;
    }
    purge(store, discard_through).await?;
    rebuild::cancel(database).await
}

/// Has the server end the session of the cookie, unless someone is signed in.
pub(super) async fn end_session() -> Result<(), Error> {
    let _cookie = Lock::acquire(COOKIE_LOCK).await;
    // Signing in ends whatever session the browser had.
    if current(&device::read().await?).is_none() {
        let ended = call::<()>(Method::DELETE, paths::SESSION, None).await;
        ended.map_err(|_| Error::Unreachable)?;
    }
    Ok(())
}
