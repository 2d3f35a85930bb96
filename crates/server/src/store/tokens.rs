//! The API's tokens. Only a hash is stored, so a copy of the database admits nobody.

use super::{Connection, FromRow, Result, Row, Store, params, users::Account};
use jobsheet_domain::{DeviceId, UserId};

pub struct Token {
    /// Stands for a device in the audit trail.
    pub id: DeviceId,
    pub name: String,
    pub is_read_only: bool,
    pub created_ms: i64,
    /// As it is now, not as it was when the token was made.
    pub account: Account,
}

impl FromRow for Token {
    fn from_row(row: &Row) -> Result<Self> {
        let id = row.get("token_id")?;
        Ok(Self {
            id,
            name: row.get("token_name")?,
            is_read_only: row.get("is_read_only")?,
            created_ms: row.get("created_ms")?,
            account: Account::from_row(row)?,
        })
    }
}

/// Says whether the name was free.
pub async fn insert(store: &Store, token: &Token, token_hash: &str) -> Result<bool> {
    let sql = "INSERT INTO tokens
        (token_hash, token_id, token_name, user_id, is_read_only, created_ms)
        VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (token_name) DO NOTHING";
    let params = params![
        token_hash,
        token.id,
        token.name,
        token.account.person.id,
        token.is_read_only,
        token.created_ms
    ];
    Ok(store.writer().await?.execute(sql, params).await? > 0)
}

pub async fn find(store: &Store, token_hash: &str) -> Result<Option<Token>> {
    let sql = "SELECT * FROM tokens JOIN users ON id = user_id WHERE token_hash = $1";
    let mut db = store.reader().await?;
    db.optional(sql, params![token_hash]).await
}

pub async fn list(store: &Store) -> Result<Vec<Token>> {
    let sql = "SELECT * FROM tokens JOIN users ON id = user_id ORDER BY token_name";
    store.reader().await?.all(sql, params![]).await
}

/// Says whether there was such a token.
pub async fn remove(store: &Store, name: &str) -> Result<bool> {
    let sql = "DELETE FROM tokens WHERE token_name = $1";
    Ok(store.writer().await?.execute(sql, params![name]).await? > 0)
}

pub async fn remove_all_of(db: &mut Connection, user: UserId) -> Result<()> {
    let sql = "DELETE FROM tokens WHERE user_id = $1";
    db.execute(sql, params![user]).await.map(drop)
}
