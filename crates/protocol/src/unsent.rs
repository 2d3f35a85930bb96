//! The file that carries a device's work to the office when the device cannot.

use crate::Envelope;
use jobsheet_domain::{DeviceId, FirmId, UserId};
use serde::{Deserialize, Serialize};

pub const UNSENT_FORMAT: &str = "jobsheet-unsent-work/1";

/// `A` is an attention item. The browser adds `images`: the photos' files in base64, by digest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnsentWork<A> {
    pub format: String,
    pub firm: FirmId,
    pub user: UserId,
    pub device: DeviceId,
    /// The outbox, in order.
    pub waiting: Vec<Waiting>,
    pub rejected: Vec<A>,
    /// Stored records that the app could not decode, as they are.
    pub unreadable: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waiting {
    /// Of the job or record.
    pub title: String,
    pub intent: Envelope,
    /// The user has asked that it never be applied.
    pub is_withdrawing: bool,
}
