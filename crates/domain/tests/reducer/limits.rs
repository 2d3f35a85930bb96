//! Each limit on text and numbers, at its edge.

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
        create(|new| new.checklist = Some(form([Item::tick(text)])))
    });
    assert_text_limit(&scene, Subject::Note, PROSE_CHARS, note);
    assert_text_limit(&scene, Subject::Note, PROSE_CHARS, |text| {
        edit_note(scene.last(), "Draft", text)
    });
    assert_text_limit(&scene, Subject::PartName, LINE_CHARS, |text| {
        part(text, "1")
    });
    assert_text_limit(&scene, Subject::CancelReason, LINE_CHARS, cancel);
}

#[test]
fn text_of_checklists_parts_photos_and_signatures_is_limited() {
    let scene =
        Scene::checking([required("Advice", ItemKind::Text)]).after(OFFICE, photo("", None));
    let asking = |kind| add_checklist(form([required("Check", kind)]));
    assert_text_limit(&scene, Subject::ChecklistName, TITLE_CHARS, |text| {
        add_checklist(Form {
            name: text.into(),
            ..form([Item::tick("Check")])
        })
    });
    assert_text_limit(&scene, Subject::Choice, LINE_CHARS, |text| {
        asking(ItemKind::Choice(vec![text.into()]))
    });
    assert_text_limit(&scene, Subject::Unit, CODE_CHARS, |text| {
        let unit = text.into();
        asking(ItemKind::Number(
            Scale {
                unit,
                ..Scale::default()
            }
            .into(),
        ))
    });
    assert_text_limit(&scene, Subject::Answer, ANSWER_CHARS, |text| {
        answer(0, Value::Text(text.into()))
    });
    assert_text_limit(&scene, Subject::PartCode, CODE_CHARS, |text| {
        let (name, code, quantity) = ("Valve".into(), text.into(), Quantity::units(1));
        let part = Part { name, code };
        Action::AddPart { part, quantity }
    });
    assert_text_limit(&scene, Subject::Caption, LINE_CHARS, |text| {
        photo(text, None)
    });
    assert_text_limit(&scene, Subject::Caption, LINE_CHARS, |text| {
        caption(scene.last(), "", text)
    });
    assert_text_limit(&scene, Subject::SignerName, TITLE_CHARS, |text| {
        sign(|it| it.name = text.into())
    });
}

#[test]
fn required_text_cannot_be_blank() {
    for (action, subject) in [
        (
            edit(Field::Title, "Service", " "),
            Subject::Detail(Field::Title),
        ),
        (
            create(|new| new.checklist = Some(form([Item::tick("")]))),
            Subject::ChecklistItem,
        ),
        (answer(0, Value::Text(" ".into())), Subject::Answer),
        (sign(|it| it.name.clear()), Subject::SignerName),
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
fn readings_times_and_strokes_are_held_to_their_ranges() {
    let (most, over) = (
        format!("{READING_UNITS}"),
        format!("{READING_UNITS}.000001"),
    );
    let read = |typed: &str| answer(0, reading(typed));
    let range = |min, max| add_checklist(form([gauge(min, max)]));
    let time = |start_ms, end_ms| add_time(span(start_ms, end_ms));
    let dot = |x, y| sign(|it| it.strokes = vec![vec![(x, y)]]);
    let line = Scene::assigned().job().lines(&Setting::default())[0].1;
    let covering = |lines| sign(|it| it.covers = vec![line; lines]);
    let (right, bottom) = (Signature::WIDTH, Signature::HEIGHT);
    for (inside, outside, subject) in [
        (read(&most), read(&over), Subject::Answer),
        (
            read(&format!("-{most}")),
            read(&format!("-{over}")),
            Subject::Answer,
        ),
        (range("", &most), range("", &over), Subject::Range),
        (range("2", "2"), range("2.000001", "2"), Subject::Range),
        (time(0, BLOCK_MS), time(0, BLOCK_MS + 1), Subject::TimeBlock),
        (time(5, 5), time(5, 4), Subject::TimeBlock),
        (time(0, 1), time(i64::MIN, i64::MAX), Subject::TimeBlock),
        (time(0, 1), add_time(span(0, None)), Subject::TimeBlock),
        (dot(right, 0), dot(right + 1, 0), Subject::Signature),
        (dot(0, bottom), dot(0, bottom + 1), Subject::Signature),
        (
            dot(0, 0),
            sign(|it| it.strokes.push(Vec::new())),
            Subject::Signature,
        ),
        (
            covering(SIGNED_LINES),
            covering(SIGNED_LINES + 1),
            Subject::Signature,
        ),
    ] {
        let scene = Scene::checking([gauge("", "")]);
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
