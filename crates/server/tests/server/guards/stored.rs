//! All that a firm on SQLite has stored, to show that a request left it alone.

use crate::support::Firm;
use rusqlite::{Connection, types::Value};
use std::{collections::BTreeMap, fs, path::Path};

/// The rows of each table, and the files of `photos`.
pub struct Stored(BTreeMap<String, Vec<Vec<Value>>>);

impl Stored {
    /// Also checks that no text holds a NUL, which PostgreSQL would have refused.
    pub fn by(firm: &Firm) -> Self {
        let db = Connection::open(firm.data().join("jobsheet.db")).unwrap();
        let rows = |sql: &str| -> Vec<Vec<Value>> {
            let mut statement = db.prepare(sql).unwrap();
            let columns = 0..statement.column_count();
            let rows = statement.query_map([], |row| columns.clone().map(|n| row.get(n)).collect());
            rows.unwrap().map(Result::unwrap).collect()
        };
        let mut all = BTreeMap::from([("photos".into(), files(&firm.data().join("photos")))]);
        for name in rows("SELECT name FROM sqlite_schema WHERE type = 'table'").concat() {
            let Value::Text(name) = name else { panic!() };
            let table = rows(&format!("SELECT * FROM {name}"));
            let has_nul = |value| matches!(value, &Value::Text(ref text) if text.contains('\0'));
            assert!(!table.iter().flatten().any(has_nul), "a NUL in {name}");
            all.insert(name, table);
        }
        Self(all)
    }

    /// The names of the tables that are no longer as they were.
    pub fn changes(&self, firm: &Firm) -> Vec<String> {
        let now = Self::by(firm).0.into_iter();
        let changed = now.filter(|(name, rows)| self.0[name] != *rows);
        changed.map(|(name, _)| name).collect()
    }
}

fn files(folder: &Path) -> Vec<Vec<Value>> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    paths.sort();
    let rows = paths.iter().flat_map(|path| match path.is_dir() {
        true => files(path),
        false => vec![vec![path.display().to_string().into()]],
    });
    rows.collect()
}
