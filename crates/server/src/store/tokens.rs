//! The API's tokens. Only a hash is stored, so a copy of the database admits nobody.

use super::{Connection, Store, users::Account};
use jobsheet_domain::{DeviceId, UserId};
use sqlx::{FromRow, Row, sqlite::SqliteRow, types::Text};

pub struct Token {
    /// Stands for a device in the audit trail.
    pub id: DeviceId,
    pub name: String,
    pub is_read_only: bool,
    pub created_ms: i64,
    /// As it is now, not as it was when the token was made.
    pub account: Account,
}

impl FromRow<'_, SqliteRow> for Token {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let Text(id) = row.try_get("token_id")?;
        Ok(Self {
            id,
            name: row.try_get("token_name")?,
            is_read_only: row.try_get("is_read_only")?,
            created_ms: row.try_get("created_ms")?,
            account: Account::from_row(row)?,
        })
    }
}

/// Says whether the name was free.
pub async fn insert(store: &Store, token: &Token, token_hash: &str) -> sqlx::Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO tokens (token_hash, token_id, token_name, user_id, is_read_only, created_ms)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (token_name) DO NOTHING",
    )
    .bind(token_hash)
    .bind(Text(token.id))
    .bind(&token.name)
    .bind(Text(token.account.person.id))
    .bind(token.is_read_only)
    .bind(token.created_ms)
    .execute(&store.writer)
    .await?;
    Ok(inserted.rows_affected() > 0)
}

pub async fn find(store: &Store, token_hash: &str) -> sqlx::Result<Option<Token>> {
    sqlx::query_as("SELECT * FROM tokens JOIN users ON id = user_id WHERE token_hash = $1")
        .bind(token_hash)
        .fetch_optional(&store.readers)
        .await
}

pub async fn list(store: &Store) -> sqlx::Result<Vec<Token>> {
    sqlx::query_as("SELECT * FROM tokens JOIN users ON id = user_id ORDER BY token_name")
        .fetch_all(&store.readers)
        .await
}

/// Says whether there was such a token.
pub async fn remove(store: &Store, name: &str) -> sqlx::Result<bool> {
    let query = sqlx::query("DELETE FROM tokens WHERE token_name = $1").bind(name);
    Ok(query.execute(&store.writer).await?.rows_affected() > 0)
}

pub async fn remove_all_of(db: &mut Connection, user: UserId) -> sqlx::Result<()> {
    let query = sqlx::query("DELETE FROM tokens WHERE user_id = $1").bind(Text(user));
    query.execute(db).await.map(drop)
}
