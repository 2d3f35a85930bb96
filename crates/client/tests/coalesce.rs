//! Coalescing shortens a queue and never changes what it comes to.

#![allow(clippy::unwrap_used)]

use jobsheet_client::{Coalesced, coalesce};
use jobsheet_domain::{
    Action, Actor, Audience, Edit, Event, Field, Intent, IntentId, Job, JobId, NewJob, NoteId,
    People, Person, Quantity, Role, Schedule, Step, Swap, UserId, apply,
};
use proptest::{prelude::*, test_runner::RngSeed};
use uuid::Uuid;

const JOB: JobId = JobId(Uuid::from_u128(1));
const USERS: [UserId; 2] = [UserId(Uuid::from_u128(0xa)), UserId(Uuid::from_u128(0xb))];

/// One job's queue, kept both literally and coalesced.
struct Queues {
    people: People,
    role: Role,
    job: Option<Job>,
    literal: Vec<Intent>,
    coalesced: Vec<Intent>,
    sealed: usize,
}

impl Queues {
    fn new(role: Role) -> Self {
        let person = |id| Person {
            id,
            name: String::new(),
            role,
        };
        let mut queues = Self {
            people: USERS.map(person).to_vec().into(),
            role,
            job: None,
            literal: Vec::new(),
            coalesced: Vec::new(),
            sealed: 0,
        };
        let mut job = NewJob {
            engineer: Some(USERS[0]),
            checklist: vec!["Isolate".into(), "Test".into()],
            ..NewJob::default()
        };
        job.details.title = "Boiler".into();
        queues.act(Action::Create(Box::new(job)));
        queues
    }

    fn sealed(role: Role) -> Self {
        let mut queues = Self::new(role);
        queues.seal();
        queues
    }

    fn actor(&self) -> Actor<'_> {
        Actor {
            user: USERS[0],
            role: self.role,
            has_held_job: true,
            people: &self.people,
        }
    }

    fn seal(&mut self) {
        self.sealed = self.coalesced.len();
    }

    /// As in the app, an action that the reducer refuses is not queued.
    fn act(&mut self, action: Action) {
        let count = self.literal.len() + 1;
        let id = IntentId(Uuid::from_u128(count as u128));
        let intent = Intent {
            id,
            job: JOB,
            done_ms: count as i64,
            action,
        };
        let mut job = self.job.clone();
        if apply(&mut job, &intent, self.actor()).is_err() {
            return;
        }
        self.job = job;
        self.literal.push(intent.clone());
        let dropping = match coalesce(&Vec::from_iter(&self.coalesced[self.sealed..]), &intent) {
            Coalesced::Queue { dropping } => {
                self.coalesced.push(intent);
                dropping
            }
            Coalesced::Fold { into, action } => {
                self.coalesced[self.sealed + into].action = action;
                Vec::new()
            }
            Coalesced::Vanish { dropping } => dropping,
        };
        for at in dropping.into_iter().rev() {
            self.coalesced.remove(self.sealed + at);
        }
    }

    fn edit(&mut self, field: Field, to: &str) {
        let from = self.job.as_ref().unwrap().details.get(field).to_owned();
        let swap = Swap {
            from,
            to: to.into(),
        };
        self.act(Action::Edit(Edit::Detail { field, swap }));
    }

    fn notes(&self) -> Vec<(NoteId, String)> {
        let records = self.job.iter().flat_map(|job| &job.timeline);
        Vec::from_iter(records.filter_map(|record| match &record.event {
            Event::Note { text } => Some((record.id.into(), text.clone())),
            _ => None,
        }))
    }

    fn unsealed_kinds(&self) -> Vec<&'static str> {
        Vec::from_iter(
            self.coalesced[self.sealed..]
                .iter()
                .map(|intent| intent.action.kind()),
        )
    }

    /// The job as the office sees it after `queue`, every intent of which must apply.
    fn outcome(&self, queue: &[Intent]) -> Option<Job> {
        let mut job = None;
        for intent in queue {
            assert_eq!(apply(&mut job, intent, self.actor()), Ok(()), "{intent:?}");
        }
        job.filter(|job| job.life != jobsheet_domain::Life::Deleted)
    }

    /// Turns dice into something that a user could do to the job as it now stands.
    fn play(&mut self, (kind, a, b): (u8, usize, usize)) {
        let Some(job) = self.job.as_ref().filter(|job| job.is_for(Audience::Office)) else {
            return;
        };
        let (visit, current) = (JOB.first_visit(), &job.visits[0]);
        let notes = self.notes();
        let note = notes.get(a % notes.len().max(1)).cloned();
        let text = format!("text {b}");
        let steps = [
            Step::StartTravel,
            Step::StartWork,
            Step::Pause,
            Step::Complete,
            Step::Reopen,
        ];
        let action = match (kind, note) {
            (0..=3, _) => return self.edit([Field::Title, Field::Phone][a % 2], &text),
            (4..=7, _) => {
                let swap = Swap {
                    from: current.engineer,
                    to: USERS.get(b).copied(),
                };
                Action::Edit(Edit::Assign { visit, swap })
            }
            (8..=10, _) => {
                let start_ms = 1_800_000_000_000;
                let to = (b > 0).then_some(Schedule {
                    start_ms,
                    minutes: b as u32,
                });
                Action::Edit(Edit::Reschedule {
                    visit,
                    swap: Swap {
                        from: current.schedule,
                        to,
                    },
                })
            }
            (11..=16, _) => Action::Step {
                visit,
                step: steps[a],
            },
            (17..=19, _) => Action::Tick {
                visit,
                item: a as u16 % 2,
                done: b > 0,
            },
            (20..=22, _) => {
                let quantity = Quantity::units([1, 2, -1][b]);
                Action::AddPart {
                    name: "Valve".into(),
                    quantity,
                }
            }
            (23..=25, Some((note, from))) => Action::Edit(Edit::Note {
                note,
                swap: Swap { from, to: text },
            }),
            (26, Some((note, _))) => Action::DeleteNote { note },
            (27, _) => Action::Cancel { reason: text },
            (28, _) => Action::Delete,
            (29, _) => return self.seal(),
            _ => Action::AddNote { text },
        };
        self.act(action);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn coalesced_and_literal_queues_give_the_same_job(
        is_office: bool,
        starts_sealed: bool,
        moves in prop::collection::vec((0..32u8, 0..5usize, 0..3usize), 0..40),
    ) {
        let role = if is_office { Role::Dispatcher } else { Role::Engineer };
        let mut queues = if starts_sealed { Queues::sealed(role) } else { Queues::new(role) };
        for dice in moves {
            queues.play(dice);
            prop_assert_eq!(queues.outcome(&queues.coalesced), queues.outcome(&queues.literal));
        }
    }
}

