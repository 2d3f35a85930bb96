//! Between times and places across the board.

use crate::zone::{Day, HOUR_MS, Zone};
use jobsheet_domain::Schedule;
use std::ops::Range;

const WEEK_DAYS: i64 = 7;
/// How long after a Monday day 0 was.
const FIRST_WEEKDAY: i64 = 3;
/// A day always shows these hours, and others only if a visit is in them.
pub(super) const WORKING_HOURS: Range<i64> = 7..19;
/// Leaves room for the words on a short visit's card.
const LEAST_WIDTH: f64 = 1.0 / 6.0;

/// What the board shows.
#[derive(Clone, Copy)]
pub struct Period {
    pub zone: Zone,
    pub day: Day,
    /// Monday to Sunday around `day`.
    pub is_week: bool,
    /// One card under another, for a narrow screen.
    pub is_list: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub is_week: bool,
    pub is_list: bool,
    pub days: Range<Day>,
    /// The start of each day, and the end of the last.
    midnights_ms: Vec<i64>,
    /// What the board's width stands for in a day.
    pub(super) hours_ms: Range<i64>,
}

impl Scale {
    pub(super) fn new(
        Period {
            zone,
            day,
            is_week,
            is_list,
        }: Period,
    ) -> Self {
        let monday = day - (day + FIRST_WEEKDAY).rem_euclid(WEEK_DAYS);
        let days = match is_week {
            true => monday..monday + WEEK_DAYS,
            false => day..day + 1,
        };
        Self {
            is_week,
            is_list,
            midnights_ms: Vec::from_iter((days.start..=days.end).map(|day| zone.hour_ms(day, 0))),
            days,
            hours_ms: zone.hour_ms(day, WORKING_HOURS.start)..zone.hour_ms(day, WORKING_HOURS.end),
        }
    }

    /// Whether any of a visit is in the period. If so, the hours shown grow to hold that much.
    pub(super) fn take_in(&mut self, schedule: Schedule) -> bool {
        let (first_ms, last_ms) = (self.midnights_ms[0], self.midnights_ms[self.day_count()]);
        let (start_ms, end_ms) = (schedule.start_ms, schedule.end_ms());
        if end_ms <= first_ms || last_ms <= start_ms {
            return false;
        }
        let hour_ms = |time_ms: i64| {
            (time_ms - (time_ms - first_ms).rem_euclid(HOUR_MS)).clamp(first_ms, last_ms)
        };
        self.hours_ms.start = self.hours_ms.start.min(hour_ms(start_ms));
        self.hours_ms.end = self.hours_ms.end.max(hour_ms(end_ms + HOUR_MS - 1));
        true
    }

    /// When each column starts: the days of a week, or the hours of a day.
    pub fn columns_ms(&self) -> Vec<i64> {
        match self.is_week {
            true => self.midnights_ms[..self.day_count()].to_vec(),
            false => self.hours_ms.clone().step_by(HOUR_MS as usize).collect(),
        }
    }

    /// The part of the width that a visit's time takes: in a week, the first day that it is in.
    pub fn extent(&self, schedule: Schedule) -> Range<f64> {
        if self.is_week {
            let later = self.midnights_ms[1..self.day_count()].iter();
            let column = later.filter(|ms| **ms <= schedule.start_ms).count() as f64;
            return column / WEEK_DAYS as f64..(column + 1.0) / WEEK_DAYS as f64;
        }
        let Range { start, end } = self.hours_ms;
        let at = |time_ms: i64| (time_ms.clamp(start, end) - start) as f64 / (end - start) as f64;
        at(schedule.start_ms)..at(schedule.end_ms())
    }

    /// The part that its card takes.
    pub fn across(&self, schedule: Schedule) -> Range<f64> {
        let extent = self.extent(schedule);
        if self.is_week {
            return extent;
        }
        let start = extent.start.min(1.0 - LEAST_WIDTH);
        start..extent.end.max(start + LEAST_WIDTH)
    }

    pub(super) fn day_at(&self, fraction: f64) -> Day {
        let day = self.days.start + (fraction * self.day_count() as f64) as i64;
        day.clamp(self.days.start, self.days.end - 1)
    }

    fn day_count(&self) -> usize {
        self.midnights_ms.len() - 1
    }
}
