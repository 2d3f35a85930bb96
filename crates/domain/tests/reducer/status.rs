//! Steps and cancelling, and what is refused once a job has moved.

use crate::scene::*;
use Status::{Completed, Paused, Scheduled, Stopped, Travelling, Working};
use Step::{Complete, Pause, Reopen, StartTravel, StartWork};

const STOP: Step = Step::Stop(Setback::Unsafe);

#[test]
fn each_status_allows_exactly_its_own_steps() {
    let table: [(Status, &[Step], &[Step]); 6] = [
        (Scheduled, &[], &[StartTravel, StartWork, Complete, STOP]),
        (
            Travelling,
            &[StartTravel],
            &[StartWork, Pause, Complete, STOP],
        ),
        (Working, &[StartWork], &[Pause, Complete, STOP]),
        (
            Paused,
            &[StartWork, Pause],
            &[StartTravel, StartWork, Complete, STOP],
        ),
        (Completed, &[Complete], &[Reopen]),
        (Stopped(Setback::Unsafe), &[STOP], &[Reopen]),
    ];
    let results = [
        (StartTravel, Travelling),
        (StartWork, Working),
        (Pause, Paused),
        (Complete, Completed),
        (STOP, Stopped(Setback::Unsafe)),
        (Reopen, Scheduled),
    ];
    for (status, route, allowed) in table {
        let take = |scene: Scene, next: &Step| scene.after(ENGINEER, step(*next));
        let scene = route.iter().fold(Scene::assigned(), take);
        for (next, result) in results {
            if allowed.contains(&next) {
                assert_eq!(take(scene.clone(), &next).job().visits[0].status, result);
            } else {
                assert_eq!(
                    scene.refusal(ENGINEER, step(next)),
                    Rejection::WrongStatus { status }
                );
            }
        }
    }
}

#[test]
fn timeline_is_in_order_of_arrival_whatever_the_clock_said() {
    let mut scene = Scene::assigned();
    for (clock_ms, next) in [(9_000, StartWork), (1_000, Complete)] {
        scene.clock_ms = clock_ms;
        scene = scene.after(ENGINEER, step(next));
    }
    let times: Vec<_> = scene
        .job()
        .timeline
        .iter()
        .map(|it| it.stamp.done_ms)
        .collect();
    assert_eq!(times, [9_000, 1_000]);
}

#[test]
fn step_on_a_visit_that_the_job_lacks_is_gone() {
    let (visit, step) = (VisitId(NO_SUCH), Complete);
    assert_eq!(
        Scene::assigned().refusal(ENGINEER, Action::Step { visit, step }),
        Rejection::Gone
    );
}

#[test]
fn only_the_office_cancels_and_only_an_open_job() {
    let because = "Not needed".into();
    assert_eq!(
        Scene::assigned().refusal(ENGINEER, cancel("")),
        Rejection::NotAllowed
    );
    assert_eq!(
        Scene::cancelled().refusal(OFFICE, cancel("")),
        Rejection::Cancelled { because }
    );
    assert_eq!(
        Scene::completed().refusal(OFFICE, cancel("")),
        Rejection::WrongStatus { status: Completed }
    );
}

#[test]
fn only_the_office_undoes_a_cancellation() {
    for next in [Complete, Reopen] {
        let because = "Not needed".into();
        assert_eq!(
            Scene::cancelled().refusal(ENGINEER, step(next)),
            Rejection::Cancelled { because }
        );
    }
    assert!(
        Scene::cancelled()
            .after(OFFICE, step(Reopen))
            .job()
            .is_open()
    );
}

#[test]
fn anything_but_evidence_is_refused_with_where_the_job_went() {
    let unassigned = Scene::assigned().after(OFFICE, assign(Some(ENGINEER), None));
    for (scene, rejection) in [
        (
            Scene::reassigned(),
            Rejection::Reassigned {
                to: Some(COLLEAGUE),
            },
        ),
        (unassigned, Rejection::Reassigned { to: None }),
        (Scene::deleted(), Rejection::Deleted),
        (Scene::default(), Rejection::UnknownJob),
    ] {
        for action in [
            step(Complete),
            edit(Field::Phone, "", "1"),
            reschedule(Some(MORNING), None),
        ] {
            assert_eq!(scene.refusal(ENGINEER, action), rejection);
        }
    }
}

#[test]
fn stranger_learns_nothing_about_a_job_whatever_its_state() {
    for scene in [Scene::assigned(), Scene::cancelled(), Scene::deleted()] {
        for action in [
            step(Complete),
            edit(Field::Title, "A guess", "B"),
            note("Hello"),
            Action::Delete,
        ] {
            assert_eq!(scene.refusal(STRANGER, action), Rejection::NotYours);
        }
    }
}
