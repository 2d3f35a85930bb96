//! The tables, and bringing a database up to date with them.

use super::{Connection, params};
use anyhow::ensure;

/// In order. A released migration is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/0001_initial.sql")];

/// Each with the columns of its key, and after the tables that it refers to.
pub const TABLES: &[(&str, &[&str])] = &[
    ("firm", &["only_row"]),
    ("commits", &["version"]),
    ("days", &["day"]),
    ("users", &["id"]),
    ("sessions", &["token_hash"]),
    ("invitations", &["email"]),
    ("tokens", &["token_hash"]),
    ("devices", &["id"]),
    ("session_devices", &["token_hash", "device_id"]),
    ("jobs", &["id"]),
    ("records", &["id"]),
    ("feed", &["unit_id", "audience"]),
    ("audit", &["intent_id"]),
    ("tombstones", &["intent_id"]),
];

/// For a transaction that holds the writers' lock, so that servers may start together.
pub(super) async fn migrate(db: &mut Connection) -> anyhow::Result<()> {
    db.define("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")
        .await?;
    let done: u32 = db
        .value("SELECT COUNT(*) FROM migrations", params![])
        .await?;
    ensure!(
        done as usize <= MIGRATIONS.len(),
        "a newer release of Jobsheet has upgraded this database; run that release"
    );
    for (version, sql) in (1_i64..).zip(MIGRATIONS).skip(done as usize) {
        db.define(sql).await?;
        db.execute("INSERT INTO migrations VALUES ($1)", params![version])
            .await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_is_listed_so_that_a_copy_leaves_none_out() {
        let db = rusqlite::Connection::open_in_memory().expect("memory is free");
        db.execute_batch(&MIGRATIONS.concat()).expect("valid SQL");
        let names = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name";
        let mut names = db.prepare(names).expect("valid SQL");
        let names = names.query_map([], |row| row.get::<_, String>(0));
        let mut listed = Vec::from_iter(TABLES.iter().map(|(name, _)| *name));
        listed.sort_unstable();
        assert_eq!(Vec::from_iter(names.expect("rows").flatten()), listed);
    }
}
