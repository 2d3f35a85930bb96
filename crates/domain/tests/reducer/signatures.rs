//! What a signature shows of the changes that follow it.

use crate::scene::*;

const AT_BOILER: Option<Place> = Some(Place {
    site: SITE,
    asset: Some(BOILER),
});

fn signing(scene: &Scene) -> Action {
    let lines = scene.job().lines(&Setting::default()).into_iter();
    sign(|it| it.covers = lines.map(|(_, fingerprint)| fingerprint).collect())
}

fn signed(scene: Scene) -> Scene {
    let action = signing(&scene);
    scene.after(ENGINEER, action)
}

/// The later lines, and how many were withdrawn.
fn changes(scene: &Scene) -> (Vec<Line>, usize) {
    let (_, signature) = scene.job().signatures().next().unwrap();
    let coverage = signature.coverage(&scene.job().lines(&Setting::default()));
    assert_eq!(coverage.is_whole(), coverage == Coverage::default());
    (coverage.later, coverage.withdrawn)
}

fn answer_by(user: UserId, item: u16) -> Line {
    let checklist = LIST;
    Line::Answer(ItemRef { checklist, item }, user)
}

fn site(serial: &str) -> Record {
    let properties = [(Property::Name, "Boiler"), (Property::Serial, serial)];
    let boiler = Asset {
        id: BOILER,
        properties: Properties::from_iter(properties),
        is_archived: false,
    };
    Record {
        id: SITE,
        properties: Properties::from_iter([(Property::Name, "Placeholder House")]),
        is_archived: false,
        content: Content::Site(Site {
            assets: vec![boiler],
            ..Site::default()
        }),
    }
}

fn lines_at(scene: &Scene, site: &Record) -> Vec<(Line, Fingerprint)> {
    scene.job().lines(&scene.job().setting(Some(site)))
}

#[test]
fn completing_uploading_and_countersigning_afterwards_are_no_change() {
    let scene = Scene::assigned()
        .press(Step::StartWork)
        .after_all(ENGINEER, [tick(0, true), photo("Flue", None)]);
    let scene = signed(signed(scene))
        .at(HOUR_MS)
        .press(Step::Complete)
        .after(ENGINEER, Action::PhotoStored(images("Flue")));
    assert_eq!(changes(&scene), (vec![], 0));
}

#[test]
fn stopping_a_timer_whose_start_was_corrected_before_signing_is_no_change() {
    let scene = Scene::assigned().after(ENGINEER, clock(Some(Activity::Work)));
    let earlier = correct(scene.last(), span(0, None), span(-HOUR_MS, None));
    let scene = signed(scene.after(ENGINEER, earlier))
        .at(HOUR_MS)
        .press(Step::Complete);
    assert_eq!(changes(&scene), (vec![], 0));
}

#[test]
fn evidence_added_afterwards_is_later_whatever_the_clock_said() {
    for action in [
        note("Also"),
        part("Valve", "1"),
        photo("", None),
        add_time(span(0, 1)),
        clock(Some(Activity::Work)),
        step(Step::Stop(Setback::Unsafe)),
    ] {
        let scene = signed(Scene::assigned())
            .at(-HOUR_MS)
            .after(ENGINEER, action);
        assert_eq!(changes(&scene), (vec![Line::Evidence(scene.last())], 0));
    }
}

#[test]
fn changed_evidence_is_later_and_removed_evidence_is_withdrawn() {
    let reword: fn(EvidenceId) -> Action = |id| edit_note(id, "Safe", "Unsafe");
    for (action, change) in [
        (note("Safe"), reword),
        (photo("Flue", None), |id| caption(id, "Flue", "Cracked")),
        (add_time(span(0, 1)), |id| {
            correct(id, span(0, 1), span(0, 2))
        }),
        (clock(Some(Activity::Work)), |id| {
            correct(id, span(0, None), span(-1, None))
        }),
        (clock(Some(Activity::Work)), |id| {
            correct(id, span(0, None), span(0, 1))
        }),
    ] {
        let scene = Scene::assigned().after(ENGINEER, action);
        let (id, scene) = (scene.last(), signed(scene));
        assert_eq!(
            changes(&scene.clone().after(ENGINEER, change(id))),
            (vec![Line::Evidence(id)], 1)
        );
        assert_eq!(changes(&scene.after(ENGINEER, remove(id))), (vec![], 1));
    }
}

