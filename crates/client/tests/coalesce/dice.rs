//! Turns dice into something that a user could do to the job as it now stands.

use crate::queues::{Queues, USERS, form};
use jobsheet_domain::{
    Action, Activity, Audience, Digest, Edit, Event, Field, Images, ItemRef, Job, Part, Photo,
    Quantity, Schedule, Setback, Step, Swap, Value,
};
use proptest::prelude::*;

/// What to do, to which thing and with which value.
pub type Dice = (u8, usize, usize);

const STEPS: [Step; 6] = [
    Step::StartTravel,
    Step::StartWork,
    Step::Pause,
    Step::Complete,
    Step::Stop(Setback::PartsNeeded),
    Step::Reopen,
];

pub fn dice() -> impl Strategy<Value = Dice> {
    (0..52u8, 0..12usize, 0..6usize)
}

pub fn play(queues: &mut Queues, dice @ (kind, a, b): Dice) {
    let Some(job) = queues.job.as_ref().filter(|it| it.is_for(Audience::Office)) else {
        return;
    };
    let action = match kind {
        0..=3 => return queues.edit([Field::Title, Field::Phone][a % 2], &text(b)),
        4..=21 => plan(job, dice),
        22..=36 => checklist(job, dice),
        37..=49 => evidence(job, dice),
        50 => return queues.sign(),
        _ => return queues.seal(),
    };
    action.map(|action| queues.act(action));
}

fn text(value: usize) -> String {
    format!("text {}", value % 3)
}

fn pick<T>(from: impl Iterator<Item = T>, at: usize) -> Option<T> {
    let mut all = Vec::from_iter(from);
    Some(all.swap_remove(at.checked_rem(all.len())?))
}

fn plan(job: &Job, (kind, a, b): Dice) -> Option<Action> {
    let current = pick(job.visits.iter(), a)?;
    let (visit, engineer) = (current.id, USERS.get(b % 3).copied());
    let schedule = (b % 3 > 0).then_some(Schedule {
        start_ms: 1_800_000_000_000,
        minutes: b as u32,
    });
    Some(match kind {
        4..=7 => {
            let (from, to) = (current.engineer, engineer);
            let swap = Swap { from, to };
            Action::Edit(Edit::Assign { visit, swap })
        }
        8..=10 => {
            let (from, to) = (current.schedule, schedule);
            let swap = Swap { from, to };
            Action::Edit(Edit::Reschedule { visit, swap })
        }
        11 | 12 => Action::AddVisit { engineer, schedule },
        13 => Action::DropVisit { visit },
        14 => Action::Cancel { reason: text(b) },
        15 => Action::Delete,
        _ => Action::Step {
            visit,
            step: STEPS[b],
        },
    })
}

fn checklist(job: &Job, (kind, a, b): Dice) -> Option<Action> {
    if kind == 22 {
        let (visit, form) = (pick(job.visits.iter(), a)?.id, Box::new(form(b > 2)));
        return Some(Action::AddChecklist { visit, form });
    }
    let checklist = pick(job.live_checklists(), a)?.id;
    let at = |item| ItemRef { checklist, item };
    Some(match kind {
        23 => Action::DropChecklist { checklist },
        24 | 25 => Action::AddPhoto(Box::new(Photo {
            images: Images {
                full: Digest::of(&[b as u8]),
                thumbnail: Digest::of(&[]),
            },
            width: 4,
            height: 3,
            caption: String::new(),
            item: (b > 1).then_some(at(2)),
        })),
        _ => Action::Answer {
            at: at(u16::from(b == 0)),
            value: (b < 4).then_some(Value::Done),
        },
    })
}

fn evidence(job: &Job, (kind, a, b): Dice) -> Option<Action> {
    let swap = |from: &str| Swap {
        from: from.into(),
        to: text(b),
    };
    Some(match kind {
        37 | 38 => Action::AddPart {
            part: Part::named("Valve"),
            quantity: Quantity::units([1, 2, -1][b % 3]),
        },
        39 => Action::Clock {
            activity: [Activity::Travel, Activity::Work].get(b % 3).copied(),
        },
        40..=42 => {
            let (it, from) = {
                let notes = job.timeline.iter().filter_map(|it| match &it.event {
                    Event::Note { text, .. } => Some((it, text)),
                    _ => None,
                });
                pick(notes, a)?
            };
            let (note, swap) = (it.id, swap(from));
            Action::Edit(Edit::Note { note, swap })
        }
        43 => {
            let (it, photo) = pick(job.photos(), a)?;
            let (photo, swap) = (it.id, swap(&photo.caption));
            Action::Edit(Edit::Caption { photo, swap })
        }
        44..=46 => Action::Remove {
            evidence: pick(job.timeline.iter(), a)?.id,
        },
        _ => Action::AddNote { text: text(b) },
    })
}
