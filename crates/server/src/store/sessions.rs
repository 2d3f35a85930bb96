//! Sign-ins. Only a token's hash is stored, so a copy of the database signs nobody in.

use super::{Connection, FromRow, Result, Row, Store, params, users::Account};
use jobsheet_domain::{DeviceId, UserId};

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

impl FromRow for Standing {
    fn from_row(row: &Row) -> Result<Self> {
        Ok(if row.get("is_disabled")? {
            Self::Disabled
        } else if row.get("is_revoked")? {
            Self::Revoked
        } else if row.get("is_ended")? {
            Self::Ended
        } else {
            Self::Live(Session {
                token_hash: row.get("token_hash")?,
                expires_ms: row.get("expires_ms")?,
                account: Account::from_row(row)?,
            })
        })
    }
}

/// Says whether it started. It does not if the account was disabled, or its password changed,
/// while that was being checked.
pub async fn start(store: &Store, session: &Session, now_ms: i64) -> Result<bool> {
    let sql = "INSERT INTO sessions (token_hash, user_id, expires_ms, started_ms)
        SELECT $1, id, $2, $5 FROM users
        WHERE id = $3 AND password_hash = $4 AND NOT is_disabled";
    let Account {
        person,
        password_hash,
        ..
    } = &session.account;
    let params = params![
        session.token_hash,
        session.expires_ms,
        person.id,
        password_hash,
        now_ms
    ];
    Ok(store.execute_locked(sql, params).await? > 0)
}

pub async fn find(store: &Store, token_hash: &str, now_ms: i64) -> Result<Standing> {
    let sql = "SELECT * FROM sessions JOIN users ON id = user_id
        WHERE token_hash = $1 AND expires_ms > $2";
    let found = store
        .reader()
        .await?
        .optional(sql, params![token_hash, now_ms])
        .await?;
    Ok(found.unwrap_or(Standing::Ended))
}

pub async fn extend(store: &Store, token_hash: &str, expires_ms: i64) -> Result<()> {
    let sql = "UPDATE sessions SET expires_ms = $1 WHERE token_hash = $2 AND NOT is_revoked";
    let mut db = store.writer().await?;
    db.execute(sql, params![expires_ms, token_hash])
        .await
        .map(drop)
}

pub async fn end(store: &Store, token_hash: &str) -> Result<()> {
    let sql = "DELETE FROM sessions WHERE token_hash = $1 AND NOT is_revoked";
    // Under the lock, or it could take a row from under another server's `tie`.
    store
        .execute_locked(sql, params![token_hash])
        .await
        .map(drop)
}

/// Spares the session whose token has the hash `kept`.
pub async fn end_all(db: &mut Connection, user: UserId, kept: Option<&str>) -> Result<()> {
    let sql = "UPDATE sessions SET is_ended = TRUE
        WHERE user_id = $1 AND token_hash IS DISTINCT FROM $2";
    db.execute(sql, params![user, kept]).await.map(drop)
}

pub async fn end_started_by(db: &mut Connection, through_ms: i64) -> Result<()> {
    let sql = "UPDATE sessions SET is_ended = TRUE WHERE started_ms <= $1";
    db.execute(sql, params![through_ms]).await.map(drop)
}

/// Each after its owner's email.
pub async fn revoked_devices(db: &mut Connection) -> Result<Vec<(String, DeviceId)>> {
    let sql = "SELECT DISTINCT email, device_id
        FROM session_devices JOIN sessions USING (token_hash) JOIN users ON id = user_id
        WHERE is_revoked";
    db.all(sql, params![]).await
}

/// Notes that the session has synced as `device`. Only the first time costs a write.
pub async fn tie(store: &Store, token_hash: &str, device: DeviceId) -> Result<()> {
    let params = params![token_hash, device];
    let sql = "SELECT EXISTS (
        SELECT 1 FROM session_devices WHERE token_hash = $1 AND device_id = $2)";
    if store.reader().await?.value(sql, params).await? {
        return Ok(());
    }
    let sql = "INSERT INTO session_devices (token_hash, device_id)
        SELECT token_hash, id FROM sessions, devices WHERE token_hash = $1 AND id = $2
        ON CONFLICT DO NOTHING";
    store.execute_locked(sql, params).await.map(drop)
}

/// Revokes the user's sessions, or with `device` those that could be on it: any that has synced as
/// it, and any that has yet to sync. Returns how many. Each is kept for `keep_ms` past its expiry.
pub async fn revoke(
    db: &mut Connection,
    user: UserId,
    device: Option<DeviceId>,
    keep_ms: i64,
) -> Result<u64> {
    let sql = "UPDATE sessions SET is_revoked = TRUE, expires_ms = expires_ms + $1
        WHERE user_id = $2 AND NOT is_revoked AND (
            token_hash IN (SELECT token_hash FROM session_devices WHERE device_id = $3)
            OR token_hash NOT IN (SELECT token_hash FROM session_devices)
            OR $3 IS NULL)";
    db.execute(sql, params![keep_ms, user, device]).await
}

pub async fn remove_expired(store: &Store, now_ms: i64) -> Result<()> {
    let sql = "DELETE FROM sessions WHERE expires_ms <= $1";
    // Under the lock, as two statements that each change many rows can deadlock.
    store.execute_locked(sql, params![now_ms]).await.map(drop)
}