#[test]
fn changed_reading_shows_until_it_is_put_back() {
    let mut scene =
        signed(Scene::checking([gauge("", "")]).after(ENGINEER, answer(0, reading("1"))));
    for value in [Some(reading("2")), None] {
        scene = scene.after(ENGINEER, answer(0, value));
        assert_eq!(changes(&scene), (vec![answer_by(ENGINEER, 0)], 1));
    }
    assert_eq!(
        changes(&scene.after(ENGINEER, answer(0, reading("1")))),
        (vec![], 0)
    );
}

#[test]
fn repeating_an_overruled_answer_so_that_it_stands_is_a_change() {
    let scene = Scene::checking([gauge("", "")])
        .with_colleague()
        .after(COLLEAGUE, answer(0, reading("1")))
        .after(ENGINEER, answer(0, reading("2")));
    let scene = signed(scene).after(COLLEAGUE, answer(0, reading("1")));
    assert!(changes(&scene).0.contains(&answer_by(COLLEAGUE, 0)));
}

#[test]
fn completing_a_visit_that_was_signed_as_unsafe_is_a_change() {
    let scene = signed(Scene::assigned().press(Step::Stop(Setback::Unsafe)));
    assert_eq!(
        changes(&scene.press(Step::Reopen).press(Step::Complete)),
        (vec![], 1)
    );
}

#[test]
fn change_to_the_jobs_words_or_site_shows_but_a_new_phone_number_does_not() {
    let scene = signed(Scene::assigned());
    for action in [
        edit(Field::Title, "Service", "Repair"),
        edit(Field::Address, "", "Next door"),
        place(None, AT_BOILER),
    ] {
        assert_eq!(
            changes(&scene.clone().after(OFFICE, action)),
            (vec![Line::Details], 1)
        );
    }
    assert_eq!(
        changes(&scene.after(OFFICE, edit(Field::Phone, "", "1"))),
        (vec![], 0)
    );
}

#[test]
fn correction_to_the_site_or_asset_is_a_change_only_while_the_job_is_open() {
    let (before, mut after) = (site("SN-1"), site("SN-7"));
    after.properties.set(Property::Address, "Next door".into());
    let scene = Scene::assigned().after(OFFICE, place(None, AT_BOILER));
    let signing = sign(|it| {
        it.setting = scene.job().setting(Some(&before));
        it.covers = Vec::from_iter(lines_at(&scene, &before).into_iter().map(|it| it.1));
    });
    let later = |scene: &Scene| {
        let (_, signature) = scene.job().signatures().next().unwrap();
        signature.coverage(&lines_at(scene, &after)).later
    };
    let scene = scene.after(ENGINEER, signing);
    assert_eq!(later(&scene), [Line::Site, Line::Asset]);

    let scene = scene.press(Step::Complete);
    assert_eq!(later(&scene), []);
    let shown = scene.job().setting(Some(&after));
    assert_eq!(shown.asset.get(Property::Serial), "SN-1");
}

#[test]
fn timer_that_runs_on_past_packing_up_is_an_overrun() {
    let running = Scene::assigned().after(ENGINEER, clock(Some(Activity::Work)));
    let line = Line::Evidence(running.last());
    let overruns = |scene: &Scene, now_ms| Vec::from_iter(scene.job().overruns(0, now_ms));
    let stopped = |at_ms| running.clone().at(at_ms).after(ENGINEER, clock(None));
    assert_eq!(overruns(&running, HOUR_MS / 4), []);
    assert_eq!(overruns(&running, HOUR_MS), [line]);
    assert_eq!(overruns(&stopped(HOUR_MS / 4), HOUR_MS), []);
    assert_eq!(overruns(&stopped(HOUR_MS / 2), HOUR_MS), [line]);
}

