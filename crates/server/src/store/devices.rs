//! Whose each device is, and how it last said that it stood.

use super::{Connection, FromRow, Result, Row, Store, history::Version, params};
use jobsheet_domain::{DeviceId, UserId};
use jobsheet_protocol::ReportedHealth;
use std::ops::ControlFlow;

/// Beyond this, a user's new device takes the place of another, which can claim one again.
const USER_DEVICES: usize = 100;

pub struct Device {
    pub id: DeviceId,
    pub owner: UserId,
    pub contact_ms: i64,
    /// It has stored every change up to this.
    pub held_version: Option<Version>,
    pub health: Option<ReportedHealth>,
}

impl FromRow for Device {
    fn from_row(row: &Row) -> Result<Self> {
        let (id, owner) = (row.get("id")?, row.get("user_id")?);
        let health = match row.get("reported_ms")? {
            Some(reported_ms) => Some(ReportedHealth {
                queue_depth: row.get("queue_depth")?,
                oldest_ms: row.get("oldest_ms")?,
                repairs: row.get("repairs")?,
                app_version: row.get("app_version")?,
                reported_ms,
            }),
            None => None,
        };
        Ok(Self {
            id,
            owner,
            contact_ms: row.get("contact_ms")?,
            held_version: row.get("held_version")?,
            health,
        })
    }
}

pub async fn find(db: &mut Connection, device: DeviceId) -> Result<Option<Device>> {
    db.optional("SELECT * FROM devices WHERE id = $1", params![device])
        .await
}

/// Every device after its owner's email, in order of email and then oldest first.
pub async fn list(db: &mut Connection) -> Result<Vec<(String, Device)>> {
    let sql = "SELECT email, devices.* FROM devices JOIN users ON users.id = user_id
        ORDER BY email, claimed_ms, devices.id";
    let mut devices = Vec::new();
    db.each(sql, params![], |row| {
        devices.push((row.get("email")?, Device::from_row(row)?));
        Ok(ControlFlow::Continue(()))
    })
    .await?;
    Ok(devices)
}

/// Those that may still hold jobs: not signed out, revoked or expired. One that has only to give
/// a new password keeps its jobs, and so counts.
pub async fn signed_in(db: &mut Connection, now_ms: i64) -> Result<Vec<Device>> {
    let sql = "SELECT * FROM devices WHERE id IN (
        SELECT device_id FROM session_devices JOIN sessions USING (token_hash)
        WHERE NOT is_revoked AND expires_ms > $1)";
    db.all(sql, params![now_ms]).await
}

/// Gives the device to `user`, unless someone got there first. Returns it as it then is.
pub async fn claim(
    store: &Store,
    device: DeviceId,
    user: UserId,
    now_ms: i64,
) -> Result<Option<Device>> {
    let mut db = store.begin().await?;
    let sql = "INSERT INTO devices (id, user_id, claimed_ms, contact_ms) VALUES ($1, $2, $3, $3)
        ON CONFLICT DO NOTHING";
    if db.execute(sql, params![device, user, now_ms]).await? > 0 {
        make_room(&mut db, user, device).await?;
    }
    let claimed = find(&mut db, device).await?;
    db.commit().await?;
    Ok(claimed)
}

/// Forgets first those that never finished a sync, and then the longest silent.
async fn make_room(db: &mut Connection, user: UserId, new: DeviceId) -> Result<()> {
    let sql = "SELECT id FROM devices WHERE user_id = $1 AND id <> $2
        ORDER BY held_version IS NULL, contact_ms DESC, id";
    let others: Vec<(DeviceId,)> = db.all(sql, params![user, new]).await?;
    for (device,) in others.into_iter().skip(USER_DEVICES - 1) {
        for sql in [
            "DELETE FROM session_devices WHERE device_id = $1",
            "DELETE FROM devices WHERE id = $1",
        ] {
            db.execute(sql, params![device]).await?;
        }
    }
    Ok(())
}

pub async fn set_health(store: &Store, device: DeviceId, health: &ReportedHealth) -> Result<()> {
    let sql = "UPDATE devices
        SET queue_depth = $1, oldest_ms = $2, repairs = $3, app_version = $4, reported_ms = $5,
            contact_ms = $5
        WHERE id = $6";
    let params = params![
        health.queue_depth,
        health.oldest_ms,
        health.repairs,
        health.app_version,
        health.reported_ms,
        device
    ];
    store.execute_shared(sql, params).await
}

pub async fn set_held(
    store: &Store,
    device: DeviceId,
    held: Option<Version>,
    now_ms: i64,
) -> Result<()> {
    let sql = "UPDATE devices SET held_version = $1, contact_ms = $2 WHERE id = $3";
    let params = params![held, now_ms, device];
    store.execute_shared(sql, params).await
}
