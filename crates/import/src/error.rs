//! Why a whole file cannot be imported. The remedy is for the caller to add, as flags or controls.

use crate::limits;
use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file is larger than the limit of {} MB", limits::FILE_BYTES / 1_000_000)]
    TooLarge,
    #[error("the file has more than the limit of {} rows", limits::FILE_ROWS)]
    TooManyRows,
    #[error(
        "line {line}: the row is longer than the limit of {} bytes",
        limits::ROW_BYTES
    )]
    RowTooLong { line: u64 },
    #[error("the file is empty")]
    Empty,
    #[error("line {line} is not valid {encoding} text")]
    NotText { line: u64, encoding: &'static str },
    #[error("line {line}: a cell opens with a quotation mark that is not closed")]
    OpenQuote { line: u64 },
    #[error("no column looks like a title among {columns:?}")]
    NoTitle { columns: Vec<String> },
    #[error("there is no column {name:?} among {columns:?}")]
    NoSuchColumn { name: String, columns: Vec<String> },
    #[error("line {line}, column {column:?}: {value:?} could have the day or the month first")]
    AmbiguousDates {
        line: u64,
        column: String,
        value: String,
    },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<csv::Error> for Error {
    /// Recovers an error of ours that had to travel through `Read`.
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.downcast().unwrap_or_else(Self::Io),
            other => Self::Io(io::Error::other(format!("{other:?}"))),
        }
    }
}