#[test]
fn colleagues_evidence_that_the_signer_never_saw_is_later_whichever_syncs_first() {
    let mut scene = Scene::assigned()
        .with_colleague()
        .after(ENGINEER, tick(0, true));
    let signature = scene.queue([signing(&scene)]);
    let unseen = scene.queue([tick(1, true), part("Valve", "1")]);
    let later = vec![answer_by(COLLEAGUE, 1), Line::Evidence(scene.last())];
    for scene in [
        scene
            .clone()
            .receive(ENGINEER, &signature)
            .receive(COLLEAGUE, &unseen),
        scene
            .receive(COLLEAGUE, &unseen)
            .receive(ENGINEER, &signature),
    ] {
        assert_eq!(changes(&scene), (later.clone(), 0));
    }
}

/// If this fails, every stored signature would show its job as changed.
#[test]
fn every_kind_of_line_keeps_its_fingerprint() {
    let answers = [
        (ItemKind::Tick, Some(Value::Done)),
        (ItemKind::Verdict, Some(Value::Verdict(Verdict::Pass))),
        (ItemKind::Verdict, Some(Value::Verdict(Verdict::Fail))),
        (
            ItemKind::Verdict,
            Some(Value::Verdict(Verdict::NotApplicable)),
        ),
        (ItemKind::Text, Some(Value::Text("Worn".into()))),
        (gauge("", "").kind, Some(reading("1,5"))),
        (ItemKind::Tick, None),
        (gauge("", "").kind, Some(reading("1"))),
    ];
    let evidence = [
        note("Flue is clear"),
        part("Valve", "2"),
        photo("Flue", None),
        clock(Some(Activity::Travel)),
        add_time(span(1, 2)),
        step(Step::Stop(Setback::Unsafe)),
    ];
    let scene = Scene::checking(answers.clone().map(|(kind, _)| required("Check", kind)))
        .at(7)
        .after(OFFICE, place(None, AT_BOILER))
        .after_all(
            ENGINEER,
            (0..)
                .zip(answers)
                .map(|(item, (_, value))| answer(item, value)),
        )
        .after(OFFICE, answer(7, reading("2")))
        .after_all(ENGINEER, evidence);
    let lines = lines_at(&scene, &site("SN-1")).into_iter();
    let pinned = serde_json::json!([
        "92bfdcdf-f775-b0d6-fd27-d8b98a671fb6",
        "4d377b67-5bcd-1417-7d3f-c98d1963e665",
        "2515baba-0b43-7e0c-01cd-036e30a02af7",
        "a70fa25a-3b79-0126-ab89-83b8cb78e9f6",
        "4951b65f-2a63-944f-9d35-c7af00b16b11",
        "06555f13-f53d-3b7b-866f-3086706569f5",
        "eef783ad-a63e-532e-755f-52b080d82b45",
        "6c762a7f-6913-737f-2c4d-4e0f44afd3c3",
        "90029c47-d5ef-60a2-b608-67769a69f9f2",
        "c2a4b163-5765-cb7c-908c-8456226f5522",
        "f8f28bc6-33ca-9ca4-ec2e-df8737f7def7",
        "2b153e32-fc3a-0c5d-3152-845fe6469bdf",
        "b21f70fd-78a6-9876-33b4-1df66912755d",
        "7d661986-16cf-cbf7-3688-a1e1370cb47f",
        "8ba94edb-7ed3-523c-6069-3f4d9dab7297",
        "28d74efe-2a5e-ef30-1be9-4673059d0aff",
        "3fadea0f-5e63-b4b6-a6ef-4d63981bc9bf",
        "8a8d9204-b637-13e0-1b41-98d8fc3fc4c3",
    ]);
    let found = Vec::from_iter(lines.map(|(_, fingerprint)| fingerprint));
    assert_eq!(serde_json::to_value(found).unwrap(), pinned);
}

#[test]
fn note_from_the_office_is_neither_on_the_report_nor_a_change_to_it() {
    let scene = Scene::assigned().after(ENGINEER, note("Fitted"));
    let later = scene.clone().after(OFFICE, note("Slow to pay"));
    assert_eq!(
        later.job().lines(&Setting::default()),
        scene.job().lines(&Setting::default())
    );
    let notes = later.job().notes_for_customer().map(|(_, text)| text);
    assert_eq!(Vec::from_iter(notes), ["Fitted"]);
}
