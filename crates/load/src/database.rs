//! The server's database, from the side.

use anyhow::{Result, ensure};
use jobsheet_domain::{FirmId, UserId};
use sha2::{Digest, Sha256};
use std::{fmt::Write, path::Path};
use tokio_postgres::NoTls;
use uuid::Uuid;

pub enum Database {
    Sqlite(rusqlite::Connection),
    Postgres(tokio_postgres::Client),
}

pub struct SignIn {
    pub firm: FirmId,
    pub user: UserId,
    pub token: String,
}

impl Database {
    pub async fn open(folder: &Path, url: Option<&str>) -> Result<Self> {
        let Some(url) = url else {
            let path = folder.join("jobsheet.db");
            return Ok(Self::Sqlite(rusqlite::Connection::open(path)?));
        };
        let (client, connection) = tokio_postgres::connect(url, NoTls).await?;
        tokio::spawn(connection);
        Ok(Self::Postgres(client))
    }

    /// Adds engineers who are signed in. Through the server, each would cost two password hashes.
    pub async fn hire(&self, count: i64) -> Result<Vec<SignIn>> {
        let people = self.text("SELECT COUNT(*) || '' FROM users").await?;
        ensure!(people == "0", "the database must be empty");
        let firm = self.text("SELECT id FROM firm").await?.parse()?;
        let expires_ms = crate::work::now_ms() + 30 * 24 * 60 * 60 * 1_000;
        let (mut sign_ins, mut sql) = (Vec::new(), String::new());
        for number in 0..count {
            let (user, token) = (UserId(Uuid::new_v4()), Uuid::new_v4().to_string());
            let hash = hex::encode(Sha256::digest(&token));
            write!(
                sql,
                "INSERT INTO users (id, email, name, role, password_hash)
                 VALUES ('{user}', '{number}@example.com', 'Engineer {number}', 'engineer', '');
                 INSERT INTO sessions (token_hash, user_id, expires_ms)
                 VALUES ('{hash}', '{user}', {expires_ms});"
            )?;
            sign_ins.push(SignIn { firm, user, token });
        }
        let sql = format!("BEGIN; {sql} COMMIT");
        match self {
            Self::Sqlite(db) => db.execute_batch(&sql)?,
            Self::Postgres(db) => db.batch_execute(&sql).await?,
        }
        Ok(sign_ins)
    }

    /// Their ids are the table's key, so they are distinct.
    pub async fn applied_intents(&self) -> Result<u64> {
        let sql = "SELECT COUNT(*) || '' FROM audit WHERE rejection IS NULL";
        Ok(self.text(sql).await?.parse()?)
    }

    async fn text(&self, sql: &str) -> Result<String> {
        Ok(match self {
            Self::Sqlite(db) => db.query_one(sql, [], |row| row.get(0))?,
            Self::Postgres(db) => db.query_one(sql, &[]).await?.try_get(0)?,
        })
    }
}
