//! The one firm that a database belongs to.

use super::{Connection, Store, history};
use jobsheet_domain::FirmId;
use sqlx::types::Text;
use uuid::Uuid;

/// Until someone names the firm.
const DEFAULT_NAME: &str = "Jobsheet";

pub struct Firm {
    pub id: FirmId,
    pub name: String,
    pub is_demo: bool,
}

/// Gives a new database its identity and the start of its history.
pub(super) async fn found(store: &Store, is_demo: bool) -> sqlx::Result<()> {
    let mut transaction = store.begin().await?;
    let inserted = sqlx::query(
        "INSERT INTO firm (only_row, id, name, is_demo, version, people_version)
         VALUES (1, $1, $2, $3, 0, 0) ON CONFLICT DO NOTHING",
    )
    .bind(Text(Uuid::new_v4()))
    .bind(DEFAULT_NAME)
    .bind(is_demo)
    .execute(&mut *transaction)
    .await?;
    if inserted.rows_affected() > 0 {
        history::append(&mut transaction, 0, &history::Notice::EVERYONE).await?;
    }
    transaction.commit().await
}

pub async fn get(db: &mut Connection) -> sqlx::Result<Firm> {
    let query = sqlx::query_as("SELECT id, name, is_demo FROM firm");
    let (Text(id), name, is_demo) = query.fetch_one(db).await?;
    Ok(Firm { id, name, is_demo })
}

pub async fn rename(db: &mut Connection, name: &str) -> sqlx::Result<()> {
    let query = sqlx::query("UPDATE firm SET name = $1").bind(name);
    query.execute(db).await.map(drop)
}
