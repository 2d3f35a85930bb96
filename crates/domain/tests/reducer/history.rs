//! What a site remembers of its visits.

use crate::scene::*;

fn remembered(scene: &Scene) -> Vec<PastVisit> {
    let mut site = Site::default();
    site.remember(scene.job());
    site.history
}

/// A site after one job on each day, counting from 1, for the asset with that number.
fn site_after(assets: impl IntoIterator<Item = Option<u128>>) -> Site {
    let mut site = Site::default();
    for (day, asset) in (1..).zip(assets) {
        let mut job = Scene::assigned()
            .at(day)
            .press(Step::Complete)
            .slot
            .unwrap();
        let asset = asset.map(|number| AssetId(Uuid::from_u128(number)));
        job.id = JobId(Uuid::from_u128(day as u128));
        job.place = Some(Place { site: SITE, asset });
        site.remember(&job);
    }
    site
}

fn days(site: &Site) -> Vec<i64> {
    site.history.iter().map(|past| past.ended_ms).collect()
}

#[test]
fn past_visit_has_its_defects_then_its_readings_and_what_was_used() {
    let verdict = required("Flue", ItemKind::Verdict);
    let (pass, fail) = (Value::Verdict(Verdict::Pass), Value::Verdict(Verdict::Fail));
    let scene = Scene::checking([gauge("1", "2"), verdict.clone(), verdict])
        .after_all(
            ENGINEER,
            [
                answer(0, reading("1")),
                answer(1, pass),
                answer(2, fail.clone()),
            ],
        )
        .after_all(
            ENGINEER,
            [part("Valve", "2"), part("Seal", "1"), part("Seal", "-1")],
        )
        .press(Step::Complete);
    let past = remembered(&scene).remove(0);
    assert_eq!(
        (past.engineer, past.status),
        (Some(ENGINEER), Status::Completed)
    );
    assert_eq!(
        Vec::from_iter(past.findings.into_iter().map(|it| it.value)),
        [fail, reading("1")]
    );
    assert_eq!(past.parts, [(Part::named("Valve"), Quantity::units(2))]);
}

#[test]
fn office_notes_stay_out_and_the_engineers_afterthought_goes_in() {
    let scene = Scene::assigned()
        .after(OFFICE, note("Slow to pay"))
        .after_all(
            ENGINEER,
            [note("Serviced"), step(Step::Complete), note("Key returned")],
        );
    assert_eq!(remembered(&scene)[0].notes, "Serviced\nKey returned");
}

#[test]
fn each_of_one_engineers_visits_keeps_its_own_notes_though_the_clock_went_back() {
    let scene = Scene::assigned().after(OFFICE, add_visit(Some(ENGINEER)));
    let second = Action::Step {
        visit: scene.last(),
        step: Step::Complete,
    };
    let scene = scene
        .at(9)
        .after_all(ENGINEER, [note("First"), step(Step::Complete)])
        .at(5)
        .after_all(ENGINEER, [note("Second"), second]);
    let notes = remembered(&scene)
        .into_iter()
        .map(|past| (past.visit == VISIT, past.notes));
    assert_eq!(
        Vec::from_iter(notes),
        [(true, "First".into()), (false, "Second".into())]
    );
}

#[test]
fn visit_is_remembered_once_and_only_while_it_is_over() {
    let mut site = Site::default();
    let own = Scene::default().after_all(ENGINEER, [create(|_| {}), step(Step::Complete)]);
    for (scene, count) in [
        (own.clone(), 1),
        (own.clone(), 1),
        (own.clone().press(Step::Reopen), 0),
        (own.after(ENGINEER, Action::Delete), 0),
    ] {
        site.remember(scene.job());
        assert_eq!(site.history.len(), count);
    }
}

#[test]
fn site_keeps_its_last_five_visits_and_the_last_three_to_each_asset() {
    let site = site_after([[Some(1); 4], [Some(2); 4], [None; 4]].concat());
    assert_eq!(days(&site), [12, 11, 10, 9, 8, 7, 6, 4, 3, 2]);
    assert_eq!(days(&site_after([None; 7])), [7, 6, 5, 4, 3]);
}

#[test]
fn site_with_very_many_assets_keeps_its_last_200_visits() {
    assert_eq!(
        days(&site_after((0..201).map(Some))),
        Vec::from_iter((2..=201).rev())
    );
}

#[test]
fn long_visit_is_cut_short() {
    let scene = Scene::checking(vec![gauge("", ""); 16])
        .after_all(ENGINEER, (0..16).map(|item| answer(item, reading("1"))))
        .after_all(
            ENGINEER,
            (0..16).map(|size| part(&format!("Seal {size}"), "1")),
        )
        .after_all(ENGINEER, [note(&"é".repeat(1_001)), step(Step::Complete)]);
    let past = remembered(&scene).remove(0);
    assert_eq!((past.findings.len(), past.parts.len()), (15, 15));
    assert_eq!(past.notes, "é".repeat(1_000) + "…");
}
