//! Outcomes, return visits, and two engineers on one job.

use crate::scene::*;

const STOP: Action = Action::Step {
    visit: VISIT,
    step: Step::Stop(Setback::PartsNeeded),
};
const REOPEN: Action = Action::Step {
    visit: VISIT,
    step: Step::Reopen,
};

fn two_gauges() -> Scene {
    Scene::checking([gauge("", ""), gauge("", "")])
}

fn take_on(visit: VisitId, user: UserId) -> Action {
    let swap = Swap {
        from: None,
        to: Some(user),
    };
    Action::Edit(Edit::Assign { visit, swap })
}

fn complete(visit: VisitId) -> Action {
    let step = Step::Complete;
    Action::Step { visit, step }
}

/// Each live checklist's visit, and how many answers it has.
fn lists(scene: &Scene) -> Vec<(VisitId, usize)> {
    let live = scene.job().live_checklists();
    live.map(|list| (list.visit, list.answers.len())).collect()
}

#[test]
fn each_setback_ends_the_visit_and_leaves_the_office_a_return_to_plan() {
    for setback in Setback::ALL {
        let scene = two_gauges().after(ENGINEER, step(Step::Stop(setback)));
        let (job, next) = (scene.job(), scene.visit());
        assert_eq!(job.visits[0].status, Status::Stopped(setback));
        assert_eq!(
            (next.id, next.engineer, next.schedule),
            (scene.last(), None, None)
        );
        assert!(job.is_open() && !job.is_open_for(Audience::Engineer(ENGINEER)));
    }
}

#[test]
fn untouched_checklist_moves_to_the_return() {
    let scene = two_gauges().after(ENGINEER, STOP);
    assert_eq!(lists(&scene), [(scene.last(), 0)]);
}

#[test]
fn unfinished_checklist_stays_and_the_return_must_fill_in_a_blank_copy() {
    let scene = two_gauges().after_all(ENGINEER, [answer(0, reading("1")), STOP]);
    assert_eq!(lists(&scene), [(VISIT, 1), (scene.last(), 0)]);
    let items = vec!["Pressure".into(); 2];
    assert_eq!(
        scene.refusal(OFFICE, complete(scene.last())),
        Rejection::Incomplete { items }
    );
}

#[test]
fn finished_checklist_is_not_asked_again() {
    let scene =
        Scene::checking([gauge("", "")]).after_all(ENGINEER, [answer(0, reading("1")), STOP]);
    assert_eq!(lists(&scene), [(VISIT, 1)]);
}

#[test]
fn checklist_with_a_defect_is_asked_again() {
    let scene =
        Scene::checking([gauge("1", "2")]).after_all(ENGINEER, [answer(0, reading("3")), STOP]);
    assert_eq!(lists(&scene), [(VISIT, 1), (scene.last(), 0)]);
}

#[test]
fn answer_to_a_copy_made_offline_finds_it_though_the_office_added_a_checklist() {
    let mut server = Scene::assigned();
    let mut offline = server.queue([add_checklist(form([gauge("", ""), gauge("", "")]))]);
    offline.extend(server.queue([answer_in(server.last(), 0, reading("1")), STOP]));
    let phone = server.clone().receive(ENGINEER, &offline);
    let copy = phone.job().checklists.last().unwrap().id;

    let server = server
        .after(OFFICE, add_checklist(examples::lift_check()))
        .receive(ENGINEER, &offline)
        .after(ENGINEER, answer_in(copy, 1, reading("2")));
    assert!(!server.job().is_flagged());
}

#[test]
fn copies_of_checklists_whose_ids_end_alike_are_distinct_offshoots_of_the_stop() {
    let mut scene = two_gauges();
    let mut twin = scene.intent(add_checklist(scene.list().form.clone()));
    twin.id = IntentId(Uuid::from_u128(LIST.0.as_u128() + (1 << 64)));
    let begin = [LIST, twin.id.into()].map(|list| answer_in(list, 0, reading("1")));
    let scene = scene
        .receive(OFFICE, &[twin])
        .after_all(ENGINEER, begin)
        .after(ENGINEER, STOP);
    let copies = [2, 3].map(|at| scene.job().checklists[at].id);
    let is_offshoot =
        |id| (1..=u16::MAX).any(|n| id == scene.last::<IntentId>().offshoot(n).into());
    assert_ne!(copies[0], copies[1]);
    assert!(copies.into_iter().all(is_offshoot));
}

#[test]
fn reopening_takes_back_a_return_that_no_one_has_planned() {
    for before in [
        two_gauges(),
        two_gauges().after(ENGINEER, answer(0, reading("1"))),
    ] {
        let after = before.clone().after_all(ENGINEER, [STOP, REOPEN]);
        assert_eq!(after.job().visits, before.job().visits);
        assert_eq!(lists(&after), lists(&before));
    }
}

