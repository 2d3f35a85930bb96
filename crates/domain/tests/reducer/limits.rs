//! Each limit, at its edge.

use crate::scene::*;
use jobsheet_domain::limits::*;

/// `action` must be accepted with text of `max_chars`, and refused with one character more.
#[track_caller]
fn assert_text_limit(
    scene: &Scene,
    subject: Subject,
    max_chars: usize,
    action: impl Fn(&str) -> Action,
) {
    let longest = "🔧".repeat(max_chars);
    assert_ne!(
        scene.clone().after(OFFICE, action(&longest)).slot,
        scene.slot
    );
    let refusal = scene.refusal(OFFICE, action(&format!("{longest}x")));
    assert_eq!(refusal, Rejection::TooLong { subject, max_chars });
}

#[test]
fn every_text_is_limited_in_characters_not_bytes() {
    let (empty, scene) = (
        Scene::default(),
        Scene::assigned().after(OFFICE, note("Draft")),
    );
    for field in Field::ALL {
        let (subject, max_chars) = (Subject::Detail(field), field.max_chars());
        let old = scene.job().details.get(field);
        assert_text_limit(&scene, subject, max_chars, |text| edit(field, old, text));
        assert_text_limit(&empty, subject, max_chars, |text| {
            create(|new| *new.details.get_mut(field) = text.into())
        });
    }
    assert_text_limit(&empty, Subject::ChecklistItem, LINE_CHARS, |text| {
        create(|new| new.checklist.push(text.into()))
    });
    assert_text_limit(&scene, Subject::Note, PROSE_CHARS, note);
    assert_text_limit(&scene, Subject::Note, PROSE_CHARS, |text| {
        edit_note(scene.last_note(), "Draft", text)
    });
    assert_text_limit(&scene, Subject::PartName, LINE_CHARS, |text| {
        part(text, "1")
    });
    assert_text_limit(&scene, Subject::CancelReason, LINE_CHARS, cancel);
}

#[test]
fn required_text_cannot_be_blank() {
    for (action, subject) in [
        (
            edit(Field::Title, "Service", " "),
            Subject::Detail(Field::Title),
        ),
        (
            create(|new| new.checklist.push(String::new())),
            Subject::ChecklistItem,
        ),
        (note("\n\t"), Subject::Note),
        (part("", "1"), Subject::PartName),
    ] {
        assert_eq!(
            Scene::assigned().refusal(OFFICE, action),
            Rejection::Required { subject }
        );
    }
}

#[test]
fn numbers_are_held_to_their_ranges() {
    let visit = |start_ms, minutes| reschedule(Some(MORNING), Some(Schedule { start_ms, minutes }));
    let valves = |units: i64| part("Valve", &units.to_string());
    let (first_ms, last_ms) = VISIT_START_MS.into_inner();
    let (shortest, longest) = VISIT_MINUTES.into_inner();
    for (inside, outside, subject) in [
        (visit(first_ms, 1), visit(first_ms - 1, 1), Subject::Start),
        (visit(last_ms, 1), visit(last_ms + 1, 1), Subject::Start),
        (
            visit(first_ms, shortest),
            visit(first_ms, shortest - 1),
            Subject::Duration,
        ),
        (
            visit(first_ms, longest),
            visit(first_ms, longest + 1),
            Subject::Duration,
        ),
        (
            valves(PART_UNITS),
            valves(PART_UNITS + 1),
            Subject::Quantity,
        ),
        (valves(1), valves(0), Subject::Quantity),
    ] {
        let scene = Scene::assigned();
        assert_eq!(
            scene.refusal(OFFICE, outside),
            Rejection::OutOfRange { subject }
        );
        scene.after(OFFICE, inside);
    }
}

#[test]
fn clock_that_is_centuries_out_costs_no_work_but_an_impossible_one_is_named() {
    let mut scene = Scene::assigned();
    scene.clock_ms = *DONE_MS.end();
    scene = scene.after(ENGINEER, note("From the future"));
    scene.clock_ms += 1;
    let subject = Subject::DeviceClock;
    assert_eq!(
        scene.refusal(ENGINEER, note("Too far")),
        Rejection::OutOfRange { subject }
    );
}

#[test]
fn checklist_is_limited_in_length() {
    let listing = |items| create(|new| new.checklist = vec!["Check".into(); items]);
    let (subject, max) = (Subject::ChecklistItem, CHECKLIST_ITEMS);
    assert_eq!(
        Scene::default().refusal(OFFICE, listing(max + 1)),
        Rejection::TooMany { subject, max }
    );
    assert_eq!(
        Scene::default()
            .after(OFFICE, listing(max))
            .visit()
            .checklist
            .len(),
        max
    );
}

#[test]
fn job_with_a_full_timeline_takes_nothing_more_but_can_still_be_closed() {
    let (subject, max) = (Subject::Timeline, TIMELINE_RECORDS);
    let full = (0..max).fold(Scene::assigned(), |scene, _| {
        scene.after(ENGINEER, note("More"))
    });
    for action in [note("More"), part("Valve", "1"), step(Step::StartWork)] {
        assert_eq!(
            full.refusal(ENGINEER, action),
            Rejection::TooMany { subject, max }
        );
    }
    for closing in [step(Step::Complete), cancel("Full")] {
        assert!(!full.clone().after(OFFICE, closing).job().is_open());
    }
}
