//! Units, each stored as one JSON document.

use super::{Connection, FromRow, Result, Row, params, unreadable};
use jobsheet_domain::UnitId;
use serde::de::DeserializeOwned;
use std::collections::HashMap;

struct Document<T>(UnitId, T);

impl<T: DeserializeOwned + Send> FromRow for Document<T> {
    fn from_row(row: &Row) -> Result<Self> {
        Ok(Self(row.get("id")?, decode(row)?))
    }
}

/// Decodes what `head` selects for `keys`, which is `id` and `document`.
pub async fn load<T: DeserializeOwned + Send>(
    db: &mut Connection,
    head: &str,
    keys: &[UnitId],
) -> Result<HashMap<UnitId, T>> {
    let rows = db.all_among(head, params![], keys).await?.into_iter();
    Ok(rows.map(|Document(id, unit)| (id, unit)).collect())
}

pub fn decode<T: DeserializeOwned>(row: &Row) -> Result<T> {
    let id: &str = row.get("id")?;
    serde_json::from_str(row.get("document")?).map_err(|_| unreadable("unit", id))
}
