//! Items, their answers, and what blocks completion.

use crate::scene::*;

fn incomplete(labels: &[&str]) -> Rejection {
    let items = labels.iter().map(|label| (*label).into()).collect();
    Rejection::Incomplete { items }
}

#[test]
fn each_kind_of_item_takes_only_its_own_kind_of_answer() {
    let values = [
        Value::Done,
        Value::Verdict(Verdict::Pass),
        Value::Text("Worn".into()),
        Value::Text("Frayed".into()),
        reading("1"),
    ];
    for (kind, taken) in [
        (ItemKind::Tick, &values[..1]),
        (ItemKind::Verdict, &values[1..2]),
        (ItemKind::Choice(vec!["Worn".into()]), &values[2..3]),
        (ItemKind::Text, &values[2..4]),
        (gauge("", "").kind, &values[4..]),
        (ItemKind::Photo, &[]),
    ] {
        let (scene, subject) = (Scene::checking([required("Check", kind)]), Subject::Answer);
        for value in &values {
            let action = answer(0, value.clone());
            if taken.contains(value) {
                assert_eq!(
                    scene.clone().after(ENGINEER, action).list().value(0),
                    Some(value)
                );
            } else {
                assert_eq!(
                    scene.refusal(ENGINEER, action),
                    Rejection::OutOfRange { subject }
                );
            }
        }
    }
}

#[test]
fn both_ends_of_a_range_are_in_it_and_an_open_end_takes_anything() {
    let readings = ["0.999999", "1", "1.5", "1.500001"].map(reading);
    for (item, defects) in [
        (gauge("1", "1.5"), [true, false, false, true]),
        (gauge("", "1.5"), [false, false, false, true]),
        (gauge("1", ""), [true, false, false, false]),
    ] {
        assert_eq!(readings.each_ref().map(|it| item.is_defect(it)), defects);
    }
}

#[test]
fn only_a_fail_is_a_defect_among_verdicts() {
    let item = required("Flue", ItemKind::Verdict);
    let verdicts = [Verdict::Pass, Verdict::Fail, Verdict::NotApplicable];
    assert_eq!(
        verdicts.map(|it| item.is_defect(&Value::Verdict(it))),
        [false, true, false]
    );
}

#[test]
fn reading_is_taken_with_a_point_or_a_comma_and_with_or_without_its_unit() {
    let scale = scale("", "");
    for typed in ["1.5", "1,5", " 1,50 bar ", "1.5BAR"] {
        assert_eq!(scale.read(typed).unwrap().to_string(), "1.5");
    }
    for typed in ["1.5 mbar", "bar"] {
        assert_eq!(scale.read(typed), Err(QuantityError::NotANumber));
    }
    let (decimal, whole) = ("-1.5".parse().unwrap(), Quantity::units(-1_500));
    assert_eq!(
        scale.read("−1,500 bar"),
        Err(QuantityError::Ambiguous { decimal, whole })
    );
}

#[test]
fn completion_names_each_required_item_until_it_is_answered() {
    let (plate, complete) = (required("Plate", ItemKind::Photo), step(Step::Complete));
    let scene = Scene::checking([gauge("1", "2"), Item::tick("Optional"), plate]);
    assert_eq!(
        scene.refusal(ENGINEER, complete.clone()),
        incomplete(&["Pressure", "Plate"])
    );
    let scene = scene.after(ENGINEER, answer(0, reading("9")));
    assert_eq!(
        scene.refusal(OFFICE, complete.clone()),
        incomplete(&["Plate"])
    );
    let scene = scene.after_all(ENGINEER, [photo("", Some(2)), complete]);
    assert!(!scene.job().is_open());
}

#[test]
fn cleared_answer_or_removed_photo_is_missing_again() {
    let scene = Scene::checking([gauge("", ""), required("Plate", ItemKind::Photo)])
        .after_all(ENGINEER, [answer(0, reading("1")), photo("", Some(1))]);
    let undo = [remove(scene.last()), answer(0, None)];
    let scene = scene.after_all(ENGINEER, undo);
    assert_eq!(
        scene.refusal(ENGINEER, step(Step::Complete)),
        incomplete(&["Pressure", "Plate"])
    );
}

#[test]
fn photo_of_a_gauge_is_not_its_reading() {
    let scene = Scene::checking([gauge("", ""), required("Plate", ItemKind::Photo)])
        .after_all(ENGINEER, [photo("", Some(0)), photo("", Some(1))]);
    let checklist = LIST;
    assert_eq!(
        [0, 1].map(|item| scene.job().is_answered(ItemRef { checklist, item })),
        [false, true]
    );
    assert_eq!(
        scene.refusal(ENGINEER, step(Step::Complete)),
        incomplete(&["Pressure"])
    );
}

