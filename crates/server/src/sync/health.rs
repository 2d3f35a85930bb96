//! Keeping what a device says of itself, at no cost to an ordinary exchange.

use crate::store::{
    Store,
    devices::{self, Device},
};
use jobsheet_protocol::{DeviceHealth, ReportedHealth};

/// A report that says nothing new is stored only once the last is older than this.
pub const REFRESH_MS: u64 = 5 * 60 * 1_000;
const VERSION_CHARS: usize = 64;

/// `receipts` is how many of the reported entries this exchange has answered. Nothing here can
/// fail: a report must never hold up an outbox.
pub async fn record(
    store: &Store,
    device: &Device,
    report: &DeviceHealth,
    receipts: usize,
    now_ms: i64,
) {
    let receipts = u32::try_from(receipts).unwrap_or(u32::MAX);
    let left = report.queue_depth.saturating_sub(receipts);
    let age_ms = report.oldest_age_ms.filter(|_| left > 0);
    let health = ReportedHealth {
        queue_depth: left.into(),
        oldest_ms: age_ms.map(|age_ms| now_ms - age_ms.max(0).min(now_ms)),
        repairs: report.repairs.into(),
        app_version: report.app_version.chars().take(VERSION_CHARS).collect(),
        reported_ms: now_ms,
    };
    let stored = device.health.as_ref();
    if stored.is_none_or(|stored| is_news(&health, stored))
        && let Err(error) = devices::set_health(store, device.id, &health).await
    {
        tracing::error!(%error, device = %device.id, "cannot store a device's health");
    }
}

/// `oldest_ms` is left out, as it wavers with the time that each request takes to arrive.
fn is_news(health: &ReportedHealth, stored: &ReportedHealth) -> bool {
    health.queue_depth != stored.queue_depth
        || health.repairs != stored.repairs
        || health.app_version != stored.app_version
        // Either way, as the clock may have been set back.
        || health.reported_ms.abs_diff(stored.reported_ms) > REFRESH_MS
}
