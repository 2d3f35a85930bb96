//! Statements over many rows. Each trip to the database costs more than a row does.

use super::{Connection, Db, unreadable};
use jobsheet_domain::UnitId;
use serde::de::DeserializeOwned;
use sqlx::{FromRow, QueryBuilder, query_builder::Separated, types::Text};
use std::{collections::HashMap, fmt::Display};

/// Few enough that a cache of prepared statements of every length stays small.
const STATEMENT_ROWS: usize = 128;

/// Runs the query that `head` starts, followed by `IN (keys)`.
pub async fn select_in<R>(
    db: &mut Connection,
    head: impl Fn() -> QueryBuilder<Db>,
    keys: &[impl Display],
) -> sqlx::Result<Vec<R>>
where
    R: for<'r> FromRow<'r, <Db as sqlx::Database>::Row> + Send + Unpin,
{
    let mut rows = Vec::new();
    for keys in keys.chunks(STATEMENT_ROWS) {
        let mut query = head();
        let mut list = query.push(" IN (").separated(", ");
        for key in keys {
            list.push_bind(Text(key));
        }
        rows.extend(query.push(")").build_query_as().fetch_all(&mut *db).await?);
    }
    Ok(rows)
}

/// Decodes what `head IN (keys)` selects, which is ids and JSON documents.
pub async fn documents<T: DeserializeOwned>(
    db: &mut Connection,
    head: &'static str,
    keys: &[UnitId],
) -> sqlx::Result<HashMap<UnitId, T>> {
    let rows: Vec<(Text<UnitId>, String)> = select_in(db, || QueryBuilder::new(head), keys).await?;
    let units = rows.into_iter().map(|(Text(id), document)| {
        let unit = serde_json::from_str(&document).map_err(|_| unreadable("unit", id))?;
        Ok((id, unit))
    });
    units.collect()
}

/// Runs `head VALUES (row), (row) tail`.
pub async fn insert<T>(
    db: &mut Connection,
    head: &'static str,
    rows: &[T],
    bind: impl Fn(Separated<'_, Db, &'static str>, &T),
    tail: &'static str,
) -> sqlx::Result<()> {
    for rows in rows.chunks(STATEMENT_ROWS) {
        let mut query = QueryBuilder::new(head);
        query
            .push(" ")
            .push_values(rows, &bind)
            .push(" ")
            .push(tail);
        query.build().execute(&mut *db).await?;
    }
    Ok(())
}
