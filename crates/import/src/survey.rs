//! The first reading of a file, which settles whatever concerns all of it.

use crate::{
    Choice, Columns, DateOrder, Encoding, Error, Field, date,
    duration::{Unit, UnitEvidence},
    limits,
    moment::{Dial, Moment},
    status::UnknownStatuses,
    table::{Record, Table},
};
use serde::{Deserialize, Serialize};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    io::Read,
};

/// What the user has said about a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub choices: Vec<Choice>,
    pub date_order: Option<DateOrder>,
    /// UTF-8 if `None`. A byte-order mark overrides it.
    pub encoding: Option<&'static Encoding>,
}

#[derive(Clone, Debug)]
pub struct Survey {
    pub columns: Columns,
    pub header_line: u64,
    /// Good and bad.
    pub rows: usize,
    /// Those that leave a job open for want of being understood, each with its number of rows.
    pub unknown_statuses: Vec<(String, usize)>,
    /// The commonest number of cells, which trailing separators can make more than the header's.
    pub(crate) usual_width: usize,
    pub(crate) on_24_hour_clock: BTreeSet<Field>,
    pub(crate) duration_unit: Unit,
    pub(crate) header: Vec<String>,
    /// Its date order is `None` only if no date depends on one.
    pub(crate) options: Options,
}

impl Survey {
    /// Reads nothing if `size_bytes` is past the limit.
    pub fn of(input: impl Read, size_bytes: u64, mut options: Options) -> Result<Self, Error> {
        if size_bytes > limits::FILE_BYTES {
            return Err(Error::TooLarge);
        }
        let table = Table::open(input, &options)?;
        let header = table.header.clone();
        let columns = Columns::new(&header.cells, &options.choices)?;
        let (mut rows, mut evidence) = (0, Evidence::default());
        evidence.widths.insert(header.cells.len(), 1);
        for record in table {
            evidence.take_in(&record?, &columns);
            rows += 1;
            if rows > limits::FILE_ROWS {
                return Err(Error::TooManyRows);
            }
        }
        if options.date_order.is_none() {
            options.date_order = match evidence.visit_dates.order()? {
                None => evidence.naming_dates.order()?,
                settled => settled,
            };
        }
        let widths = evidence.widths.into_iter();
        let usual = widths.min_by_key(|(_, rows)| Reverse(*rows));
        Ok(Self {
            unknown_statuses: evidence.statuses.commonest_first(),
            usual_width: usual.map_or(0, |(width, _)| width),
            on_24_hour_clock: evidence.on_24_hour_clock,
            duration_unit: evidence.durations.unit(&columns),
            columns,
            header_line: header.line,
            rows,
            header: header.cells,
            options,
        })
    }

    pub(crate) fn moment(&self, cell: &str) -> Option<Moment> {
        let parse = |order| Moment::parse(cell, order);
        match self.options.date_order {
            Some(order) => parse(order),
            None => DateOrder::BOTH.into_iter().find_map(parse),
        }
    }
}

#[derive(Default)]
struct Evidence {
    /// How many rows have each number of cells.
    widths: BTreeMap<usize, usize>,
    visit_dates: DateEvidence,
    /// Those in any column of the rows whose ids come from their cells.
    naming_dates: DateEvidence,
    on_24_hour_clock: BTreeSet<Field>,
    durations: UnitEvidence,
    statuses: UnknownStatuses,
}

impl Evidence {
    fn take_in(&mut self, record: &Record, columns: &Columns) {
        let get = |field| record.get(columns, field);
        *self.widths.entry(record.cells.len()).or_default() += 1;
        let fields = Field::STARTS.into_iter().chain(Field::ENDS);
        for (field, cell) in fields.filter_map(|it| Some((it, get(it)?))) {
            let column = columns.name(field).unwrap_or_default();
            self.visit_dates.take_in(record.line, column, cell);
            if Dial::of(cell) == Some(Dial::TwentyFourHour) {
                self.on_24_hour_clock.insert(field);
            }
        }
        if get(Field::Id).or(get(Field::Reference)).is_none() {
            let named = columns.names().iter().zip(&record.cells);
            for (column, cell) in named.filter(|(_, cell)| date::is_evident(cell)) {
                self.naming_dates.take_in(record.line, column, cell);
            }
        }
        if let Some(cell) = get(Field::Duration) {
            self.durations.take_in(cell);
        }
        if let Some(cell) = get(Field::Status) {
            self.statuses.take_in(cell);
        }
    }
}

#[derive(Default)]
struct DateEvidence {
    has_day_first: bool,
    has_month_first: bool,
    /// About the first date that reads both ways.
    doubt: Option<Error>,
}

impl DateEvidence {
    fn take_in(&mut self, line: u64, column: &str, cell: &str) {
        match DateOrder::BOTH.map(|order| Moment::parse(cell, order)) {
            [Some(_), None] => self.has_day_first = true,
            [None, Some(_)] => self.has_month_first = true,
            [one, other] if one != other && self.doubt.is_none() => {
                let (column, value) = (column.to_owned(), cell.to_owned());
                self.doubt = Some(Error::AmbiguousDates {
                    line,
                    column,
                    value,
                });
            }
            _ => {}
        }
    }

    fn order(self) -> Result<Option<DateOrder>, Error> {
        match (self.has_day_first, self.has_month_first) {
            (true, false) => Ok(Some(DateOrder::DayFirst)),
            (false, true) => Ok(Some(DateOrder::MonthFirst)),
            _ => self.doubt.map_or(Ok(None), Err),
        }
    }
}
