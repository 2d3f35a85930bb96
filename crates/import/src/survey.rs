//! The first reading of a file, which settles whatever concerns all of it.

use crate::{
    Choice, Columns, DateOrder, Encoding, Error, Field, limits,
    moment::Moment,
    table::{Record, Table},
};
use serde::{Deserialize, Serialize};
use std::io::Read;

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
        let (mut rows, mut dates) = (0, DateEvidence::default());
        for record in table {
            dates.take_in(&record?, &columns);
            rows += 1;
            if rows > limits::FILE_ROWS {
                return Err(Error::TooManyRows);
            }
        }
        if options.date_order.is_none() {
            options.date_order = dates.order()?;
        }
        Ok(Self {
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
struct DateEvidence {
    has_day_first: bool,
    has_month_first: bool,
    /// About the first date that reads both ways.
    doubt: Option<Error>,
}

impl DateEvidence {
    fn take_in(&mut self, record: &Record, columns: &Columns) {
        let fields = Field::STARTS.into_iter().chain(Field::ENDS);
        for (field, cell) in fields.filter_map(|it| Some((it, record.get(columns, it)?))) {
            match DateOrder::BOTH.map(|order| Moment::parse(cell, order)) {
                [Some(_), None] => self.has_day_first = true,
                [None, Some(_)] => self.has_month_first = true,
                [one, other] if one != other && self.doubt.is_none() => {
                    self.doubt = Some(Error::AmbiguousDates {
                        line: record.line,
                        column: columns.name(field).unwrap_or_default().to_owned(),
                        value: cell.to_owned(),
                    });
                }
                _ => {}
            }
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
