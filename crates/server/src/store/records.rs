//! Records, each stored as the JSON document that replies carry.

use super::{Connection, Result, documents, to_json, values};
use jobsheet_domain::{Record, UnitId};
use std::collections::HashMap;

pub async fn load(db: &mut Connection, ids: &[UnitId]) -> Result<HashMap<UnitId, Record>> {
    documents::load(db, "SELECT id, document FROM records WHERE id", ids).await
}

pub async fn save(db: &mut Connection, records: &[&Record]) -> Result<()> {
    let row = |record: &Record| values![record.id, record.service().is_some(), to_json(record)];
    db.insert(
        "INSERT INTO records (id, is_service, document)",
        &Vec::from_iter(records.iter().copied().map(row)),
        "ON CONFLICT (id) DO UPDATE SET document = excluded.document",
    )
    .await
}
