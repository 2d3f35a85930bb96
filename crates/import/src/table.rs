//! A file as a header and the records below it.

use crate::{
    Columns, Error, Field, Options, bad_rows::PROBLEM_COLUMN, decode::Decoded, limits,
    lines::Lines, text,
};
use encoding_rs::UTF_8;
use std::io::{Chain, Cursor, Read};

const SEPARATORS: &[u8] = b",;\t";
/// How much is searched for the header.
const HEAD_BYTES: u64 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Where it starts, from 1.
    pub line: u64,
    pub cells: Vec<String>,
    /// In a file of bad rows, why it was refused before.
    problem: String,
}

/// The head, which has been read once already, and then the rest.
type Text<R> = Chain<Cursor<Vec<u8>>, Decoded<R>>;

pub struct Table<R> {
    pub header: Record,
    records: Records<Text<R>>,
    /// Whether the first column is the one that a file of bad rows adds.
    has_problems: bool,
}

impl<R: Read> Table<R> {
    pub fn open(input: R, options: &Options) -> Result<Self, Error> {
        let encoding = options.encoding.unwrap_or(UTF_8);
        let mut text = Decoded::new(input, encoding);
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let (separator, line) = find_header(&head, options);
        let mut records = Records::new(Cursor::new(head).chain(text), separator, options);
        let header = records.find(|record| !matches!(record, Ok(above) if above.line < line));
        let mut header = header.ok_or(Error::Empty)??;
        let has_problems = header.cells[0] == PROBLEM_COLUMN;
        header.cells.drain(..usize::from(has_problems));
        Ok(Self {
            header,
            records,
            has_problems,
        })
    }
}

impl<R: Read> Iterator for Table<R> {
    type Item = Result<Record, Error>;

    /// Leaves out repeats of the header, as where two files have been joined.
    fn next(&mut self) -> Option<Self::Item> {
        self.records.find_map(|record| {
            let below = record.map(|mut record| {
                record.problem = record
                    .cells
                    .drain(..usize::from(self.has_problems))
                    .collect();
                (!record.is_empty() && record.cells != self.header.cells).then_some(record)
            });
            below.transpose()
        })
    }
}

impl Record {
    /// `None` if the field has no column or its cell is empty.
    pub fn get(&self, columns: &Columns, field: Field) -> Option<&str> {
        let cell = self.cells.get(columns.position(field)?)?;
        Some(cell.as_str()).filter(|cell| !cell.is_empty())
    }

    /// For the faults that show only beside other rows, which a file of bad rows lacks.
    pub fn was_refused_for(&self, cause: &str) -> bool {
        self.problem.ends_with(cause)
    }

    fn is_empty(&self) -> bool {
        self.cells.iter().all(String::is_empty)
    }
}

/// The separator and the line that look most like a header. Of equals, the first.
fn find_header(head: &[u8], options: &Options) -> (u8, u64) {
    let (separators, first_line) = match head {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', stated, ..] if stated.is_ascii() => {
            (std::slice::from_ref(stated), 2)
        }
        _ => (SEPARATORS, 1),
    };
    let candidates = separators.iter().flat_map(|&separator| {
        let records = Records::new(head, separator, options).map_while(Result::ok);
        let records = records.filter(move |record| record.line >= first_line);
        records.take(limits::HEADER_ROWS).map(move |record| {
            let likeness = Columns::likeness(&record.cells, &options.choices);
            (std::cmp::Reverse(likeness), (separator, record.line))
        })
    });
    let best = candidates.min_by_key(|(rank, _)| *rank);
    best.map_or((separators[0], first_line), |(_, found)| found)
}

/// Every record that is not empty.
struct Records<R> {
    reader: csv::Reader<Lines<R>>,
    raw: csv::ByteRecord,
    encoding: &'static str,
}

impl<R: Read> Records<R> {
    fn new(text: R, separator: u8, options: &Options) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(Lines::new(text, separator));
        Self {
            reader,
            raw: csv::ByteRecord::new(),
            encoding: options.encoding.unwrap_or(UTF_8).name(),
        }
    }

    fn read(&mut self) -> Result<Option<Record>, Error> {
        while self.reader.read_byte_record(&mut self.raw)? {
            // The parser's own start of a record is before any empty lines above it.
            let breaks = self.raw.as_slice().iter().filter(|byte| **byte == b'\n');
            let line = self.reader.position().line() - 1 - breaks.count() as u64;
            let tidy = |cell: &str| text::tidy(text::unguard(cell.trim()));
            let cells = self.raw.iter().map(|cell| str::from_utf8(cell).map(tidy));
            let encoding = self.encoding;
            let record = Record {
                line,
                cells: Result::from_iter(cells).map_err(|_| Error::NotText { line, encoding })?,
                problem: String::new(),
            };
            if !record.is_empty() {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
