//! Each seed's own size, faults and habits. Leaving most faults out of a seed lets the rest go
//! deep, where all at once would only stop every exchange.

use crate::{Fault, user::Habit};
use fastrand::Rng;

/// The faults that strike at a call, each with its highest chance.
const CHANCES: [(Fault, f64); 12] = [
    (Fault::DroppedRequest, 0.3),
    (Fault::DroppedReply, 0.4),
    (Fault::DelayedRequest, 0.3),
    (Fault::DelayedReply, 0.3),
    (Fault::Duplicate, 0.3),
    (Fault::Impostor, 0.2),
    (Fault::Crash, 0.02),
    (Fault::Freeze, 0.02),
    (Fault::SecondDrainer, 0.2),
    (Fault::LostBroadcast, 1.0),
    (Fault::FailedStorage, 0.05),
    (Fault::OldSpelling, 0.5),
];

/// The faults that are events in the story, each with its highest weight.
const MISHAPS: [(Fault, u32); 17] = [
    (Fault::Offline, 8),
    (Fault::SmallProxy, 3),
    (Fault::FullQuota, 3),
    (Fault::TightQuota, 3),
    (Fault::DamagedPack, 2),
    (Fault::WrongClock, 3),
    (Fault::ExpiredSignIn, 3),
    (Fault::OtherUser, 2),
    (Fault::Revocation, 2),
    (Fault::RoleChange, 4),
    (Fault::OutdatedApp, 3),
    (Fault::OutdatedServer, 3),
    (Fault::Unstorable, 4),
    (Fault::HugeJob, 1),
    (Fault::Restart, 2),
    (Fault::Restore, 8),
    (Fault::LongWait, 3),
];

pub struct Mix {
    /// Apart from the dispatcher's.
    pub phones: usize,
    pub scenes: u32,
    /// The longest pause between two scenes.
    pub pause_ms: i64,
    /// The chance that a device hears of a commit.
    pub hint_chance: f64,
    pub mishap_chance: f64,
    pub chances: Vec<(Fault, f64)>,
    pub mishaps: Vec<(Fault, u32)>,
    pub habits: Vec<(Habit, u32)>,
}

impl Mix {
    pub fn draw(dice: &mut Rng) -> Self {
        let share = [0.15, 0.3, 0.5, 0.8][dice.u32(..4) as usize];
        let mut chances = Vec::from(CHANCES);
        chances.retain_mut(|(_, chance)| {
            *chance *= dice.f64();
            dice.f64() < share
        });
        Self {
            phones: dice.u32(1..=3) as usize,
            scenes: match dice.u32(..50) {
                0 => dice.u32(40..120),
                _ => dice.u32(6..24),
            },
            pause_ms: [30, 500, 3_000, 10_000][dice.u32(..4) as usize],
            hint_chance: dice.f64() * 0.5,
            mishap_chance: 0.1 + dice.f64() * 0.3,
            chances,
            mishaps: some_of(&MISHAPS, share, dice),
            habits: some_of(&Habit::WEIGHTS, 0.7, dice),
        }
    }

    pub fn chance_of(&self, fault: Fault) -> Option<f64> {
        let found = self.chances.iter().find(|it| it.0 == fault);
        found.map(|it| it.1)
    }

    pub fn describe(&self) -> String {
        let chances = self.chances.iter().map(|it| it.0);
        let faults = Vec::from_iter(chances.chain(self.mishaps.iter().map(|it| it.0)));
        format!("{} phones, {} scenes, {faults:?}", self.phones, self.scenes)
    }
}

fn some_of<T: Copy>(all: &[(T, u32)], share: f64, dice: &mut Rng) -> Vec<(T, u32)> {
    let mut some = Vec::from(all);
    some.retain_mut(|(_, weight)| {
        *weight = dice.u32(1..=*weight);
        dice.f64() < share
    });
    some
}
