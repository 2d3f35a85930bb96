//! Coalescing shortens a queue and never changes what it comes to.

#![allow(clippy::unwrap_used)]

mod dice;
mod queues;

use jobsheet_domain::{Action, Edit, Field, ItemRef, Part, Quantity, Role, Step, Swap, Value};
use proptest::{prelude::*, test_runner::RngSeed};
use queues::{JOB, Queues};

fn tick(item: u16, is_done: bool) -> Action {
    let checklist = JOB.first_checklist();
    Action::Answer {
        at: ItemRef { checklist, item },
        value: is_done.then_some(Value::Done),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn coalesced_and_literal_queues_give_the_same_job_and_signatures(
        is_office: bool,
        starts_sealed: bool,
        moves in prop::collection::vec(dice::dice(), 0..50),
    ) {
        let role = if is_office { Role::Dispatcher } else { Role::Engineer };
        let mut queues = if starts_sealed { Queues::sealed(role) } else { Queues::new(role) };
        for dice in moves {
            dice::play(&mut queues, dice);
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
        queues.outcome(&queues.coalesced).job.unwrap().details.title,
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
        step: Step::StartWork,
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
        queues.act(tick(item, done));
    }
    assert_eq!(queues.coalesced[1..], queues.literal[2..]);
}

#[test]
fn an_unsent_note_that_is_edited_then_deleted_leaves_nothing() {
    let mut queues = Queues::sealed(Role::Engineer);
    let from = String::from("Leek");
    let note = queues.act(Action::AddNote { text: from.clone() }).into();
    queues.act(Action::Edit(Edit::Note {
        note,
        swap: Swap {
            from,
            to: "Leak".into(),
        },
    }));
    assert_eq!(queues.unsealed_kinds(), ["add_note"]);
    queues.act(Action::Remove { evidence: note });
    assert_eq!(queues.unsealed_kinds(), [""; 0]);
}

#[test]
fn increments_and_status_changes_are_queued_as_they_were_done() {
    let mut queues = Queues::new(Role::Engineer);
    queues.act(tick(0, true));
    for step in [Step::Complete, Step::Reopen, Step::Complete] {
        queues.act(Action::Step {
            visit: JOB.first_visit(),
            step,
        });
        queues.act(Action::AddPart {
            part: Part::named("Valve"),
            quantity: Quantity::units(1),
        });
    }
    assert_eq!(
        (queues.coalesced.len(), &queues.coalesced),
        (8, &queues.literal)
    );
}

#[test]
fn the_answer_that_a_completion_needed_is_not_replaced() {
    let mut queues = Queues::sealed(Role::Engineer);
    let (visit, step) = (JOB.first_visit(), Step::Complete);
    for action in [tick(0, true), Action::Step { visit, step }, tick(0, false)] {
        queues.act(action);
    }
    assert_eq!(queues.unsealed_kinds(), ["answer", "complete", "answer"]);
}

#[test]
fn the_clearing_that_let_a_checklist_be_dropped_is_not_replaced() {
    let mut queues = Queues::new(Role::Engineer);
    queues.act(tick(0, true));
    queues.seal();
    let checklist = JOB.first_checklist();
    for action in [
        tick(0, false),
        Action::DropChecklist { checklist },
        tick(0, true),
    ] {
        queues.act(action);
    }
    assert_eq!(queues.coalesced, queues.literal);
}

#[test]
fn changes_merge_on_each_side_of_a_signature_and_never_across_it() {
    let mut queues = Queues::new(Role::Engineer);
    queues.edit(Field::Title, "Pump");
    queues.sign();
    queues.edit(Field::Title, "Fan");
    queues.edit(Field::Title, "Flue");
    assert_eq!(queues.unsealed_kinds(), ["create_job", "sign", "edit_job"]);
    queues.act(Action::Delete);
    assert_eq!(
        queues.unsealed_kinds(),
        ["create_job", "sign", "delete_job"]
    );
}
