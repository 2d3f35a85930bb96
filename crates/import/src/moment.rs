//! A cell that holds a date, a time of day, or both.

use crate::{DateOrder, date, text};
use jiff::{
    SignedDuration,
    civil::{Date, DateTime, Time},
    tz::Offset,
};
use std::{fmt, ops::Range};

/// A spreadsheet's serial numbers count days from this one.
const SERIAL_EPOCH: DateTime = DateTime::constant(1899, 12, 30, 0, 0, 0, 0);
const SERIAL_DAYS: Range<f64> = 10_000.0..110_000.0;
const DAY_MINUTES: f64 = 24.0 * 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub date: Option<Date>,
    pub clock: Option<Clock>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub time: Time,
    pub offset: Option<Offset>,
}

impl Moment {
    pub fn parse(cell: &str, order: DateOrder) -> Option<Self> {
        let text = text::fold(cell);
        if let Ok(days) = text.replace(',', ".").parse::<f64>()
            && SERIAL_DAYS.contains(&days)
        {
            return Self::from_serial(days);
        }
        let (date, clock) = text.split_at(clock_start(&text).unwrap_or(text.len()));
        let before_t = date.strip_suffix('t').filter(|_| !clock.is_empty());
        let date = match before_t.unwrap_or(date) {
            "" => None,
            date => Some(date::parse(date, order)?),
        };
        let clock = match clock {
            "" => None,
            clock => Some(Clock::parse(&clock.replace(' ', ""), before_t.is_some())?),
        };
        Some(Self { date, clock })
    }

    fn from_serial(days: f64) -> Option<Self> {
        let since = SignedDuration::from_mins((days * DAY_MINUTES).round() as i64);
        let at = SERIAL_EPOCH.checked_add(since).ok()?;
        Some(Self {
            date: Some(at.date()),
            clock: (days.fract() != 0.0).then(|| at.time().into()),
        })
    }
}

/// What the spelling of a time with no "am" or "pm" says of the clock that it was read from.
#[derive(PartialEq)]
pub enum Dial {
    TwentyFourHour,
    /// As in 2:30, which a person writes for the afternoon and a spreadsheet for the night.
    Doubtful,
}

impl Dial {
    pub fn of(cell: &str) -> Option<Self> {
        let text = text::fold(cell);
        let (date, clock) = text.split_at(clock_start(&text)?);
        let is_iso = date
            .split_once('-')
            .is_some_and(|(year, _)| year.len() == 4);
        let figures = Vec::from_iter(clock.split([':', '.']));
        match figures[0].parse::<u8>().ok()? {
            _ if clock.contains(['a', 'p']) => None,
            0 | 13..=23 => Some(Self::TwentyFourHour),
            1..=6 if figures[0].len() == 1 && figures.len() == 2 && !is_iso => Some(Self::Doubtful),
            _ => None,
        }
    }
}

/// Where the hour begins: the digits before the first colon, or before "am" or "pm".
fn clock_start(text: &str) -> Option<usize> {
    let is_figure = |c: char| c.is_ascii_digit() || c == '.';
    let marks = [":", "am", "pm", "a.m", "p.m"];
    let before = match marks.iter().find_map(|mark| text.find(mark)) {
        Some(at) => text[..at].trim_end(),
        // As in 09.30. A number such as 0.25 is a spreadsheet's fraction of a day.
        None => {
            let (hour, minute) = text.rsplit(' ').next()?.split_once('.')?;
            (hour != "0" && minute.len() == 2).then_some(text)?
        }
    };
    Some(before.trim_end_matches(is_figure).len())
}

impl Clock {
    fn parse(text: &str, is_after_t: bool) -> Option<Self> {
        let zone_at = ["utc", "gmt", "z", "+", "-"].map(|mark| text.find(mark));
        let (time, zone) = text.split_at(zone_at.into_iter().flatten().min().unwrap_or(text.len()));
        let offset = match zone {
            "" => None,
            // A person who writes 09:00-11:00 means two times, and not Samoa.
            _ if zone.starts_with('-') && !is_after_t && time.matches(':').count() < 2 => {
                return None;
            }
            zone => Some(offset(zone)?),
        };
        let time = time_of_day(time)?;
        Some(Self { time, offset })
    }
}

fn time_of_day(text: &str) -> Option<Time> {
    let (figures, half) = text.split_at(text.find(['a', 'p']).unwrap_or(text.len()));
    let mut parts = figures.splitn(4, [':', '.']);
    let hour: i8 = parts.next()?.parse().ok()?;
    let mut next = || match parts.next() {
        Some(part) => part.parse().ok().filter(|_| part.len() == 2),
        None => Some(0),
    };
    let (minute, second) = (next()?, next()?);
    let hour = match (half.replace('.', "").as_str(), hour) {
        ("", _) => hour,
        ("am", 1..=12) => hour % 12,
        ("pm", 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    let is_fraction = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let time = Time::new(hour, minute, second, 0).ok();
    time.filter(|_| parts.all(is_fraction))
}

fn offset(text: &str) -> Option<Offset> {
    let bare = text.strip_prefix("utc").or(text.strip_prefix("gmt"));
    let text = bare.unwrap_or(text).replace(':', "");
    let figure = match text.len() {
        _ if text.is_empty() || text == "z" => 0,
        3 => text.parse::<i32>().ok()? * 100,
        5 => text.parse().ok()?,
        _ => return None,
    };
    Offset::from_seconds(figure / 100 * 3_600 + figure % 100 * 60).ok()
}

impl From<Time> for Clock {
    fn from(time: Time) -> Self {
        Self { time, offset: None }
    }
}

/// One spelling for each value. Ids are derived from it, so it must never change.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(date) = self.date {
            write!(f, "{date}")?;
        }
        if let Some(Clock { time, offset }) = self.clock {
            write!(f, " {:02}:{:02}", time.hour(), time.minute())?;
            offset.map_or(Ok(()), |offset| write!(f, " {}", offset.seconds()))?;
        }
        Ok(())
    }
}
