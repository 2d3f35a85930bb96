//! Records, each stored as the JSON document that replies carry.

use super::{Connection, bulk, to_json};
use jobsheet_domain::{Record, UnitId};
use sqlx::types::Text;
use std::collections::HashMap;

pub async fn load(db: &mut Connection, ids: &[UnitId]) -> sqlx::Result<HashMap<UnitId, Record>> {
    bulk::documents(db, "SELECT id, document FROM records WHERE id", ids).await
}

pub async fn save(db: &mut Connection, records: &[Record]) -> sqlx::Result<()> {
    bulk::insert(
        db,
        "INSERT INTO records (id, is_service, document)",
        records,
        |mut row, record| {
            row.push_bind(Text(record.id))
                .push_bind(record.service().is_some())
                .push_bind(to_json(record));
        },
        "ON CONFLICT (id) DO UPDATE SET document = excluded.document",
    )
    .await
}
