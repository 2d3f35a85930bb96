//! A time zone, known only by its offsets, so that a browser can lend its own rules.

use jiff::{
    SignedDuration, Timestamp,
    civil::DateTime,
    tz::{AmbiguousOffset, Offset, TimeZone},
};

/// More than any offset, and less than the time between two clock changes.
const MARGIN: SignedDuration = SignedDuration::from_hours(24);

pub struct Zone(Box<dyn Fn(Timestamp) -> Offset + Send + Sync>);

impl Zone {
    /// `offset_ms` says how far the clocks are ahead of UTC at an instant.
    pub fn with_offsets(offset_ms: fn(i64) -> i64) -> Self {
        Self(Box::new(move |at| {
            let seconds = offset_ms(at.as_millisecond()) / 1_000;
            Offset::from_seconds(seconds as i32).unwrap_or(Offset::UTC)
        }))
    }

    pub(crate) fn offset_at(&self, at: Timestamp) -> Offset {
        self.0(at)
    }

    /// The offset when the clocks read `wall`. `None` near the ends of the calendar.
    pub(crate) fn offset_for(&self, wall: DateTime) -> Option<AmbiguousOffset> {
        let near = Offset::UTC.to_timestamp(wall).ok()?;
        let before = self.offset_at(near.checked_sub(MARGIN).ok()?);
        let after = self.offset_at(near.checked_add(MARGIN).ok()?);
        let holds = |it: Offset| (it.to_timestamp(wall)).is_ok_and(|at| self.offset_at(at) == it);
        if before == after {
            return Some(AmbiguousOffset::Unambiguous { offset: before });
        }
        Some(match (holds(before), holds(after)) {
            (true, true) => AmbiguousOffset::Fold { before, after },
            (true, false) => AmbiguousOffset::Unambiguous { offset: before },
            (false, true) => AmbiguousOffset::Unambiguous { offset: after },
            (false, false) => AmbiguousOffset::Gap { before, after },
        })
    }
}

impl From<TimeZone> for Zone {
    fn from(zone: TimeZone) -> Self {
        Self(Box::new(move |at| zone.to_offset(at)))
    }
}
