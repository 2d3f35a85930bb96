//! Whose each device is.

use super::{Connection, Store};
use jobsheet_domain::{DeviceId, UserId};
use sqlx::types::Text;

pub async fn owner(db: &mut Connection, device: DeviceId) -> sqlx::Result<Option<UserId>> {
    let query = sqlx::query_scalar("SELECT user_id FROM devices WHERE id = $1").bind(Text(device));
    Ok(query.fetch_optional(db).await?.map(Text::into_inner))
}

/// Gives the device to `user`, unless someone got there first. Returns its owner.
pub async fn claim(
    store: &Store,
    device: DeviceId,
    user: UserId,
    now_ms: i64,
) -> sqlx::Result<Option<UserId>> {
    let mut db = store.writer.acquire().await?;
    sqlx::query(
        "INSERT INTO devices (id, user_id, claimed_ms) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
    )
    .bind(Text(device))
    .bind(Text(user))
    .bind(now_ms)
    .execute(&mut *db)
    .await?;
    owner(&mut db, device).await
}
