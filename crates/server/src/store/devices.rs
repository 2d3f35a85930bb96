//! Whose each device is, and how it last said that it stood.

use super::{Connection, Store, history::Version};
use jobsheet_domain::{DeviceId, UserId};
use jobsheet_protocol::ReportedHealth;
use sqlx::{FromRow, Row, sqlite::SqliteRow, types::Text};

pub struct Device {
    pub id: DeviceId,
    pub owner: UserId,
    pub contact_ms: i64,
    /// It has stored every change up to this.
    pub held_version: Option<Version>,
    pub health: Option<ReportedHealth>,
}

impl FromRow<'_, SqliteRow> for Device {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let (Text(id), Text(owner)) = (row.try_get("id")?, row.try_get("user_id")?);
        let health = match row.try_get("reported_ms")? {
            Some(reported_ms) => Some(ReportedHealth {
                queue_depth: row.try_get("queue_depth")?,
                oldest_ms: row.try_get("oldest_ms")?,
                repairs: row.try_get("repairs")?,
                app_version: row.try_get("app_version")?,
                reported_ms,
            }),
            None => None,
        };
        Ok(Self {
            id,
            owner,
            contact_ms: row.try_get("contact_ms")?,
            held_version: row.try_get("held_version")?,
            health,
        })
    }
}

pub async fn find(db: &mut Connection, device: DeviceId) -> sqlx::Result<Option<Device>> {
    let query = sqlx::query_as("SELECT * FROM devices WHERE id = $1").bind(Text(device));
    query.fetch_optional(db).await
}

/// Every device after its owner's email, in order of email and then oldest first.
pub async fn list(db: &mut Connection) -> sqlx::Result<Vec<(String, Device)>> {
    sqlx::query(
        "SELECT email, devices.* FROM devices JOIN users ON users.id = user_id
         ORDER BY email, claimed_ms, devices.id",
    )
    .try_map(|row: SqliteRow| Ok((row.try_get("email")?, Device::from_row(&row)?)))
    .fetch_all(db)
    .await
}

/// Those that may still hold jobs: not signed out, revoked or expired. One that has only to give
/// a new password keeps its jobs, and so counts.
pub async fn signed_in(db: &mut Connection, now_ms: i64) -> sqlx::Result<Vec<Device>> {
    let query = sqlx::query_as(
        "SELECT * FROM devices WHERE id IN (
             SELECT device_id FROM session_devices JOIN sessions USING (token_hash)
             WHERE NOT is_revoked AND expires_ms > $1
         )",
    );
    query.bind(now_ms).fetch_all(db).await
}

/// Gives the device to `user`, unless someone got there first. Returns it as it then is.
pub async fn claim(
    store: &Store,
    device: DeviceId,
    user: UserId,
    now_ms: i64,
) -> sqlx::Result<Option<Device>> {
    let mut db = store.writer.acquire().await?;
    sqlx::query(
        "INSERT INTO devices (id, user_id, claimed_ms, contact_ms) VALUES ($1, $2, $3, $3)
         ON CONFLICT DO NOTHING",
    )
    .bind(Text(device))
    .bind(Text(user))
    .bind(now_ms)
    .execute(&mut *db)
    .await?;
    find(&mut db, device).await
}

pub async fn set_health(
    store: &Store,
    device: DeviceId,
    health: &ReportedHealth,
) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE devices
         SET queue_depth = $1, oldest_ms = $2, repairs = $3, app_version = $4, reported_ms = $5,
             contact_ms = $5
         WHERE id = $6",
    )
    .bind(health.queue_depth)
    .bind(health.oldest_ms)
    .bind(health.repairs)
    .bind(&health.app_version)
    .bind(health.reported_ms)
    .bind(Text(device))
    .execute(&store.writer)
    .await
    .map(drop)
}

pub async fn set_held(
    store: &Store,
    device: DeviceId,
    held: Option<Version>,
    now_ms: i64,
) -> sqlx::Result<()> {
    let query = sqlx::query("UPDATE devices SET held_version = $1, contact_ms = $2 WHERE id = $3");
    let query = query.bind(held).bind(now_ms).bind(Text(device));
    query.execute(&store.writer).await.map(drop)
}
