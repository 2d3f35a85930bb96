//! Something that happened to the device and that its user has yet to be told.

use crate::{Error, device};
use jobsheet_wal::Record;
use serde::{Deserialize, Serialize};

/// Stored with the change that it reports, so that no reload or crash loses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The browser or the user deleted what was stored.
    Cleared,
    /// The office signed the device out.
    Revoked,
    /// The office disabled the user's account.
    Disabled,
    /// An update did not start.
    RolledBack,
}

impl Record for Notice {
    const KEY: &'static str = "notice";
}

pub async fn pending() -> Option<Notice> {
    device::read().await.ok()?.get()
}

pub async fn dismiss() -> Result<(), Error> {
    device::edit(&|records| records.remove(Notice::KEY)).await
}
