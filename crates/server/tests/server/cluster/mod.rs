//! Several servers on one PostgreSQL database and one S3 bucket, all of them real.

mod faults;
mod moving;
mod node;
mod opening;
mod overlap;
mod photos;
mod plans;
mod seaweed;
mod tls;

use crate::support::*;
use jobsheet_domain::JobId;
use std::time::Duration;

/// As [`Firm::with_job`], on PostgreSQL.
async fn firm_with_job() -> (Firm, Device, Device, JobId) {
    Firm::on(true, |_| {}).await.and_job().await
}

/// The same device, reaching another server.
fn through(link: &Link, device: &Device) -> Device {
    let mut device = device.clone();
    device.browser.link = link.clone();
    device
}

/// Waits until `count` of the database's connections meet `condition`.
async fn until_connections(firm: &Firm, condition: &str, count: i64) {
    let rows = format!("pg_stat_activity WHERE datname = current_database() AND {condition}");
    let (db, sql) = (firm.sql().await, format!("SELECT COUNT(*) FROM {rows}"));
    let polling = async { while db.row::<(i64,)>(&sql).await != (count,) {} };
    let outcome = tokio::time::timeout(Duration::from_secs(60), polling).await;
    outcome.unwrap_or_else(|_| panic!("never {count} with {condition}"));
}

const BLOCKED: &str = "wait_event_type = 'Lock'";
const LISTENING: &str = "state = 'idle' AND query LIKE '%LISTEN jobsheet'";
