//! Timers and their corrections.

use crate::scene::*;
use Activity::{Travel, Work};

/// That long after the midnight that begins the test's day.
fn time(hours: i64, minutes: i64) -> i64 {
    1_799_971_200_000 + hours * HOUR_MS + minutes * MINUTE_MS
}

fn blocks(scene: &Scene) -> Vec<(Activity, Span)> {
    let blocks = scene.job().blocks();
    blocks.map(|(_, it)| (it.activity, it.span)).collect()
}

/// [`ENGINEER`]'s timer has run since 09:00.
fn working() -> (Scene, EvidenceId) {
    let scene = Scene::assigned().at(time(9, 0)).press(Step::StartWork);
    let block = scene.job().running(ENGINEER).unwrap().0.id;
    (scene, block)
}

#[test]
fn status_buttons_make_travel_and_work_blocks_and_a_pause_makes_none() {
    let presses = [
        (8, Step::StartTravel),
        (9, Step::StartWork),
        (12, Step::Pause),
        (13, Step::StartWork),
        (15, Step::Complete),
    ];
    let scene = presses
        .into_iter()
        .fold(Scene::assigned(), |scene, (hour, step)| {
            scene.at(time(hour, 0)).press(step)
        });
    let hours = |from, to| span(time(from, 0), time(to, 0));
    assert_eq!(
        blocks(&scene),
        [
            (Travel, hours(8, 9)),
            (Work, hours(9, 12)),
            (Work, hours(13, 15))
        ]
    );
}

#[test]
fn office_pressing_a_button_starts_no_timer() {
    let actions = Scene::assigned()
        .job()
        .step_actions(OFFICE, VISIT, Step::StartWork);
    assert_eq!(actions, [step(Step::StartWork)]);
}

#[test]
fn arrival_at_0910_that_syncs_at_1700_says_0910() {
    let mut scene = Scene::assigned().at(time(9, 10));
    let arrival = scene.queue([clock(Some(Work))]);
    let scene = scene
        .at(time(17, 0))
        .after(OFFICE, note("Any news?"))
        .receive(ENGINEER, &arrival);
    assert_eq!(blocks(&scene), [(Work, span(time(9, 10), None))]);
}

#[test]
fn block_across_midnight_is_shared_between_its_days() {
    let night = span(time(22, 30), time(25, 0));
    let minutes = [-24, 0, 24, 48]
        .map(|hour| night.length_within_ms(&(time(hour, 0)..time(hour + 24, 0)), 0) / MINUTE_MS);
    assert_eq!(minutes, [0, 90, 60, 0]);
}

#[test]
fn timer_that_runs_through_a_clock_change_fills_a_day_of_23_or_25_hours() {
    let running = span(time(-2, 0), None);
    for hours in [23, 25] {
        let day = time(0, 0)..time(hours, 0);
        assert_eq!(running.length_within_ms(&day, time(30, 0)), hours * HOUR_MS);
    }
}

#[test]
fn clock_set_back_gives_no_negative_time() {
    let (scene, _) = working();
    assert_eq!(blocks(&scene)[0].1.length_ms(i64::MIN), 0);
    let scene = scene.at(time(8, 0)).press(Step::Pause);
    assert_eq!(blocks(&scene), [(Work, span(time(9, 0), time(9, 0)))]);
}

#[test]
fn each_engineer_stops_only_their_own_timer() {
    let scene = working()
        .0
        .with_colleague()
        .after_all(COLLEAGUE, [clock(Some(Work)), clock(None)]);
    assert_eq!(
        [ENGINEER, COLLEAGUE].map(|user| scene.job().running(user).is_some()),
        [true, false]
    );
}

#[test]
fn its_engineer_or_the_office_corrects_a_block_and_a_colleague_does_not() {
    let (scene, block) = working();
    let (scene, right) = (scene.with_colleague(), span(time(8, 30), time(10, 0)));
    let correction = correct(block, span(time(9, 0), None), right);
    assert_eq!(
        scene.refusal(COLLEAGUE, correction.clone()),
        Rejection::NotAllowed
    );
    for user in [ENGINEER, OFFICE] {
        let scene = scene.clone().after(user, correction.clone());
        let (_, block) = scene.job().blocks().next().unwrap();
        assert_eq!((block.span, block.is_typed), (right, true));
    }
}

#[test]
fn second_correction_clashes_with_both_values() {
    let [old, offices, own] = [10, 11, 12].map(|hour| span(time(9, 0), time(hour, 0)));
    let scene = Scene::assigned().after(ENGINEER, add_time(old));
    let block = scene.last();
    let scene = scene.after(OFFICE, correct(block, old, offices));
    assert_eq!(
        scene.refusal(ENGINEER, correct(block, old, own)),
        clash(correct(block, offices, own))
    );
}

#[test]
fn new_start_merges_with_a_stop_that_got_there_first() {
    let (scene, block) = working();
    let earlier = correct(block, span(time(9, 0), None), span(time(8, 0), None));
    let scene = scene
        .at(time(11, 0))
        .press(Step::Pause)
        .after(OFFICE, earlier);
    assert_eq!(blocks(&scene), [(Work, span(time(8, 0), time(11, 0)))]);
}

#[test]
fn block_that_has_ended_cannot_be_set_running() {
    let (ended, subject) = (span(time(9, 0), time(10, 0)), Subject::TimeBlock);
    let scene = Scene::assigned().after(ENGINEER, add_time(ended));
    let restart = correct(scene.last(), ended, span(time(9, 0), None));
    assert_eq!(
        scene.refusal(ENGINEER, restart),
        Rejection::OutOfRange { subject }
    );
}

#[test]
fn time_reaches_the_office_flagged_when_the_completion_is_rejected() {
    let (scene, _) = working();
    let pressed = scene.job().step_actions(ENGINEER, VISIT, Step::Complete);
    let [stop, complete] = pressed.try_into().unwrap();
    let to = Some(COLLEAGUE);
    let scene = scene
        .after(OFFICE, assign(Some(ENGINEER), to))
        .at(time(11, 0))
        .after(ENGINEER, stop);
    assert_eq!(
        scene.refusal(ENGINEER, complete),
        Rejection::Reassigned { to }
    );
    assert_eq!(blocks(&scene), [(Work, span(time(9, 0), time(11, 0)))]);
    assert_eq!(scene.flags(), [Some(Flag::Reassigned), None]);
}
