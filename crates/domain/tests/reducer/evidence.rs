//! Notes, ticks and parts.

use crate::scene::*;

fn with_evidence(scene: Scene) -> Scene {
    let evidence = [note("Flue is clear"), part("Valve", "2"), tick(1, true)];
    evidence
        .into_iter()
        .fold(scene, |scene, action| scene.after(ENGINEER, action))
}

fn flags(scene: &Scene) -> Vec<Option<Flag>> {
    let records = scene.job().timeline.iter().map(|record| record.stamp);
    let stamps = records.chain(scene.visit().ticks.iter().map(|tick| tick.stamp));
    stamps
        .filter(|stamp| stamp.by == ENGINEER)
        .map(|stamp| stamp.flag)
        .collect()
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
        assert_eq!(flags(&scene), [flag; 3]);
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
    assert!(scene.job().is_open() && scene.visit().is_ticked(1));
    assert_eq!(scene.job().timeline, waiting.job().timeline);
    assert_eq!(
        (scene.job().created.by, scene.job().visits.len()),
        (OFFICE, 1)
    );
}

#[test]
fn author_edits_and_deletes_a_note_and_no_one_else_does() {
    let scene = Scene::assigned().after(ENGINEER, note("Draft"));
    let note = scene.last_note();
    for action in [
        edit_note(note, "Draft", "Mine"),
        Action::DeleteNote { note },
    ] {
        assert_eq!(scene.refusal(OFFICE, action), Rejection::NotAllowed);
    }
    let scene = scene.after(ENGINEER, edit_note(note, "Draft", "Final"));
    assert_eq!(
        scene.job().timeline[0].event,
        Event::Note {
            text: "Final".into()
        }
    );
    assert_eq!(
        scene
            .after(ENGINEER, Action::DeleteNote { note })
            .job()
            .timeline,
        []
    );
}

#[test]
fn note_edited_after_reassignment_is_flagged_unless_the_edit_clashes() {
    let scene = Scene::assigned().after(ENGINEER, note("Draft"));
    let note = scene.last_note();
    let scene = scene.after(OFFICE, assign(Some(ENGINEER), None));
    let swap = swap("Draft", "Final");
    let retry = Box::new(Edit::Note { note, swap });
    assert_eq!(
        scene.refusal(ENGINEER, edit_note(note, "Stale", "Final")),
        Rejection::Clash { retry }
    );
    let scene = scene.after(ENGINEER, edit_note(note, "Draft", "Final"));
    assert_eq!(flags(&scene), [Some(Flag::Reassigned)]);
}

#[test]
fn record_that_is_not_a_note_cannot_be_edited_or_deleted_as_one() {
    let scene = Scene::assigned().after(ENGINEER, part("Valve", "1"));
    for note in [scene.last_note(), NoteId(NO_SUCH)] {
        assert_eq!(
            scene.refusal(ENGINEER, edit_note(note, "", "Text")),
            Rejection::Gone
        );
        assert_eq!(
            scene
                .clone()
                .after(ENGINEER, Action::DeleteNote { note })
                .slot,
            scene.slot
        );
    }
}

#[test]
fn latest_tick_of_an_item_wins() {
    let ticks = [tick(1, true), tick(0, true), tick(1, false)].into_iter();
    let scene = ticks.fold(Scene::assigned(), |scene, tick| scene.after(ENGINEER, tick));
    let ticks: Vec<_> = scene
        .visit()
        .ticks
        .iter()
        .map(|tick| (tick.item, tick.done))
        .collect();
    assert_eq!(ticks, [(0, true), (1, false)]);
}

#[test]
fn tick_of_an_item_that_cannot_be_on_the_list_is_gone() {
    assert_eq!(
        Scene::assigned().refusal(ENGINEER, tick(2, true)),
        Rejection::Gone
    );
    assert_eq!(
        Scene::default().refusal(ENGINEER, tick(u16::MAX, true)),
        Rejection::Gone
    );
}

#[test]
fn parts_add_up_exactly_across_people_and_letter_case() {
    let scene = Scene::assigned()
        .after(ENGINEER, part("Pipe", "0.1"))
        .after(ENGINEER, part("Valve", "1"))
        .after(OFFICE, part("PIPE", "0.2"))
        .after(ENGINEER, part("valve", "-1"));
    let (name, quantity) = ("Pipe".into(), "0.3".parse().unwrap());
    assert_eq!(scene.job().parts(), [PartTotal { name, quantity }]);
}

#[test]
fn more_cannot_be_taken_back_than_was_used_unless_the_total_is_unknown() {
    let scene = Scene::assigned().after(ENGINEER, part("Valve", "1"));
    assert_eq!(
        scene.refusal(ENGINEER, part("Valve", "-2")),
        Rejection::BelowZero
    );
    let unknown = Scene::default().after(ENGINEER, part("Valve", "-2"));
    assert_eq!(unknown.job().quantity_of("Valve"), Quantity::units(-2));
}
