//! Raising, editing, assigning, rescheduling and deleting.

use crate::scene::*;

const LONGER: Option<Schedule> = Some(Schedule {
    minutes: 120,
    ..MORNING
});

#[test]
fn new_job_has_one_scheduled_visit_named_after_its_intent() {
    let scene = Scene::assigned();
    let (job, visit) = (scene.job(), scene.visit());
    assert_eq!(
        (job.id, job.created.by, &job.life),
        (JOB, OFFICE, &Life::Live)
    );
    assert_eq!(
        (visit.id, visit.status),
        (JOB.first_visit(), Status::Scheduled)
    );
    assert_eq!(
        (visit.engineer, visit.schedule),
        (Some(ENGINEER), Some(MORNING))
    );
    assert_eq!(scene.list().visit, VISIT);
    assert_eq!(scene.list().form.items, ["Isolate", "Test"].map(Item::tick));
}

#[test]
fn job_is_listed_at_its_visit_or_else_when_it_was_raised() {
    let scene = Scene::default().at(7).after(OFFICE, create(|_| {}));
    assert_eq!(scene.job().listed_ms(), MORNING.start_ms);
    assert_eq!(
        scene
            .after(OFFICE, reschedule(Some(MORNING), None))
            .job()
            .listed_ms(),
        7
    );
}

#[test]
fn engineer_raises_jobs_only_for_themselves() {
    for engineer in [None, Some(COLLEAGUE)] {
        let refusal = Scene::default().refusal(ENGINEER, create(|new| new.engineer = engineer));
        assert_eq!(refusal, Rejection::NotAllowed);
    }
    assert!(
        Scene::default()
            .after(ENGINEER, create(|_| {}))
            .job()
            .is_open()
    );
}

#[test]
fn engineer_puts_a_job_only_at_a_site_that_they_have_held() {
    let at = Some(Place {
        site: SITE,
        asset: None,
    });
    let raise = |user| create(|new| (new.engineer, new.place) = (Some(user), at));
    assert_eq!(
        Scene::default().refusal(STRANGER, raise(STRANGER)),
        Rejection::NotAllowed
    );
    assert_eq!(
        Scene::default()
            .after(ENGINEER, raise(ENGINEER))
            .job()
            .place,
        at
    );

    let scene = Scene::assigned().after(OFFICE, assign(Some(ENGINEER), Some(STRANGER)));
    assert_eq!(
        scene.refusal(STRANGER, place(None, at)),
        Rejection::NotAllowed
    );
    let boiler = Some(Place {
        site: SITE,
        asset: Some(BOILER),
    });
    let scene = scene.after(OFFICE, place(None, at));
    assert_eq!(scene.after(STRANGER, place(at, boiler)).job().place, boiler);
}

#[test]
fn job_is_created_once() {
    for scene in [Scene::assigned(), Scene::deleted()] {
        assert_eq!(scene.refusal(OFFICE, create(|_| {})), Rejection::IdReused);
    }
}

#[test]
fn edits_to_different_fields_merge() {
    let scene = Scene::assigned()
        .after(OFFICE, edit(Field::Title, "Service", "Repair"))
        .after(ENGINEER, edit(Field::Phone, "", "07700 900100"));
    let details = &scene.job().details;
    assert_eq!(
        (&*details.title, &*details.phone),
        ("Repair", "07700 900100")
    );
}

#[test]
fn second_edit_to_a_field_clashes_with_both_values_and_can_be_retried() {
    let scene = Scene::assigned().after(OFFICE, edit(Field::Title, "Service", "Repair"));
    let retry = edit(Field::Title, "Repair", "Survey");
    assert_eq!(
        scene.refusal(ENGINEER, edit(Field::Title, "Service", "Survey")),
        clash(retry.clone())
    );
    assert_eq!(scene.after(ENGINEER, retry).job().details.title, "Survey");
}

#[test]
fn two_people_making_the_same_edit_do_not_clash() {
    let same = edit(Field::Title, "Service", "Repair");
    let once = Scene::assigned().after(OFFICE, same.clone());
    assert_eq!(once.clone().after(ENGINEER, same).slot, once.slot);
}

#[test]
fn stale_assignment_or_schedule_clashes() {
    let scene = Scene::reassigned().after(OFFICE, reschedule(Some(MORNING), LONGER));
    assert_eq!(
        scene.refusal(OFFICE, assign(Some(ENGINEER), None)),
        clash(assign(Some(COLLEAGUE), None))
    );
    assert_eq!(
        scene.refusal(OFFICE, reschedule(Some(MORNING), None)),
        clash(reschedule(LONGER, None))
    );
}

#[test]
fn only_the_office_assigns_and_only_to_someone_in_the_firm() {
    let (scene, nobody) = (Scene::assigned(), Some(UserId(NO_SUCH)));
    assert_eq!(
        scene.refusal(ENGINEER, assign(Some(ENGINEER), None)),
        Rejection::NotAllowed
    );
    assert_eq!(
        scene.refusal(OFFICE, assign(Some(ENGINEER), nobody)),
        Rejection::UnknownEngineer
    );
    let refusal = Scene::default().refusal(OFFICE, create(|new| new.engineer = nobody));
    assert_eq!(refusal, Rejection::UnknownEngineer);
}

#[test]
fn visit_starts_afresh_only_if_its_engineer_really_changes() {
    let working = Scene::assigned().after(ENGINEER, step(Step::StartWork));
    for (to, status) in [(COLLEAGUE, Status::Scheduled), (ENGINEER, Status::Working)] {
        let scene = working
            .clone()
            .after(OFFICE, assign(Some(ENGINEER), Some(to)));
        assert_eq!(scene.visit().status, status);
    }
}

#[test]
fn engineer_reschedules_their_own_visit() {
    let scene = Scene::assigned().after(ENGINEER, reschedule(Some(MORNING), LONGER));
    assert_eq!(scene.visit().schedule, LONGER);
}

#[test]
fn completed_or_cancelled_visit_cannot_be_planned() {
    for action in [
        assign(Some(ENGINEER), None),
        reschedule(Some(MORNING), None),
    ] {
        let (status, because) = (Status::Completed, "Not needed".into());
        assert_eq!(
            Scene::completed().refusal(OFFICE, action.clone()),
            Rejection::WrongStatus { status }
        );
        assert_eq!(
            Scene::cancelled().refusal(OFFICE, action),
            Rejection::Cancelled { because }
        );
    }
}

#[test]
fn engineer_deletes_only_a_job_that_they_raised() {
    assert_eq!(
        Scene::assigned().refusal(ENGINEER, Action::Delete),
        Rejection::NotAllowed
    );
    let own = Scene::default()
        .after(ENGINEER, create(|_| {}))
        .after(ENGINEER, note("Oops"));
    assert_eq!(
        own.after(ENGINEER, Action::Delete).job().life,
        Life::Deleted
    );
}

#[test]
fn deleting_never_hides_another_persons_work() {
    for work in [note("On site"), tick(0, true), step(Step::StartTravel)] {
        let scene = Scene::assigned().after(ENGINEER, work);
        assert_eq!(scene.refusal(OFFICE, Action::Delete), Rejection::WorkedOn);
    }
}

#[test]
fn deleting_twice_is_harmless_and_keeps_late_evidence() {
    let scene = Scene::deleted().after(ENGINEER, note("Late"));
    assert_eq!(scene.clone().after(OFFICE, Action::Delete).slot, scene.slot);
}
