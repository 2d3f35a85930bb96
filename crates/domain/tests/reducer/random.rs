//! What holds whatever people do, in whatever order.

use crate::{scene::*, shelf::*};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

/// The office and the job's engineer come up most, so that most actions get past the door.
const USERS: [UserId; 6] = [OFFICE, OFFICE, ENGINEER, ENGINEER, COLLEAGUE, STRANGER];
const STEPS: [Step; 6] = [
    Step::StartTravel,
    Step::StartWork,
    Step::Pause,
    Step::Complete,
    Step::Stop(Setback::NoAccess),
    Step::Reopen,
];
const TIMES_MS: [i64; 7] = [
    0,
    1,
    HOUR_MS,
    -HOUR_MS,
    *limits::DONE_MS.end(),
    i64::MIN,
    i64::MAX,
];

/// One of the job's own, or now and then one that it lacks.
fn one_of<T>(scene: &Scene, die: Index, all: fn(&Job) -> &[T], id: fn(&T) -> Uuid) -> Uuid {
    let all = scene.slot.as_ref().map_or(&[][..], all);
    all.get(die.index(all.len() + 1)).map_or(NO_SUCH, id)
}

fn job_action(scene: &Scene, [kind, a, b]: [Index; 3]) -> Action {
    let visit = VisitId(one_of(scene, a, |job| &job.visits, |it| it.id.0));
    let checklist = ChecklistId(one_of(scene, a, |job| &job.checklists, |it| it.id.0));
    let evidence = EvidenceId(one_of(scene, a, |job| &job.timeline, |it| it.id.0));
    let (item, text) = (*b.get(&[0, 1, 199, u16::MAX]), *b.get(&["", "A", "B"]));
    let (start_ms, end_ms) = (*a.get(&TIMES_MS), *b.get(&TIMES_MS));
    let (from, to) = (*b.get(&[None, Some(ENGINEER)]), Some(*a.get(&USERS)));
    let (step, swap) = (*b.get(&STEPS), Swap { from, to });
    let actions = [
        create(|_| {}),
        edit(Field::Phone, "", text),
        cancel(text),
        Action::Delete,
        Action::Step { visit, step },
        Action::Step { visit: VISIT, step },
        Action::Edit(Edit::Assign { visit, swap }),
        add_visit(to),
        Action::DropVisit { visit },
        add_checklist(form([gauge("", "1"), required("Test", ItemKind::Tick)])),
        Action::DropChecklist { checklist },
        answer_in(checklist, item, Value::Done),
        answer_in(checklist, 0, reading("2")),
        answer_in(checklist, item, None),
        note(text),
        edit_note(evidence, "A", text),
        remove(evidence),
        part(
            "Valve",
            b.get(&["1", "-1", "-99999999999999999999"]).to_owned(),
        ),
        clock(*b.get(&[None, Some(Activity::Travel), Some(Activity::Work)])),
        add_time(span(start_ms, end_ms)),
        correct(evidence, span(0, None), span(start_ms, end_ms)),
        correct(evidence, span(start_ms, None), span(end_ms, None)),
        photo(text, Some(item)),
        caption(evidence, "A", text),
        Action::PhotoStored(images(text)),
        sign(|_| {}),
    ];
    kind.get(&actions).clone()
}

fn record_action([kind, a, b]: [Index; 3]) -> Action {
    let (asset, text) = (*a.get(&[None, Some(BOILER)]), *b.get(&["", "A", "B"]));
    let actions = [
        create_record(NewRecord::Site { customer: None }),
        create_record(NewRecord::Template { items: ticks("A") }),
        add_asset(BOILER),
        set(asset, Property::Name, "Name", text),
        set(asset, Property::Phone, "", text),
        archive(asset, text.is_empty()),
        sell(None, Some(RecordId(NO_SUCH))),
        revise("A", text),
    ];
    kind.get(&actions).clone()
}

/// Only what an action carries or names can be at fault, and never where the job has gone.
fn blames_the_job(rejection: &Rejection) -> bool {
    matches!(
        rejection,
        Rejection::Reassigned { .. }
            | Rejection::Cancelled { .. }
            | Rejection::Deleted
            | Rejection::UnknownJob
            | Rejection::WrongStatus { .. }
    )
}

fn check(job: &Job) {
    assert!(!job.visits.is_empty());
    for user in USERS {
        let blocks = job.blocks().filter(|(it, _)| it.stamp.by == user);
        assert!(blocks.filter(|(_, it)| it.span.end_ms.is_none()).count() <= 1);
    }
    for (_, Block { span, .. }) in job.blocks() {
        assert!(span.end_ms.is_none_or(|end_ms| end_ms >= span.start_ms));
    }
    let lines = job.lines(&Setting::default());
    let distinct = std::collections::HashSet::<_>::from_iter(lines.iter().map(|(_, it)| it));
    assert_eq!(distinct.len(), lines.len());

    let mut site = Site::default();
    site.remember(job);
    assert!(site.history.iter().all(|past| past.status.is_over()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn job_stays_sound_and_a_rejection_changes_nothing(
        exists: bool,
        moves in prop::collection::vec(any::<(Index, Index, [Index; 3])>(), 0..60),
    ) {
        let mut scene = if exists { Scene::assigned() } else { Scene::default() };
        for (user, time, dice) in moves {
            scene.clock_ms = *time.get(&TIMES_MS[..6]);
            let (before, intent) = (scene.slot.clone(), scene.intent(job_action(&scene, dice)));
            if let Err(rejection) = apply_as(*user.get(&USERS), &mut scene.slot, &intent) {
                prop_assert_eq!(&scene.slot, &before);
                prop_assert!(!(intent.action.is_evidence() && blames_the_job(&rejection)));
            }
        }
        scene.slot.iter().for_each(check);
    }

    #[test]
    fn rejection_changes_no_record(
        id in prop::sample::select(vec![SITE, RecordId::LETTERHEAD]),
        moves in prop::collection::vec(any::<(Index, [Index; 3])>(), 0..15),
    ) {
        let mut shelf = Shelf::empty(id);
        for (user, dice) in moves {
            let before = shelf.slot.clone();
            if shelf.apply(*user.get(&USERS), record_action(dice)).is_err() {
                prop_assert_eq!(&shelf.slot, &before);
            }
        }
    }
}
