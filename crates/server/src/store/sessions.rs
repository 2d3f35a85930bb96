//! Sign-ins. Only a token's hash is stored, so a copy of the database signs nobody in.

use super::{Connection, Store, users::Account};
use jobsheet_domain::{DeviceId, UserId};
use sqlx::{FromRow, Row, types::Text};

#[derive(Clone)]
pub struct Session {
    pub token_hash: String,
    pub expires_ms: i64,
    /// As it is now, not as it was at sign-in.
    pub account: Account,
}

/// What a token stands for.
pub enum Standing {
    Live(Session),
    Revoked,
    /// Its account is disabled.
    Disabled,
    /// Signed out, ended by a new password, expired or never issued.
    Ended,
}

/// Says whether it started. It does not if the account was disabled, or its password changed,
/// while that was being checked.
pub async fn start(store: &Store, session: &Session) -> sqlx::Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO sessions (token_hash, user_id, expires_ms)
         SELECT $1, id, $2 FROM users WHERE id = $3 AND password_hash = $4 AND NOT is_disabled",
    )
    .bind(&session.token_hash)
    .bind(session.expires_ms)
    .bind(Text(session.account.person.id))
    .bind(&session.account.password_hash)
    .execute(&store.writer)
    .await?;
    Ok(inserted.rows_affected() > 0)
}

pub async fn find(store: &Store, token_hash: &str, now_ms: i64) -> sqlx::Result<Standing> {
    let found = sqlx::query(
        "SELECT * FROM sessions JOIN users ON id = user_id
         WHERE token_hash = $1 AND expires_ms > $2",
    )
    .bind(token_hash)
    .bind(now_ms)
    .try_map(|row| {
        if row.try_get("is_disabled")? {
            return Ok(Standing::Disabled);
        }
        if row.try_get("is_revoked")? {
            return Ok(Standing::Revoked);
        }
        if row.try_get("is_ended")? {
            return Ok(Standing::Ended);
        }
        Ok(Standing::Live(Session {
            token_hash: token_hash.to_owned(),
            expires_ms: row.try_get("expires_ms")?,
            account: Account::from_row(&row)?,
        }))
    })
    .fetch_optional(&store.readers)
    .await?;
    Ok(found.unwrap_or(Standing::Ended))
}

pub async fn extend(store: &Store, token_hash: &str, expires_ms: i64) -> sqlx::Result<()> {
    let query =
        sqlx::query("UPDATE sessions SET expires_ms = $1 WHERE token_hash = $2 AND NOT is_revoked");
    let query = query.bind(expires_ms).bind(token_hash);
    query.execute(&store.writer).await.map(drop)
}

pub async fn end(store: &Store, token_hash: &str) -> sqlx::Result<()> {
    let query = sqlx::query("DELETE FROM sessions WHERE token_hash = $1 AND NOT is_revoked");
    query
        .bind(token_hash)
        .execute(&store.writer)
        .await
        .map(drop)
}

/// Spares the session whose token has the hash `kept`.
pub async fn end_all(db: &mut Connection, user: UserId, kept: Option<&str>) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE sessions SET is_ended = TRUE WHERE user_id = $1 AND token_hash IS DISTINCT FROM $2",
    )
    .bind(Text(user))
    .bind(kept)
    .execute(db)
    .await
    .map(drop)
}

/// Notes that the session has synced as `device`. Only the first time costs a write.
pub async fn tie(store: &Store, token_hash: &str, device: DeviceId) -> sqlx::Result<()> {
    let is_tied: bool = sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM session_devices WHERE token_hash = $1 AND device_id = $2)",
    )
    .bind(token_hash)
    .bind(Text(device))
    .fetch_one(&store.readers)
    .await?;
    if is_tied {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO session_devices (token_hash, device_id)
         SELECT token_hash, $2 FROM sessions WHERE token_hash = $1 ON CONFLICT DO NOTHING",
    )
    .bind(token_hash)
    .bind(Text(device))
    .execute(&store.writer)
    .await
    .map(drop)
}

/// Revokes the user's sessions, or with `device` those that could be on it: any that has synced as
/// it, and any that has yet to sync. Returns how many. Each is kept for `keep_ms` past its expiry.
pub async fn revoke(
    db: &mut Connection,
    user: UserId,
    device: Option<DeviceId>,
    keep_ms: i64,
) -> sqlx::Result<u64> {
    let updated = sqlx::query(
        "UPDATE sessions SET is_revoked = TRUE, expires_ms = expires_ms + $1
         WHERE user_id = $2 AND NOT is_revoked AND (
             $3 IS NULL
             OR token_hash IN (SELECT token_hash FROM session_devices WHERE device_id = $3)
             OR token_hash NOT IN (SELECT token_hash FROM session_devices)
         )",
    )
    .bind(keep_ms)
    .bind(Text(user))
    .bind(device.map(Text))
    .execute(db)
    .await?;
    Ok(updated.rows_affected())
}

pub async fn remove_expired(store: &Store, now_ms: i64) -> sqlx::Result<()> {
    let query = sqlx::query("DELETE FROM sessions WHERE expires_ms <= $1").bind(now_ms);
    query.execute(&store.writer).await.map(drop)
}
