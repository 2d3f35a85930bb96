//! Whatever the domain accepts can be sent.

use crate::format::examples;
use jobsheet_domain::{
    Action, Actor, Edit, Field, Intent, NewJob, Schedule, Swap, apply,
    limits::{CHECKLIST_ITEMS, LINE_CHARS, PROSE_CHARS, VISIT_MINUTES, VISIT_START_MS},
};
use jobsheet_protocol::{Envelope, Profile, SyncRequest, Withdrawal, limits};

/// JSON spells a control character in six bytes, which is the most that any character takes.
fn widest(chars: usize) -> String {
    "\u{1}".repeat(chars)
}

fn json_bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).unwrap().len()
}

#[test]
fn largest_intent_that_the_domain_allows_fits() {
    let user = examples::<Profile>("Profile").remove(0).user;
    let mut new = NewJob {
        engineer: Some(user.id),
        schedule: Some(Schedule {
            start_ms: *VISIT_START_MS.end(),
            minutes: *VISIT_MINUTES.end(),
        }),
        checklist: vec![widest(LINE_CHARS); CHECKLIST_ITEMS],
        ..NewJob::default()
    };
    for field in Field::ALL {
        *new.details.get_mut(field) = widest(field.max_chars());
    }
    let id = examples::<SyncRequest>("SyncRequest")[0].intents[0].id;
    let edit = Edit::Detail {
        field: Field::Description,
        swap: Swap {
            from: widest(PROSE_CHARS),
            to: widest(PROSE_CHARS),
        },
    };
    let actor = Actor {
        user: user.id,
        role: user.role,
        has_held_job: true,
        people: &vec![user].into(),
    };
    let mut job = None;
    for action in [Action::Create(Box::new(new)), Action::Edit(edit)] {
        let intent = Intent {
            id,
            job: id.into(),
            done_ms: 0,
            action,
        };
        assert_eq!(apply(&mut job, &intent, actor), Ok(()));
        assert!(json_bytes(&Envelope::new(1, &intent).action) <= limits::INTENT_BYTES);
    }
}

#[test]
fn body_has_room_for_a_full_batch_and_both_lists() {
    let mut request = examples::<SyncRequest>("SyncRequest").remove(0);
    let withdrawal = Withdrawal {
        counter: u32::MAX,
        ..request.withdrawals[0]
    };
    request.withdrawals = vec![withdrawal; limits::AWAITED_INTENTS];
    request.awaiting = vec![withdrawal.id; limits::AWAITED_INTENTS];
    request.panics = vec![request.panics[0].clone(); limits::PANIC_REPORTS];
    assert!(json_bytes(&request) + limits::BATCH_BYTES <= limits::SYNC_BODY_BYTES);
}
