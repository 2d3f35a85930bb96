//! The one firm that a database belongs to.

use super::{Connection, Result, Store, history, params};
use crate::accounts::secret;
use jobsheet_domain::FirmId;
use uuid::Uuid;

/// Until someone names the firm.
const DEFAULT_NAME: &str = "Jobsheet";

pub struct Firm {
    pub id: FirmId,
    pub name: String,
    pub is_demo: bool,
}

/// Gives a new database its identity and the start of its history.
pub(super) async fn found(db: &mut Connection, is_demo: bool) -> Result<()> {
    let sql = "INSERT INTO firm (only_row, id, name, is_demo, version, people_version, cursor_key)
        VALUES (1, $1, $2, $3, 0, 0, $4) ON CONFLICT DO NOTHING";
    let (id, key) = (FirmId(Uuid::new_v4()), secret::new_token());
    if db
        .execute(sql, params![id, DEFAULT_NAME, is_demo, key])
        .await?
        > 0
    {
        history::append(db, &[(0, history::Notice::EVERYONE)]).await?;
    }
    Ok(())
}

pub async fn get(db: &mut Connection) -> Result<Firm> {
    let sql = "SELECT id, name, is_demo FROM firm";
    let (id, name, is_demo) = db.one(sql, params![]).await?;
    Ok(Firm { id, name, is_demo })
}

pub async fn setup_hash(db: &mut Connection) -> Result<Option<String>> {
    db.value("SELECT setup_hash FROM firm", params![]).await
}

pub async fn set_setup_hash(store: &Store, hash: &str) -> Result<()> {
    let sql = "UPDATE firm SET setup_hash = $1";
    store.execute_locked(sql, params![hash]).await.map(drop)
}

pub async fn rename(db: &mut Connection, name: &str) -> Result<()> {
    let sql = "UPDATE firm SET name = $1";
    db.execute(sql, params![name]).await.map(drop)
}
