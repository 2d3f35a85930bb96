//! Made-up jobs and evidence.

use fastrand::Rng;
use jobsheet_domain::{Action, Details, Form, Item, NewJob, Part, Quantity, Schedule, UserId};
use std::time::UNIX_EPOCH;

const HOUR_MS: i64 = 60 * 60 * 1_000;
const WORDS: [&str; 16] = [
    "bleed", "chiller", "damper", "descale", "door", "grease", "header", "hoist", "leak",
    "manifold", "noisy", "purge", "rewire", "strainer", "tank", "upper",
];

pub fn now_ms() -> i64 {
    UNIX_EPOCH.elapsed().map_or(0, |it| it.as_millis() as i64)
}

/// With a checklist of five items, at some hour of the next hundred days.
pub fn new_job(engineer: UserId, dice: &mut Rng) -> Action {
    let items = Vec::from_iter((0..5).map(|_| Item::tick(phrase(4, dice))));
    Action::Create(Box::new(NewJob {
        details: Details {
            title: phrase(6, dice),
            customer: format!("Example {}", phrase(1, dice)),
            phone: format!("07700 900{:03}", dice.u32(..1_000)),
            address: format!("{} Example Road, {}", dice.u32(1..300), phrase(2, dice)),
            ..Details::default()
        },
        engineer: Some(engineer),
        schedule: Some(Schedule {
            start_ms: now_ms() + dice.i64(0..2_400) * HOUR_MS,
            minutes: 60,
        }),
        checklist: Some(Form {
            name: "Checks".into(),
            version: None,
            items,
        }),
        ..NewJob::default()
    }))
}

pub fn evidence(dice: &mut Rng) -> Action {
    match dice.bool() {
        true => Action::AddNote {
            text: phrase(12, dice),
        },
        false => Action::AddPart {
            part: Part::named(phrase(2, dice)),
            quantity: Quantity::units(dice.i64(1..5)),
        },
    }
}

/// Ends with a random number, so that it does not compress to nothing.
fn phrase(words: usize, dice: &mut Rng) -> String {
    let words = Vec::from_iter((0..words).map(|_| WORDS[dice.usize(..WORDS.len())]));
    format!("{} {}", words.join(" "), dice.u32(..100_000))
}
