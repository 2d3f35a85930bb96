//! When a service falls due.

use crate::clock::DAY_MS;
use jiff::{Span, Timestamp, ZonedDateTime, tz::TimeZone};
use jobsheet_domain::{Interval, Service, limits};

/// What a service has been through.
pub struct Past {
    /// When it was created or last changed, or its site or asset restored.
    pub changed_ms: i64,
    /// The start that its latest job was raised with.
    pub last_start_ms: Option<i64>,
}

/// The start of the next occurrence, if it is time to raise it.
pub fn due_ms(service: &Service, past: &Past, zone: &TimeZone, now_ms: i64) -> Option<i64> {
    let zoned = |ms| {
        Some(
            Timestamp::from_millisecond(ms)
                .ok()?
                .to_zoned_datetime(zone.clone()),
        )
    };
    let instant_ms = |time: ZonedDateTime| time.timestamp().as_millisecond();
    // What downtime missed is raised late, but no change reaches back past the day it was made.
    let changed_ms = instant_ms(zoned(past.changed_ms)?.start_of_day().ok()?);
    // An occurrence this close to the last job is that same one, moved by an edit.
    let clear_ms = (past.last_start_ms).map(|last_ms| last_ms + half_ms(service.every));
    let earliest_ms = changed_ms.max(clear_ms.unwrap_or(i64::MIN));

    let first = zoned(service.first.start_ms)?;
    // Each is counted from the first, so a short month or a skipped hour shifts no later one.
    let mut starts = (0..).map_while(|n| first.checked_add(span(service.every, n)?).ok());
    let next = starts.find(|start| start.timestamp().as_millisecond() >= earliest_ms)?;
    let lead = Span::new().try_days(service.lead_days).ok()?;
    let is_due = next.date() <= zoned(now_ms)?.date().checked_add(lead).ok()?;
    Some(instant_ms(next)).filter(|ms| is_due && limits::VISIT_START_MS.contains(ms))
}

fn span(every: Interval, times: i64) -> Option<Span> {
    let count = times * i64::from(every.count());
    match every {
        Interval::Weeks(_) => Span::new().try_weeks(count).ok(),
        Interval::Months(_) => Span::new().try_months(count).ok(),
    }
}

fn half_ms(every: Interval) -> i64 {
    let days = match every {
        Interval::Weeks(count) => count * 7,
        Interval::Months(count) => count * 30,
    };
    i64::from(days) * DAY_MS / 2
}
