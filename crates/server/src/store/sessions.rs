//! Sign-ins. Only a token's hash is stored, so a copy of the database signs nobody in.

use super::{Connection, Store, users::Account};
use jobsheet_domain::UserId;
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
    /// Signed out, expired or never issued.
    Ended,
}

/// Says whether it started. It does not if the password was reset while it was being checked.
pub async fn start(store: &Store, session: &Session) -> sqlx::Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO sessions (token_hash, user_id, expires_ms)
         SELECT $1, id, $2 FROM users WHERE id = $3 AND password_hash = $4",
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
        if row.try_get("is_revoked")? {
            return Ok(Standing::Revoked);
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

pub(super) async fn end_all(db: &mut Connection, user: UserId) -> sqlx::Result<()> {
    let query = sqlx::query("DELETE FROM sessions WHERE user_id = $1 AND NOT is_revoked");
    query.bind(Text(user)).execute(db).await.map(drop)
}

/// Returns how many it revoked. Each is kept for `keep_ms` past its expiry.
pub async fn revoke_all(db: &mut Connection, user: UserId, keep_ms: i64) -> sqlx::Result<u64> {
    let updated = sqlx::query(
        "UPDATE sessions SET is_revoked = TRUE, expires_ms = expires_ms + $1
         WHERE user_id = $2 AND NOT is_revoked",
    )
    .bind(keep_ms)
    .bind(Text(user))
    .execute(db)
    .await?;
    Ok(updated.rows_affected())
}

pub async fn remove_expired(store: &Store, now_ms: i64) -> sqlx::Result<()> {
    let query = sqlx::query("DELETE FROM sessions WHERE expires_ms <= $1").bind(now_ms);
    query.execute(&store.writer).await.map(drop)
}
