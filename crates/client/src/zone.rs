//! Days and wall-clock times, given only a time zone's offsets.

use std::ops::Range;

pub const MINUTE_MS: i64 = 60 * 1_000;
pub const HOUR_MS: i64 = 60 * MINUTE_MS;
pub const DAY_MS: i64 = 24 * HOUR_MS;

/// A date, as the days since 1 January 1970.
pub type Day = i64;

/// A wall time is what the zone's clocks read, counted as if that were UTC.
#[derive(Clone, Copy)]
pub struct Zone {
    /// How far the clocks are ahead of UTC at an instant.
    pub offset_ms: fn(i64) -> i64,
}

impl Zone {
    pub fn wall_ms(self, time_ms: i64) -> i64 {
        time_ms + (self.offset_ms)(time_ms)
    }

    /// A time that a clock change repeats is its first reading. One that it skips is moved on.
    pub fn instant_ms(self, wall_ms: i64) -> i64 {
        let first_ms = self.instant_near_ms(wall_ms, i64::MIN);
        first_ms.unwrap_or_else(|| wall_ms - (self.offset_ms)(wall_ms - DAY_MS))
    }

    /// Of a repeated time, the reading nearer to `near_ms`. `None` for a skipped one.
    pub fn instant_near_ms(self, wall_ms: i64, near_ms: i64) -> Option<i64> {
        let readings =
            [-DAY_MS, DAY_MS].map(|away_ms| wall_ms - (self.offset_ms)(wall_ms + away_ms));
        let readings = readings
            .into_iter()
            .filter(|ms| self.wall_ms(*ms) == wall_ms);
        readings.min_by_key(|time_ms| time_ms.abs_diff(near_ms))
    }

    pub fn day_of(self, time_ms: i64) -> Day {
        self.wall_ms(time_ms).div_euclid(DAY_MS)
    }

    /// When the clocks read `hour` on that day.
    pub fn hour_ms(self, day: Day, hour: i64) -> i64 {
        self.instant_ms(day * DAY_MS + hour * HOUR_MS)
    }

    /// From midnight to the next, which is not always 24 hours.
    pub fn day_ms(self, day: Day) -> Range<i64> {
        self.hour_ms(day, 0)..self.hour_ms(day + 1, 0)
    }

    /// The same time by the clock, on another day.
    pub fn days_later_ms(self, time_ms: i64, days: i64) -> i64 {
        match days {
            0 => time_ms,
            _ => self.instant_ms(self.wall_ms(time_ms) + days * DAY_MS),
        }
    }
}
