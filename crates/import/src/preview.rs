//! What importing a file would do, for a screen to show first.

use crate::{BadRow, BadRowWriter, Columns, Error, Firm, Options, Row, Rows, Survey, limits};
use serde::{Deserialize, Serialize};
use std::io::Write;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    pub columns: Columns,
    pub good_count: usize,
    pub bad_count: usize,
    pub first_good: Vec<Row>,
    pub first_bad: Vec<BadRow>,
    pub unknown_statuses: Vec<(String, usize)>,
}

impl Preview {
    /// Also writes every bad row to `bad_rows`, as a file to fix.
    pub fn of(
        file: &[u8],
        options: Options,
        firm: &Firm,
        bad_rows: impl Write,
    ) -> Result<Self, Error> {
        let survey = Survey::of(file, file.len() as u64, options)?;
        let mut writer = BadRowWriter::new(bad_rows, &survey)?;
        let mut preview = Self {
            columns: survey.columns.clone(),
            good_count: 0,
            bad_count: 0,
            first_good: Vec::new(),
            first_bad: Vec::new(),
            unknown_statuses: survey.unknown_statuses.clone(),
        };
        for row in Rows::new(file, &survey, firm)? {
            match row? {
                Ok(row) => {
                    preview.good_count += 1;
                    let is_shown = preview.good_count <= limits::PREVIEW_GOOD_ROWS;
                    preview.first_good.extend(is_shown.then_some(row));
                }
                Err(row) => {
                    writer.write(&row)?;
                    preview.bad_count += 1;
                    let is_shown = preview.bad_count <= limits::PREVIEW_BAD_ROWS;
                    preview.first_bad.extend(is_shown.then_some(row));
                }
            }
        }
        writer.finish()?;
        Ok(preview)
    }
}
