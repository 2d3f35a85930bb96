//! Urgency, imported columns, the firm's time zone and accepting flagged evidence.

use crate::scene::*;

#[test]
fn only_the_office_makes_a_job_urgent() {
    let swap = Swap {
        from: false,
        to: true,
    };
    let (scene, hurry) = (Scene::assigned(), Action::Edit(Edit::Urgent { swap }));
    assert_eq!(
        scene.refusal(ENGINEER, hurry.clone()),
        Rejection::NotAllowed
    );
    assert!(scene.after(OFFICE, hurry).job().is_urgent);

    let (scene, raise) = (Scene::default(), create(|new| new.is_urgent = true));
    assert_eq!(
        scene.refusal(ENGINEER, raise.clone()),
        Rejection::NotAllowed
    );
    assert!(scene.after(OFFICE, raise).job().is_urgent);
}

#[test]
fn imported_columns_are_kept_up_to_their_limits() {
    let (subject, max, max_chars) = (Subject::Extras, limits::EXTRAS, limits::EXTRAS_CHARS);
    let columns = |count, chars: usize| vec![("é".to_owned(), "é".repeat(chars - 1)); count];
    let raise = |count, chars| create(|new| new.extras = columns(count, chars));
    let scene = Scene::default();
    assert_eq!(
        scene.refusal(OFFICE, raise(max + 1, 1)),
        Rejection::TooMany { subject, max }
    );
    assert_eq!(
        scene.refusal(OFFICE, raise(1, max_chars + 1)),
        Rejection::TooLong { subject, max_chars }
    );
    let scene = scene.after(OFFICE, raise(max, max_chars / max));
    assert_eq!(scene.job().extras, columns(max, max_chars / max));
}

#[test]
fn time_zone_is_spelt_like_a_zones_name() {
    let set = |name| {
        let intent = Intent {
            unit: RecordId::LETTERHEAD.into(),
            ..Scene::default().intent(Action::Edit(Edit::Property {
                asset: None,
                property: Property::TimeZone,
                swap: swap("", name),
            }))
        };
        acting_as(OFFICE, |actor| apply_to_record(&mut None, &intent, actor))
    };
    assert_eq!(set("America/Port-au-Prince"), Ok(()));
    let subject = Subject::Property(Property::TimeZone);
    assert_eq!(set("UTC"), Ok(()));
    for name in ["London time", "BST"] {
        assert_eq!(set(name), Err(Rejection::OutOfRange { subject }));
    }
}

#[test]
fn accepted_evidence_keeps_its_flag_and_lets_the_job_settle() {
    for (scene, flag) in [
        (Scene::cancelled(), Flag::Cancelled),
        (Scene::deleted(), Flag::Deleted),
        (Scene::default(), Flag::UnknownJob),
    ] {
        let scene = scene.after_all(ENGINEER, [note("Fitted"), tick(1, true)]);
        let accept = scene.job().acceptance();
        assert_eq!(
            scene.refusal(ENGINEER, accept.clone()),
            Rejection::NotAllowed
        );
        let scene = scene.after(OFFICE, accept);
        assert_eq!(scene.flags(), [Some(flag); 2]);
        assert!(scene.job().is_settled() && scene.job().is_for(Audience::Office));
    }
}

#[test]
fn evidence_that_the_office_has_not_seen_is_not_accepted() {
    let scene = Scene::reassigned().after(ENGINEER, note("First"));
    let accept = scene.job().acceptance();
    assert_eq!(
        Scene::default().refusal(OFFICE, accept.clone()),
        Rejection::UnknownJob
    );
    let scene = scene
        .at(1)
        .after(ENGINEER, note("Second"))
        .after(OFFICE, accept);
    let waiting = scene
        .job()
        .timeline
        .iter()
        .map(|it| it.stamp.awaits_office());
    assert_eq!(Vec::from_iter(waiting), [false, true]);
}

#[test]
fn note_changed_after_it_was_accepted_is_flagged_again() {
    let scene = Scene::reassigned().after(ENGINEER, note("Draft"));
    let (note, accept) = (scene.last(), scene.job().acceptance());
    let scene = scene.after(OFFICE, accept);
    assert!(!scene.job().is_flagged());
    let scene = scene.after(ENGINEER, edit_note(note, "Draft", "Final"));
    assert!(scene.job().is_flagged());
}
