//! Noting how much a device has stored. Sending a reply proves nothing: its cursor coming back does.

use super::{
    cursor::{Bookmark, Stage},
    health::REFRESH_MS,
    recognise::{Verdict, recognise},
};
use crate::{
    Error,
    store::{
        self, Connection, Store, delivery,
        devices::{self, Device},
        history::Version,
        lineage,
    },
};
use jobsheet_domain::UserId;
use jobsheet_protocol::{ApiError, Confirmation};

/// The version up to which a device with this cursor has every change. `None` is nothing for sure.
pub fn proven_by(bookmark: Option<Bookmark>, device: &Device) -> Option<Version> {
    let Bookmark { head, place } = bookmark?;
    let place = place.filter(|place| place.stage == Stage::Following)?;
    match place.after == head.version {
        true => Some(place.after),
        // Between pages, a job that changed before this place and again after it is still to come.
        false => device.held_version.map(|held| held.min(place.after)),
    }
}

/// Whether to store `held` would change what the office is told.
pub async fn is_news(
    db: &mut Connection,
    device: &Device,
    held: Option<Version>,
) -> store::Result<bool> {
    match (device.held_version, held) {
        (Some(stored), Some(held)) if stored < held => {
            let changes = delivery::changes_after(db, &[(device.owner, stored)]).await?;
            Ok(changes.iter().any(|change| change.version <= held))
        }
        (stored, held) => Ok(stored != held),
    }
}

/// Writes only news, and now and then to keep [`is_news`] cheap. Nothing here can fail: it must
/// never hold up an outbox.
pub async fn record(store: &Store, device: &mut Device, held: Option<Version>, now_ms: i64) {
    if held == device.held_version {
        return;
    }
    let is_due = now_ms.abs_diff(device.contact_ms) > REFRESH_MS;
    let write = async {
        if is_due || is_news(&mut *store.reader().await?, device, held).await? {
            devices::set_held(store, device.id, held, now_ms).await?;
        }
        Ok::<_, store::Error>(())
    };
    match write.await {
        Ok(()) => device.held_version = held,
        Err(error) => tracing::error!(%error, device = %device.id, "cannot note a delivery"),
    }
}

pub async fn confirm(
    store: &Store,
    user: UserId,
    confirmation: Confirmation,
    now_ms: i64,
) -> Result<(), Error> {
    let mut db = store.reader().await?;
    let device = devices::find(&mut db, confirmation.device).await?;
    let device = device.filter(|device| device.owner == user);
    let mut device = device.ok_or(ApiError::WrongIdentity)?;
    let lineage = lineage::get(&mut db).await?;
    let Verdict::Known(bookmark) = recognise(&mut db, &lineage, &confirmation.cursor).await? else {
        return Err(ApiError::UnknownCursor.into());
    };
    let held = proven_by(Some(bookmark), &device);
    drop(db);
    // A later exchange may have overtaken it.
    if held > device.held_version {
        record(store, &mut device, held, now_ms).await;
    }
    Ok(())
}
