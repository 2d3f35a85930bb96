//! Statements over many rows. Each trip to the database costs more than a row does.

use super::{Connection, Db};
use sqlx::{FromRow, QueryBuilder, query_builder::Separated, types::Text};
use std::fmt::Display;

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
