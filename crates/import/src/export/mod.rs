//! Jobs, time and parts as CSV, a few jobs at a time.

mod evidence;
mod jobs;

use crate::{Firm, text};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use jobsheet_domain::{Job, Place};
use std::{
    collections::{BTreeSet, HashMap},
    io::{self, Write},
    ops::RangeInclusive,
    str::FromStr,
};

/// Without it, Excel reads UTF-8 in the machine's old code page.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Jobs,
    Time,
    Parts,
}

/// Days in the firm's time zone, both included.
#[derive(Clone, Copy, Debug, Default)]
pub struct Period {
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl Period {
    /// Holds all of its days, in any time zone.
    pub fn bounds_ms(self) -> RangeInclusive<i64> {
        const DAY_MS: i64 = 24 * 60 * 60 * 1_000;
        let start_ms = |day: Date| day.duration_since(Date::constant(1970, 1, 1)).as_secs() * 1_000;
        let from_ms = self.from.map_or(i64::MIN, |day| start_ms(day) - DAY_MS);
        from_ms..=self.to.map_or(i64::MAX, |day| start_ms(day) + 2 * DAY_MS)
    }
}

/// Holds every time by which a sheet's rows for `job` are picked.
pub fn times_of(job: &Job) -> RangeInclusive<i64> {
    let done = job.timeline.iter().map(|it| it.stamp.done_ms);
    let times = done.chain(job.blocks().map(|(_, block)| block.span.start_ms));
    let listed_ms = job.listed_ms();
    times.fold(listed_ms..=listed_ms, |all, ms| {
        ms.min(*all.start())..=ms.max(*all.end())
    })
}

pub struct Export {
    sheet: Sheet,
    period: Period,
    firm: Firm,
    /// The names of the columns that the jobs have kept from imports.
    extras: BTreeSet<String>,
}

impl Export {
    pub fn new(sheet: Sheet, period: Period, firm: Firm) -> Self {
        Self {
            sheet,
            period,
            firm,
            extras: BTreeSet::new(),
        }
    }

    /// For [`Sheet::Jobs`], call this with every job that has extras before writing the header.
    pub fn make_room_for(&mut self, job: &Job) {
        if self.lists(job) {
            self.extras.extend(jobs::extra_names(job).cloned());
        }
    }

    pub fn write_header(&self, mut output: impl Write) -> io::Result<()> {
        output.write_all(BYTE_ORDER_MARK)?;
        let header = match self.sheet {
            Sheet::Jobs => self.job_header(),
            Sheet::Time => evidence::header(&evidence::TIME),
            Sheet::Parts => evidence::header(&evidence::PARTS),
        };
        write([header], output)
    }

    /// [`Sheet::Jobs`] needs `assets`, the name of the asset at each job's place.
    pub fn write_rows<'a>(
        &self,
        jobs: impl IntoIterator<Item = &'a Job>,
        assets: &HashMap<Place, String>,
        output: impl Write,
    ) -> io::Result<()> {
        let rows = jobs.into_iter().flat_map(|job| match self.sheet {
            Sheet::Jobs => Vec::from_iter(self.lists(job).then(|| self.job_row(job, assets))),
            Sheet::Time => self.time_rows(job),
            Sheet::Parts => self.part_rows(job),
        });
        write(rows, output)
    }

    /// A time too wild to have a date is in no period but the open one.
    fn covers(&self, at_ms: i64) -> bool {
        let at = Timestamp::from_millisecond(at_ms).ok();
        let day = at.map(|at| self.firm.zone.offset_at(at).to_datetime(at).date());
        let Period { from, to } = self.period;
        from.is_none_or(|from| day.is_some_and(|day| from <= day))
            && to.is_none_or(|to| day.is_some_and(|day| day <= to))
    }

    /// The offset keeps the instant exact when the clocks change, or the reader is elsewhere.
    fn time(&self, at_ms: i64) -> String {
        Timestamp::from_millisecond(at_ms).map_or_else(
            |_| String::new(),
            |at| {
                let local = at.to_zoned_datetime(TimeZone::fixed(self.firm.zone.offset_at(at)));
                local.strftime("%F %T%:z").to_string()
            },
        )
    }
}

/// Tidied as an import would, so that it comes back the same.
fn text_cell(text: &str) -> String {
    text::guard(&text::tidy(text)).into_owned()
}

fn yes_or_no(is_so: bool) -> String {
    if is_so { "yes" } else { "no" }.to_owned()
}

/// All text is quoted, or a spreadsheet that splits at semicolons could find a formula in one.
pub(crate) fn writer() -> csv::WriterBuilder {
    let mut builder = csv::WriterBuilder::new();
    builder.quote_style(csv::QuoteStyle::NonNumeric);
    builder
}

fn write(rows: impl IntoIterator<Item = Vec<String>>, output: impl Write) -> io::Result<()> {
    let mut writer = writer().from_writer(output);
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

impl FromStr for Sheet {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "jobs" => Ok(Self::Jobs),
            "time" => Ok(Self::Time),
            "parts" => Ok(Self::Parts),
            _ => Err("expected jobs, time or parts"),
        }
    }
}