#[test]
fn an_edit_folds_into_an_unsent_create() {
    let mut queues = Queues::new(Role::Engineer);
    queues.act(Action::Step {
        visit: JOB.first_visit(),
        step: Step::StartWork,
    });
    queues.edit(Field::Title, "Pump");
    assert_eq!(queues.unsealed_kinds(), ["create_job", "start_work"]);
    assert_eq!(
        queues.outcome(&queues.coalesced).unwrap().details.title,
        "Pump"
    );
}

#[test]
fn deleting_an_unsent_create_removes_its_whole_history() {
    let mut queues = Queues::new(Role::Engineer);
    queues.act(Action::AddNote {
        text: "Wrong site".into(),
    });
    queues.act(Action::Step {
        visit: JOB.first_visit(),
        step: Step::Complete,
    });
    queues.act(Action::Delete);
    assert_eq!(queues.coalesced, []);
}

#[test]
fn a_delete_drops_queued_edits_and_keeps_evidence() {
    let mut queues = Queues::sealed(Role::Dispatcher);
    queues.edit(Field::Title, "Pump");
    queues.act(Action::AddNote {
        text: "Raised twice".into(),
    });
    queues.act(Action::Delete);
    assert_eq!(queues.unsealed_kinds(), ["add_note", "delete_job"]);
}

#[test]
fn repeated_edits_keep_the_first_replaced_value_and_the_last_new_one() {
    let mut queues = Queues::sealed(Role::Engineer);
    queues.edit(Field::Title, "Pump");
    queues.edit(Field::Title, "Fan");
    let swap = Swap {
        from: "Boiler".into(),
        to: "Fan".into(),
    };
    let edit = Action::Edit(Edit::Detail {
        field: Field::Title,
        swap,
    });
    assert_eq!(
        Vec::from_iter(queues.coalesced[1..].iter().map(|i| &i.action)),
        [&edit]
    );
}

#[test]
fn repeated_ticks_keep_the_last_of_each_item() {
    let mut queues = Queues::sealed(Role::Engineer);
    for (item, done) in [(0, true), (1, true), (0, false)] {
        queues.act(Action::Tick {
            visit: JOB.first_visit(),
            item,
            done,
        });
    }
    assert_eq!(queues.coalesced[1..], queues.literal[2..]);
}

#[test]
fn an_unsent_note_that_is_edited_then_deleted_leaves_nothing() {
    let mut queues = Queues::sealed(Role::Engineer);
    queues.act(Action::AddNote {
        text: "Leek".into(),
    });
    let (note, from) = queues.notes().remove(0);
    queues.act(Action::Edit(Edit::Note {
        note,
        swap: Swap {
            from,
            to: "Leak".into(),
        },
    }));
    assert_eq!(queues.unsealed_kinds(), ["add_note"]);
    queues.act(Action::DeleteNote { note });
    assert_eq!(queues.unsealed_kinds(), [""; 0]);
}

#[test]
fn increments_and_status_changes_are_queued_as_they_were_done() {
    let mut queues = Queues::new(Role::Engineer);
    for step in [Step::Complete, Step::Reopen, Step::Complete] {
        queues.act(Action::Step {
            visit: JOB.first_visit(),
            step,
        });
        queues.act(Action::AddPart {
            name: "Valve".into(),
            quantity: Quantity::units(1),
        });
    }
    assert_eq!(
        (queues.coalesced.len(), &queues.coalesced),
        (7, &queues.literal)
    );
}
