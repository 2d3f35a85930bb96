//! Whatever the domain accepts can be sent.

use crate::format::examples;
use jobsheet_domain::{
    Action, Actor, Edit, Field, Form, Intent, Item, ItemKind, NewRecord, Properties, Property,
    Quantity, RecordId, Role, Scale, Schedule, Signature, Swap, UnitId, apply, apply_to_record,
    limits::*,
};
use jobsheet_protocol::{Envelope, Profile, SyncRequest, Withdrawal, limits};

/// JSON spells a control character in six bytes, which is the most that any character takes.
fn widest(chars: usize) -> String {
    "\u{1}".repeat(chars)
}

fn json_bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).unwrap().len()
}

/// Readings have the most to them besides the text that counts towards the checklist's limit.
fn widest_items() -> Vec<Item> {
    let end = Some(-Quantity::units(READING_UNITS));
    let scale = Scale {
        unit: widest(CODE_CHARS),
        min: end,
        max: end,
    };
    let item = Item {
        label: widest(CHECKLIST_CHARS / CHECKLIST_ITEMS),
        kind: ItemKind::Number(scale.into()),
        is_required: false,
    };
    vec![item; CHECKLIST_ITEMS]
}

fn unchanged<T: Clone>(value: T) -> Swap<T> {
    Swap {
        from: value.clone(),
        to: value,
    }
}

/// The domain must accept each action in turn, and each must fit. `None` is an ordinary id.
#[track_caller]
fn assert_fit(unit: Option<UnitId>, actions: &[Action]) {
    let user = examples::<Profile>("Profile").remove(0).user;
    let actor = Actor {
        user: user.id,
        role: Role::Admin,
        has_held_unit: true,
        has_held_site: true,
        people: &vec![user].into(),
    };
    let id = examples::<SyncRequest>("SyncRequest")[0].intents[0].id;
    let (unit, mut job, mut record) = (unit.unwrap_or(id.into()), None, None);
    for action in actions.iter().cloned() {
        let intent = Intent {
            id,
            unit,
            done_ms: 0,
            action,
        };
        let outcome = match intent.action.is_for_record() {
            true => apply_to_record(&mut record, &intent, actor),
            false => apply(&mut job, &intent, actor),
        };
        assert_eq!(outcome, Ok(()));
        let bytes = json_bytes(&Envelope::new(1, &intent).action);
        assert!(bytes <= limits::INTENT_BYTES, "{bytes} bytes");
    }
}

#[test]
fn largest_job_and_largest_edit_to_it_fit() {
    let Action::Create(mut new) = examples("Action").remove(0) else {
        panic!("the first example creates a job")
    };
    for field in Field::ALL {
        *new.details.get_mut(field) = widest(field.max_chars());
    }
    new.extras = vec![(String::new(), widest(EXTRAS_CHARS / EXTRAS)); EXTRAS];
    new.schedule = Some(Schedule {
        start_ms: *VISIT_START_MS.end(),
        minutes: *VISIT_MINUTES.end(),
    });
    new.checklist = Some(Form {
        name: widest(TITLE_CHARS),
        version: Some(u32::MAX),
        items: widest_items(),
    });
    let (field, swap) = (Field::Description, unchanged(widest(PROSE_CHARS)));
    assert_fit(
        None,
        &[
            Action::Create(new),
            Action::Edit(Edit::Detail { field, swap }),
        ],
    );
}

#[test]
fn largest_template_and_largest_edit_to_it_fit() {
    let record = NewRecord::Template {
        items: widest_items(),
    };
    let properties = Properties::from_iter([(Property::Name, widest(TITLE_CHARS))]);
    let swap = unchanged(widest_items());
    assert_fit(
        None,
        &[
            Action::CreateRecord { record, properties },
            Action::Edit(Edit::Items { swap }),
        ],
    );
}

#[test]
fn largest_signature_fits() {
    let signed = examples("Action")
        .into_iter()
        .find_map(|action| match action {
            Action::Sign(signature) => Some(signature),
            _ => None,
        });
    let mut signature = signed.unwrap();
    signature.name = widest(TITLE_CHARS);
    signature.strokes = vec![vec![(Signature::WIDTH, Signature::HEIGHT)]; SIGNATURE_POINTS];
    signature.covers = vec![signature.covers[0]; SIGNED_LINES];
    assert_fit(None, &[Action::Sign(signature)]);
}

#[test]
fn largest_change_of_logo_fits() {
    let (first, second) = ("A".repeat(LOGO_CHARS), "B".repeat(LOGO_CHARS));
    let edits = [(String::new(), first.clone()), (first, second)].map(|(from, to)| {
        Action::Edit(Edit::Property {
            asset: None,
            property: Property::Logo,
            swap: Swap { from, to },
        })
    });
    assert_fit(Some(RecordId::LETTERHEAD.into()), &edits);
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
