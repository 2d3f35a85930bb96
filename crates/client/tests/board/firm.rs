//! Two engineers, a dispatcher and their jobs, in London in 2027.

pub use jobsheet_client::{board::*, zone::*};
pub use jobsheet_domain::*;

use jobsheet_client::Row;
use std::sync::Arc;
use uuid::Uuid;

pub const ANN: UserId = UserId(Uuid::from_u128(1));
pub const BOB: UserId = UserId(Uuid::from_u128(2));
pub const OFFICE: UserId = UserId(Uuid::from_u128(3));

/// Sunday 28 March, when 01:00 becomes 02:00.
pub const SHORT_DAY: Day = 20_905;
/// Sunday 31 October, when 02:00 becomes 01:00.
pub const LONG_DAY: Day = 21_122;
pub const MONDAY: Day = SHORT_DAY - 6;

pub const LONDON: Zone = Zone {
    offset_ms: |time_ms| {
        let summer_ms = utc_ms(SHORT_DAY, 1.0)..utc_ms(LONG_DAY, 1.0);
        HOUR_MS * i64::from(summer_ms.contains(&time_ms))
    },
};

pub fn utc_ms(day: Day, hour: f64) -> i64 {
    day * DAY_MS + (hour * HOUR_MS as f64) as i64
}

pub fn at(day: Day, utc_hour: f64, minutes: u32) -> Option<Schedule> {
    let start_ms = utc_ms(day, utc_hour);
    Some(Schedule { start_ms, minutes })
}

pub fn day(day: Day) -> Period {
    Period {
        zone: LONDON,
        day,
        is_week: false,
        is_list: false,
    }
}

pub fn week(around: Day) -> Period {
    Period {
        is_week: true,
        ..day(around)
    }
}

pub fn titles(cards: &[Card]) -> Vec<&str> {
    Vec::from_iter(cards.iter().map(|card| &*card.row.job.details.title))
}

#[derive(Default)]
pub struct Firm {
    jobs: Vec<Job>,
}

impl Firm {
    pub fn raise(
        &mut self,
        title: &str,
        engineer: Option<UserId>,
        schedule: Option<Schedule>,
    ) -> &mut Job {
        let mut new = NewJob {
            engineer,
            schedule,
            ..NewJob::default()
        };
        new.details.title = title.into();
        let unit = UnitId(Uuid::from_u128(100 + self.jobs.len() as u128));
        self.jobs
            .push(after(None, unit, Action::Create(Box::new(new))));
        self.jobs.last_mut().unwrap()
    }

    pub fn perform(&mut self, actions: Vec<(UnitId, Action)>) {
        for (unit, action) in actions {
            let job = self
                .jobs
                .iter_mut()
                .find(|job| job.id == unit.job())
                .unwrap();
            *job = after(Some(job.clone()), unit, action);
        }
    }

    pub fn board(&self, period: Period) -> Board {
        let row = |job: &Job| Arc::new(Row::new(job.clone(), false));
        let rows = Vec::from_iter(self.jobs.iter().map(row));
        Board::new(period, &Vec::from_iter(people().iter()), &mut rows.iter())
    }
}

fn people() -> People {
    let roles = [
        (ANN, Role::Engineer),
        (BOB, Role::Engineer),
        (OFFICE, Role::Dispatcher),
    ];
    let person = |(id, role)| Person {
        id,
        name: String::new(),
        role,
        is_disabled: false,
    };
    Vec::from(roles.map(person)).into()
}

fn after(mut job: Option<Job>, unit: UnitId, action: Action) -> Job {
    let actor = Actor {
        user: OFFICE,
        role: Role::Dispatcher,
        has_held_unit: true,
        has_held_site: true,
        people: &people(),
    };
    let intent = Intent {
        id: IntentId(unit.0),
        unit,
        done_ms: 0,
        action,
    };
    apply(&mut job, &intent, actor).unwrap();
    job.unwrap()
}
