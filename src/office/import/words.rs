//! The import screen's sentences.

use super::saved::Progress;
use crate::words::{capitalised, count, quoted};
use jobsheet_import::{Columns, Error, Field, Preview, Row, limits};

pub const FILE_LOST: &str = "This device no longer has its copy of the file. Choose it again.";
pub const PARSER_STOPPED: &str = "The file could not be read to its end.";

pub fn introduction() -> String {
    let limit_mb = limits::FILE_BYTES / 1_000_000;
    format!(
        "A CSV file of up to {limit_mb} MB, with a header and one job in each row. Only a title is \
         needed. Importing a file again adds nothing and changes nothing."
    )
}

pub fn obstacle(error: &Error) -> String {
    let remedy = match error {
        Error::TooLarge | Error::TooManyRows => " Split it into smaller files.",
        Error::NotText { .. } => " Pick its encoding, or save it as “CSV UTF-8”.",
        Error::OpenQuote { .. } => " Close it, or take it out.",
        Error::NoTitle { .. } => return "Pick the column that holds each job’s title.".into(),
        Error::AmbiguousDates { .. } => " Which is it?",
        Error::RowTooLong { .. } | Error::Empty | Error::NoSuchColumn { .. } | Error::Io(_) => "",
    };
    format!("{}.{remedy}", capitalised(&error.to_string()))
}

pub fn field(field: Field) -> String {
    capitalised(&field.name().replace('_', " "))
}

pub fn kept(columns: &Columns) -> Option<String> {
    let names = columns.names().iter().enumerate();
    let unused = names.filter(|(at, _)| columns.fields_at(*at).next().is_none());
    let unused = Vec::from_iter(unused.map(|(_, name)| name.as_str()));
    (!unused.is_empty()).then(|| format!("Kept on each job as they are: {}", unused.join(", ")))
}

pub fn start(preview: &Preview) -> String {
    format!("Import {}", count(preview.good_count, "job"))
}

pub fn progress(progress: Progress, total: usize) -> String {
    format!("Imported {} of {}", progress.rows, count(total, "row"))
}

pub fn outcome(Progress { rows, added, .. }: Progress) -> String {
    format!(
        "Added {}; {} already there",
        count(added, "job"),
        rows - added
    )
}

pub fn doubt(row: &Row, title: &str) -> String {
    let (line, details) = (row.line, &row.job.details);
    let [own, reference, title] = [details.title.as_str(), &details.reference, title].map(quoted);
    format!("Line {line}: {own} is skipped, as reference {reference} belongs to {title}.")
}

pub fn more_doubts(rows: usize) -> String {
    format!("The same goes for {}.", count(rows, "more row"))
}

pub fn bad_rows(preview: &Preview) -> String {
    format!("{} left out", count(preview.bad_count, "bad row"))
}

pub fn unlisted(preview: &Preview) -> Option<String> {
    let more = preview.bad_count - preview.first_bad.len();
    (more > 0).then(|| format!("The download names {more} more."))
}
