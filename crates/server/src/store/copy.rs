//! Copying a whole firm from one database to another, of either kind.

use super::{Connection, Result, Store, Value, params, schema::TABLES};
use anyhow::ensure;
use std::{ops::ControlFlow, path::Path};

/// Rows held in memory at once.
const CHUNK_ROWS: usize = 256;

/// Copies one snapshot of `from` in one transaction. `to` must have no users.
pub async fn copy(from: &Store, to: &Store) -> anyhow::Result<()> {
    let (mut from, mut to) = (from.snapshot().await?, to.begin().await?);
    let in_use = "SELECT EXISTS (SELECT 1 FROM users) OR EXISTS (SELECT 1 FROM audit)";
    let is_in_use: bool = to.value(in_use, params![]).await?;
    ensure!(!is_in_use, "the database to copy into already holds a firm");
    for (table, key) in TABLES {
        to.execute(&format!("DELETE FROM {table}"), params![])
            .await?;
        copy_table(&mut from, &mut to, table, key).await?;
    }
    Ok(to.commit().await?)
}

/// The same into a new file, many times faster. Gives `false`, having done nothing, unless `from`
/// is SQLite.
pub async fn copy_to_file(from: &Store, file: &Path) -> Result<bool> {
    let (mut db, file) = (from.reader().await?, file.to_str());
    let Some(file) = file.filter(|_| matches!(*db, Connection::Sqlite(_))) else {
        return Ok(false);
    };
    db.execute("VACUUM INTO $1", params![file]).await?;
    Ok(true)
}

async fn copy_table(
    from: &mut Connection,
    to: &mut Connection,
    table: &str,
    key: &[&str],
) -> Result<()> {
    let order = key.join(", ");
    let places = Vec::from_iter((1..=key.len()).map(|n| format!("${n}"))).join(", ");
    let (mut condition, mut last_key) = (String::new(), Vec::new());
    loop {
        let sql = format!("SELECT * FROM {table} {condition} ORDER BY {order} LIMIT {CHUNK_ROWS}");
        let (mut columns, mut rows) = (Vec::new(), Vec::<Vec<Value>>::new());
        from.each(&sql, &last_key, |row| {
            if columns.is_empty() {
                columns.extend(row.names().map(str::to_owned));
            }
            let values = (0..columns.len()).map(|n| row.value(n).map(Value::into_owned));
            rows.push(values.collect::<Result<_>>()?);
            Ok(ControlFlow::Continue(()))
        })
        .await?;
        let head = format!("INSERT INTO {table} ({})", columns.join(", "));
        to.insert(&head, &rows, "").await?;
        let Some(last) = rows.last() else {
            return Ok(());
        };
        let of_last = |name: &&str| Some(last[columns.iter().position(|it| it == name)?].clone());
        last_key = key.iter().filter_map(of_last).collect();
        condition = format!("WHERE ({order}) > ({places})");
    }
}