#[test]
fn reopening_keeps_both_of_two_checklists_from_one_template() {
    let before = two_gauges().after(OFFICE, add_checklist(two_gauges().list().form.clone()));
    for before in [
        before.clone(),
        before.after(ENGINEER, answer(0, reading("1"))),
    ] {
        assert_eq!(
            lists(&before.clone().after_all(ENGINEER, [STOP, REOPEN])),
            lists(&before)
        );
    }
}

#[test]
fn reopening_leaves_a_return_that_has_been_planned() {
    let scene = two_gauges().after(ENGINEER, STOP);
    let next = scene.last();
    let scene = scene
        .after(OFFICE, take_on(next, COLLEAGUE))
        .after(ENGINEER, REOPEN);
    assert_eq!(scene.job().visit(next).unwrap().engineer, Some(COLLEAGUE));
}

#[test]
fn engineer_takes_on_their_own_return_but_gives_it_to_no_one_else() {
    let scene = Scene::assigned().after(ENGINEER, STOP);
    let next = scene.last();
    assert_eq!(
        scene.refusal(ENGINEER, take_on(next, COLLEAGUE)),
        Rejection::NotAllowed
    );
    assert_eq!(
        scene.refusal(ENGINEER, complete(next)),
        Rejection::Reassigned { to: None }
    );
    let scene = scene.after_all(ENGINEER, [take_on(next, ENGINEER), complete(next)]);
    assert!(!scene.job().is_open());
}

#[test]
fn only_the_office_adds_or_drops_a_visit() {
    let scene = Scene::assigned().with_colleague();
    for action in [add_visit(None), Action::DropVisit { visit: VISIT }] {
        assert_eq!(scene.refusal(ENGINEER, action), Rejection::NotAllowed);
    }
}

#[test]
fn dropping_a_return_closes_the_job_and_takes_its_checklist() {
    let scene = two_gauges().after(ENGINEER, STOP);
    let visit = scene.last();
    let scene = scene.after(OFFICE, Action::DropVisit { visit });
    assert!(!scene.job().is_open());
    assert_eq!(lists(&scene), []);
}

#[test]
fn only_visit_or_one_that_has_begun_cannot_be_dropped() {
    for scene in [
        Scene::assigned(),
        Scene::assigned().with_colleague().press(Step::StartTravel),
    ] {
        assert_eq!(
            scene.refusal(OFFICE, Action::DropVisit { visit: VISIT }),
            Rejection::InUse
        );
    }
}

#[test]
fn work_on_a_visit_that_was_dropped_meanwhile_is_kept_and_flagged() {
    let scene = Scene::assigned()
        .with_colleague()
        .after(OFFICE, Action::DropVisit { visit: VISIT })
        .after(ENGINEER, tick(0, true));
    assert_eq!(scene.flags(), [Some(Flag::Reassigned)]);
    assert_eq!(lists(&scene), [(VISIT, 1)]);
}

#[test]
fn two_engineers_evidence_merges_whichever_syncs_first() {
    let mut scene = Scene::assigned().with_colleague();
    let shifts = [(ENGINEER, VISIT, 0), (COLLEAGUE, scene.last(), 1)].map(|(user, visit, item)| {
        let work = [
            clock(Some(Activity::Work)),
            tick(item, true),
            part("Valve", "1"),
            photo("", None),
            clock(None),
            complete(visit),
        ];
        (user, scene.queue(work))
    });
    for order in [[0, 1], [1, 0]] {
        let [(first, early), (second, late)] = order.map(|at| &shifts[at]);
        let scene = scene.clone().receive(*first, early);
        assert!(scene.job().is_open());
        let scene = scene.receive(*second, late);
        let job = scene.job();
        assert_eq!(
            [0, 1].map(|item| scene.list().value(item)),
            [Some(&Value::Done); 2]
        );
        assert_eq!(job.quantity_of(&Part::named("Valve")), Quantity::units(2));
        assert_eq!((job.blocks().count(), job.photos().count()), (2, 2));
        assert!(job.is_settled());
    }
}

#[test]
fn engineer_cannot_move_a_colleagues_visit() {
    let (scene, to) = (Scene::assigned().with_colleague(), Some(ENGINEER));
    assert_eq!(
        scene.refusal(COLLEAGUE, complete(VISIT)),
        Rejection::Reassigned { to }
    );
}

#[test]
fn work_on_a_return_that_has_gone_to_a_colleague_is_flagged() {
    let scene = Scene::assigned().after(ENGINEER, step(Step::Stop(Setback::NoAccess)));
    let visit = scene.last();
    let scene = scene.after(ENGINEER, take_on(visit, ENGINEER));
    let swap = Swap {
        from: Some(ENGINEER),
        to: Some(COLLEAGUE),
    };
    let scene = scene
        .after(ENGINEER, note("Back on site"))
        .after(OFFICE, Action::Edit(Edit::Assign { visit, swap }))
        .after(ENGINEER, note("Fitted"))
        .after(COLLEAGUE, note("On my way"));
    assert_eq!(scene.flags(), [None, None, Some(Flag::Reassigned)]);
    assert_eq!(scene.job().timeline.last().unwrap().stamp.flag, None);
}
