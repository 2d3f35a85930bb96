//! All that a firm has stored, to show that a request left it alone.

use crate::support::Firm;
use serde_json::Value;
use std::{collections::BTreeMap, fs, path::Path};

/// The rows of each table, and the files of `photos`.
pub struct Stored(BTreeMap<String, Vec<Vec<Value>>>);

impl Stored {
    /// Also checks that no text holds a NUL.
    pub async fn by(firm: &Firm) -> Self {
        let mut all = firm.sql().await.tables("*").await;
        for (name, table) in &all {
            let mut texts = table.iter().flatten().filter_map(Value::as_str);
            assert!(!texts.any(|text| text.contains('\0')), "a NUL in {name}");
        }
        all.insert("photos".into(), files(&firm.data().join("photos")));
        Self(all)
    }

    /// The names of the tables that are no longer as they were.
    pub async fn changes(&self, firm: &Firm) -> Vec<String> {
        let now = Self::by(firm).await.0.into_iter();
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
