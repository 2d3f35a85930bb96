//! What has reached each device, and how each stands. Times are the server's.

use crate::Cursor;
use jobsheet_domain::{DeviceId, JobId, UserId};
use serde::{Deserialize, Serialize};

/// A device's word that it has stored the reply that carried `cursor`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confirmation {
    pub device: DeviceId,
    pub cursor: Cursor,
}

/// What has yet to reach one engineer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undelivered {
    pub engineer: UserId,
    /// Of the device that is behind. `None` if no device is signed in.
    pub contact_ms: Option<i64>,
    /// No device is signed in, or one has yet to finish its first sync.
    pub lacks_all: bool,
    /// Those that someone else has changed, including any that are no longer the engineer's.
    pub jobs: Vec<JobId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceSummary {
    pub id: DeviceId,
    pub user: UserId,
    pub is_signed_in: bool,
    pub contact_ms: i64,
    /// `None` until the device reports.
    pub health: Option<ReportedHealth>,
}

/// How a device stood after an exchange.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportedHealth {
    pub queue_depth: i64,
    pub oldest_ms: Option<i64>,
    pub repairs: i64,
    /// The device's own text, which may hold any character.
    pub app_version: String,
    pub reported_ms: i64,
}
