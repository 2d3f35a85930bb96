//! What holds for all evidence, then notes and parts.

use crate::scene::*;

fn with_evidence(scene: Scene) -> Scene {
    let evidence = [
        note("Flue is clear"),
        part("Valve", "2"),
        clock(Some(Activity::Work)),
        add_time(span(0, 1)),
        photo("Flue", None),
        sign(|_| {}),
        tick(1, true),
    ];
    scene.after_all(ENGINEER, evidence)
}

#[test]
fn evidence_is_accepted_wherever_the_job_went_and_flagged_to_say_where() {
    for (scene, flag) in [
        (Scene::assigned(), None),
        (Scene::reassigned(), Some(Flag::Reassigned)),
        (Scene::cancelled(), Some(Flag::Cancelled)),
        (Scene::deleted(), Some(Flag::Deleted)),
        (Scene::default(), Some(Flag::UnknownJob)),
    ] {
        let scene = with_evidence(scene);
        assert_eq!(scene.flags(), [flag; 7]);
        assert_eq!(scene.job().is_flagged(), flag.is_some());
    }
}

#[test]
fn note_after_completion_or_by_the_office_on_a_cancelled_job_is_not_flagged() {
    assert!(
        !Scene::completed()
            .after(ENGINEER, note("Also"))
            .job()
            .is_flagged()
    );
    assert!(
        !Scene::cancelled()
            .after(OFFICE, note("Rang them"))
            .job()
            .is_flagged()
    );
}

#[test]
fn evidence_for_an_unknown_job_is_reattached_when_the_job_is_created() {
    let waiting = with_evidence(Scene::default());
    assert_eq!(waiting.job().life, Life::Missing);
    assert_eq!(
        waiting.refusal(OFFICE, step(Step::Complete)),
        Rejection::UnknownJob
    );
    assert_eq!(
        waiting.refusal(STRANGER, create(|_| {})),
        Rejection::NotAllowed
    );

    let scene = waiting.clone().after(OFFICE, create(|_| {}));
    assert!(scene.job().is_open() && scene.list().value(1) == Some(&Value::Done));
    assert_eq!(scene.job().timeline, waiting.job().timeline);
    assert_eq!(
        (scene.job().created.by, scene.job().visits.len()),
        (OFFICE, 1)
    );
}

#[test]
fn author_edits_and_removes_a_note_and_no_one_else_does() {
    let scene = Scene::assigned().after(ENGINEER, note("Draft"));
    let note = scene.last();
    for action in [edit_note(note, "Draft", "Mine"), remove(note)] {
        assert_eq!(scene.refusal(OFFICE, action), Rejection::NotAllowed);
    }
    let scene = scene.after(ENGINEER, edit_note(note, "Draft", "Final"));
    assert_eq!(
        scene.job().timeline[0].event,
        Event::Note {
            is_internal: false,
            text: "Final".into()
        }
    );
    assert_eq!(scene.after(ENGINEER, remove(note)).job().timeline, []);
}

#[test]
fn note_edited_after_reassignment_is_flagged_unless_the_edit_clashes() {
    let scene = Scene::assigned().after(ENGINEER, note("Draft"));
    let note = scene.last();
    let scene = scene.after(OFFICE, assign(Some(ENGINEER), None));
    let swap = swap("Draft", "Final");
    let retry = Box::new(Edit::Note { note, swap });
    assert_eq!(
        scene.refusal(ENGINEER, edit_note(note, "Stale", "Final")),
        Rejection::Clash { retry }
    );
    let scene = scene.after(ENGINEER, edit_note(note, "Draft", "Final"));
    assert_eq!(scene.flags(), [Some(Flag::Reassigned)]);
}

#[test]
fn parts_steps_and_signatures_are_neither_edited_nor_removed() {
    for action in [part("Valve", "1"), step(Step::StartWork), sign(|_| {})] {
        let scene = Scene::assigned().after(ENGINEER, action);
        for change in [edit_note(scene.last(), "", "Text"), remove(scene.last())] {
            assert_eq!(scene.refusal(ENGINEER, change), Rejection::NotAllowed);
        }
    }
}

#[test]
fn evidence_that_is_not_there_cannot_be_edited_and_is_harmless_to_remove() {
    let (scene, nothing) = (
        Scene::assigned().after(ENGINEER, photo("", None)),
        EvidenceId(NO_SUCH),
    );
    for note in [scene.last(), nothing] {
        assert_eq!(
            scene.refusal(ENGINEER, edit_note(note, "", "Text")),
            Rejection::Gone
        );
    }
    assert_eq!(
        scene.clone().after(ENGINEER, remove(nothing)).slot,
        scene.slot
    );
}

#[test]
fn catalogue_part_is_counted_apart_from_a_typed_one_of_the_same_name() {
    let coded = Part {
        code: "V-15".into(),
        ..Part::named("Valve")
    };
    let from_catalogue = Action::AddPart {
        part: coded.clone(),
        quantity: Quantity::units(3),
    };
    let scene = Scene::assigned().after_all(ENGINEER, [part("Valve", "1"), from_catalogue]);
    let used = [coded, Part::named("Valve")].map(|part| scene.job().quantity_of(&part));
    assert_eq!(used, [3, 1].map(Quantity::units));
}

#[test]
fn parts_add_up_exactly_across_people_and_letter_case() {
    let scene = Scene::assigned()
        .after(ENGINEER, part("Pipe", "0.1"))
        .after(ENGINEER, part("Valve", "1"))
        .after(OFFICE, part("PIPE", "0.2"))
        .after(ENGINEER, part("valve", "-1"));
    let total = PartTotal {
        part: Part::named("Pipe"),
        quantity: "0.3".parse().unwrap(),
        uses: [0, 2].map(|at| scene.job().timeline[at].id).into(),
    };
    assert_eq!(scene.job().parts(), [total]);
}

#[test]
fn more_cannot_be_taken_back_than_was_used_unless_the_total_is_unknown() {
    let scene = Scene::assigned().after(ENGINEER, part("Valve", "1"));
    assert_eq!(
        scene.refusal(ENGINEER, part("Valve", "-2")),
        Rejection::BelowZero
    );
    let unknown = Scene::default().after(ENGINEER, part("Valve", "-2"));
    assert_eq!(
        unknown.job().quantity_of(&Part::named("Valve")),
        Quantity::units(-2)
    );
}
