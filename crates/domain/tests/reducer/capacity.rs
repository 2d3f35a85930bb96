//! Each limit on how many, at its edge.

use crate::scene::*;
use jobsheet_domain::limits::*;

#[test]
fn items_choices_and_points_number_from_one_to_their_limit() {
    let items: fn(usize) -> Action = |count| add_checklist(form(vec![Item::tick("Check"); count]));
    let choices = |count| {
        let kind = ItemKind::Choice(vec!["Good".into(); count]);
        add_checklist(form([required("Ropes", kind)]))
    };
    let points = |count| sign(|it| it.strokes = vec![vec![(0, 0)]; count]);
    for (with, subject, max) in [
        (items, Subject::ChecklistItem, CHECKLIST_ITEMS),
        (choices, Subject::Choice, ITEM_CHOICES),
        (points, Subject::Signature, SIGNATURE_POINTS),
    ] {
        let scene = Scene::assigned().after_all(ENGINEER, [with(1), with(max)]);
        assert_eq!(
            scene.refusal(ENGINEER, with(0)),
            Rejection::Required { subject }
        );
        assert_eq!(
            scene.refusal(ENGINEER, with(max + 1)),
            Rejection::TooMany { subject, max }
        );
    }
}

#[test]
fn labels_and_choices_count_together_towards_a_checklists_text() {
    let (subject, max_chars) = (Subject::ChecklistText, CHECKLIST_CHARS);
    let mut items = vec![Item::tick("é".repeat(max_chars / 100)); 100];
    let scene = Scene::checking(items.clone());
    items[0].kind = ItemKind::Choice(vec!["x".into()]);
    assert_eq!(
        scene.refusal(OFFICE, add_checklist(form(items))),
        Rejection::TooLong { subject, max_chars }
    );
}

#[test]
fn job_full_of_checklists_takes_only_one_whose_answers_it_already_holds() {
    let (subject, max) = (Subject::Checklists, JOB_CHECKLISTS);
    let another = add_checklist(form([Item::tick("Check")]));
    let mut scene = Scene::assigned().after_all(OFFICE, vec![another.clone(); max - 2]);
    let late = scene.queue([another.clone()]);
    let checklist = scene.last();
    let scene = scene.after(ENGINEER, answer_in(checklist, 0, Value::Done));
    for action in [another, answer_in(ChecklistId(NO_SUCH), 0, Value::Done)] {
        assert_eq!(
            scene.refusal(ENGINEER, action),
            Rejection::TooMany { subject, max }
        );
    }
    assert_eq!(scene.receive(ENGINEER, &late).job().checklists.len(), max);
}

#[test]
fn job_full_of_visits_takes_no_other_and_no_return() {
    let (subject, max) = (Subject::Visits, JOB_VISITS);
    let full = Scene::assigned().after_all(OFFICE, vec![add_visit(None); max - 1]);
    for action in [add_visit(None), step(Step::Stop(Setback::NoAccess))] {
        assert_eq!(
            full.refusal(OFFICE, action),
            Rejection::TooMany { subject, max }
        );
    }
}

#[test]
fn job_with_a_full_timeline_takes_nothing_more_but_can_still_be_closed() {
    let (subject, max) = (Subject::Timeline, TIMELINE_HAPPENINGS);
    let full = Scene::assigned()
        .after(ENGINEER, clock(Some(Activity::Work)))
        .after_all(ENGINEER, vec![note("More"); max - 1]);
    for action in [
        note("More"),
        part("Valve", "1"),
        photo("", None),
        clock(Some(Activity::Travel)),
        step(Step::StartWork),
    ] {
        assert_eq!(
            full.refusal(ENGINEER, action),
            Rejection::TooMany { subject, max }
        );
    }
    for closed in [
        full.clone().press(Step::Complete),
        full.after(OFFICE, cancel("Full")),
    ] {
        assert!(!closed.job().is_open());
    }
}