#[test]
fn latest_answer_stands_and_each_person_keeps_one() {
    let scene = Scene::checking([gauge("", "")])
        .with_colleague()
        .after_all(ENGINEER, ["1", "2"].map(|it| answer(0, reading(it))))
        .after(COLLEAGUE, answer(0, reading("3")));
    let kept = Vec::from_iter(scene.list().answers_to(0).filter_map(|it| it.value.clone()));
    assert_eq!(kept, ["2", "3"].map(reading));
    assert_eq!(scene.list().value(0), Some(&reading("3")));
}

#[test]
fn late_answer_stands_only_where_the_new_engineer_has_given_none() {
    let scene = Scene::checking([gauge("", ""), gauge("", "")])
        .after(OFFICE, assign(Some(ENGINEER), Some(COLLEAGUE)))
        .after(COLLEAGUE, answer(0, reading("1")))
        .after_all(ENGINEER, [0, 1].map(|item| answer(item, reading("2"))));
    assert_eq!(
        [0, 1].map(|item| scene.list().value(item).unwrap().clone()),
        ["1", "2"].map(reading)
    );
    assert_eq!(scene.flags(), [Some(Flag::Reassigned); 2]);
}

#[test]
fn answer_to_an_item_that_cannot_be_on_the_list_is_gone() {
    let beyond = limits::CHECKLIST_ITEMS as u16;
    for (scene, item) in [(Scene::assigned(), 2), (Scene::default(), beyond)] {
        assert_eq!(scene.refusal(ENGINEER, tick(item, true)), Rejection::Gone);
    }
}

#[test]
fn answer_to_an_unknown_checklist_is_flagged_and_finds_its_question_later() {
    let mut scene = Scene::assigned();
    let late = scene.queue([add_checklist(form([Item::tick("Isolate"), gauge("", "")]))]);
    let id = scene.last();
    let shown = |scene: &Scene| {
        let list = scene.job().checklist(id).unwrap();
        (list.items()[1].1.label.clone(), list.value(1).cloned())
    };
    let scene = scene.after(ENGINEER, answer_in(id, 1, reading("2")));
    assert_eq!(scene.flags(), [Some(Flag::UnknownChecklist)]);
    assert_eq!(shown(&scene), ("Item 2".into(), Some(reading("2"))));
    assert_eq!(
        shown(&scene.receive(ENGINEER, &late)),
        ("Pressure".into(), Some(reading("2")))
    );
}

#[test]
fn checklist_added_after_the_job_moved_keeps_its_questions() {
    for scene in [
        Scene::reassigned(),
        Scene::cancelled(),
        Scene::deleted(),
        Scene::default(),
    ] {
        let scene = scene.after(ENGINEER, add_checklist(examples::lift_check()));
        let list = scene.job().checklist(scene.last()).unwrap();
        assert_eq!(list.form, examples::lift_check());
    }
}

#[test]
fn dropped_checklist_blocks_nothing_and_comes_back_with_an_answer_or_a_photo() {
    let scene = Scene::checking([gauge("", ""), required("Plate", ItemKind::Photo)])
        .after(OFFICE, Action::DropChecklist { checklist: LIST })
        .after(ENGINEER, step(Step::Complete));
    for (action, is_dropped) in [
        (answer(0, None), true),
        (answer(0, reading("1")), false),
        (photo("", Some(1)), false),
    ] {
        assert_eq!(
            scene.clone().after(ENGINEER, action).list().is_dropped,
            is_dropped
        );
    }
}

#[test]
fn engineer_drops_only_a_checklist_that_they_added() {
    let scene = Scene::assigned().after(ENGINEER, add_checklist(examples::lift_check()));
    let [offices, own] = [LIST, scene.last()].map(|checklist| Action::DropChecklist { checklist });
    assert_eq!(scene.refusal(ENGINEER, offices), Rejection::NotAllowed);
    assert_eq!(
        scene.after(ENGINEER, own).job().live_checklists().count(),
        1
    );
}

#[test]
fn checklist_that_has_been_begun_cannot_be_dropped() {
    for work in [tick(0, true), photo("", Some(0))] {
        let scene = Scene::assigned().after(ENGINEER, work);
        assert_eq!(
            scene.refusal(OFFICE, Action::DropChecklist { checklist: LIST }),
            Rejection::InUse
        );
    }
}

#[test]
fn example_templates_are_valid_and_every_reading_in_them_has_a_range() {
    for example in examples::all() {
        for item in &example.items {
            if let ItemKind::Number(scale) = &item.kind {
                assert!(scale.min.or(scale.max).is_some(), "{}", item.label);
            }
        }
        Scene::assigned().after(OFFICE, add_checklist(example));
    }
}
