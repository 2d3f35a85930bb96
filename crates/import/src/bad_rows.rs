//! Rows that cannot be imported, and a file of them to fix and import again.

use crate::{
    Columns, Survey,
    cells::Fault,
    export::{self, BYTE_ORDER_MARK},
    table::Record,
    text,
};
use serde::{Deserialize, Serialize};
use std::{fmt, io, io::Write};

/// It comes first, as a bad row may have any number of cells. An import ignores it.
pub(crate) const PROBLEM_COLUMN: &str = "import problem";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BadRow {
    pub line: u64,
    /// `None` if the row as a whole is at fault.
    pub column: Option<String>,
    pub cause: String,
    #[serde(skip)]
    cells: Vec<String>,
}

impl BadRow {
    pub(crate) fn new(record: Record, fault: Fault, columns: &Columns) -> Self {
        let column = fault.field.and_then(|field| columns.name(field));
        Self {
            line: record.line,
            column: column.map(str::to_owned),
            cause: fault.cause,
            cells: record.cells,
        }
    }
}

impl fmt::Display for BadRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, cause, .. } = self;
        match &self.column {
            Some(column) => write!(f, "line {line}, column {column:?}: {cause}"),
            None => write!(f, "line {line}: {cause}"),
        }
    }
}

pub struct BadRowWriter<W: Write>(csv::Writer<W>);

impl<W: Write> BadRowWriter<W> {
    pub fn new(mut output: W, survey: &Survey) -> io::Result<Self> {
        output.write_all(BYTE_ORDER_MARK)?;
        let mut writer = Self(export::writer().flexible(true).from_writer(output));
        writer.write_cells(PROBLEM_COLUMN, &survey.header)?;
        Ok(writer)
    }

    pub fn write(&mut self, row: &BadRow) -> io::Result<()> {
        self.write_cells(&row.to_string(), &row.cells)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }

    fn write_cells(&mut self, first: &str, cells: &[String]) -> io::Result<()> {
        self.0.write_field(first)?;
        Ok(self
            .0
            .write_record(cells.iter().map(|cell| text::guard(cell).into_owned()))?)
    }
}
