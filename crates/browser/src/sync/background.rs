//! Delivering the outbox and its photos from the service worker, while the app is closed.

use super::{Listener, Tab};
use crate::{Error, account, device, runtime};
use jobsheet_client::{Drainer, Next, SyncFailure, Uploader};
use jobsheet_manifest::Version;
use std::rc::Rc;

struct NoScreen;

impl Listener for NoScreen {}

/// Fails if the browser should try again later.
pub async fn drain(version: String) -> Result<(), Error> {
    runtime::set_version(Version(version));
    let Some(sign_in) = account::current(&device::read().await?) else {
        return Ok(());
    };
    let tab = Tab::open(sign_in, Rc::new(NoScreen)).await?;
    let mut drainer = Drainer::named(runtime::name());
    let has_work = || tab.client.state().moving_count() > 0;
    let mut uploader = Uploader::default();
    let mut drain = async || {
        while has_work() && tab.round(&mut drainer, &|_| ()).await == Next::AT_ONCE {}
        drainer.status().failure.is_none()
    };
    // By turns, as the browser may stop the worker at any moment.
    while drain().await && has_work() && tab.upload(&mut uploader).await == Next::AT_ONCE {}
    let needs_user = matches!(
        drainer.status().failure,
        Some(
            SyncFailure::SignedOut
                | SyncFailure::Revoked
                | SyncFailure::Disabled
                | SyncFailure::OtherFirm
                | SyncFailure::Outdated
        )
    );
    match has_work() && !needs_user {
        true => Err(Error::Undelivered),
        false => Ok(()),
    }
}
