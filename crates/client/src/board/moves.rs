//! Where a drag or a key takes a visit, and the intents that put it there.

use super::{Board, Card, Line, Scale, scale::WORKING_HOURS};
use crate::zone::{MINUTE_MS, Zone};
use jobsheet_domain::{Action, Schedule, UnitId, UserId};

const STEP_MS: i64 = 15 * MINUTE_MS;

/// Who goes, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub engineer: Option<UserId>,
    pub schedule: Option<Schedule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nudge {
    Earlier,
    Later,
    /// Above the first engineer is no one.
    Up,
    Down,
}

impl Card {
    pub fn slot(&self) -> Slot {
        Slot {
            engineer: self.visit.engineer,
            schedule: self.visit.schedule,
        }
    }

    pub fn move_to(&self, slot: Slot) -> Vec<(UnitId, Action)> {
        let actions = self.visit.replan(slot.engineer, slot.schedule).into_iter();
        actions
            .map(|action| (self.row.job.id.into(), action))
            .collect()
    }
}

impl Line {
    /// Gives away every visit that is not over, each at its own time.
    pub fn hand_over(&self, engineer: Option<UserId>) -> Vec<(UnitId, Action)> {
        let cards = self.cards.iter().filter(|card| card.is_movable());
        let moves = cards.flat_map(|card| {
            card.move_to(Slot {
                engineer,
                ..card.slot()
            })
        });
        moves.collect()
    }
}

impl Scale {
    /// For a card dropped at the fraction `to` of the width. One that was picked up on the board,
    /// at `from`, moves as far as the pointer did, so a drag straight down keeps its time.
    pub fn dropped(
        &self,
        zone: Zone,
        old: Option<Schedule>,
        from: Option<f64>,
        to: f64,
    ) -> Schedule {
        let steps_ms = |fraction: f64| {
            let width_ms = (self.hours_ms.end - self.hours_ms.start) as f64;
            (fraction * width_ms / STEP_MS as f64).round() as i64 * STEP_MS
        };
        let day = self.day_at(to);
        let start_ms = match (old, from) {
            (Some(old), _) if self.is_week => {
                let left = from.map_or_else(|| zone.day_of(old.start_ms), |from| self.day_at(from));
                zone.days_later_ms(old.start_ms, day - left)
            }
            (None, _) if self.is_week => zone.hour_ms(day, WORKING_HOURS.start),
            (Some(old), Some(from)) => old.start_ms + steps_ms(to - from),
            _ => (self.hours_ms.start + steps_ms(to)).min(self.hours_ms.end - STEP_MS),
        };
        Schedule::moved(old, start_ms)
    }
}

impl Board {
    /// One line up or down, or one step along: a quarter of an hour, or in a week a day.
    pub fn nudged(&self, zone: Zone, slot: Slot, nudge: Nudge) -> Slot {
        let Slot {
            mut engineer,
            mut schedule,
        } = slot;
        let at = self
            .lines
            .iter()
            .position(|line| Some(line.engineer) == engineer);
        let engineer_at = |at: usize| Some(self.lines.get(at)?.engineer);
        match (nudge, &mut schedule) {
            (Nudge::Up, _) => engineer = at.and_then(|at| engineer_at(at.checked_sub(1)?)),
            (Nudge::Down, _) => engineer = engineer_at(at.map_or(0, |at| at + 1)).or(engineer),
            (_, Some(Schedule { start_ms, .. })) => {
                let steps = if nudge == Nudge::Later { 1 } else { -1 };
                *start_ms = match self.scale.is_week {
                    true => zone.days_later_ms(*start_ms, steps),
                    false => *start_ms + steps * STEP_MS,
                };
            }
            (_, None) => {}
        }
        // A visit needs a time to have a place on a line.
        if engineer.is_some() && schedule.is_none() {
            schedule = Some(self.scale.dropped(zone, None, None, 0.0));
        }
        Slot { engineer, schedule }
    }
}
