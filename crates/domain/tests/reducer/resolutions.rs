//! The office dealing with an engineer's rejected intent.

use crate::scene::*;

fn resolve(completion: Option<Completion>) -> Action {
    let rejected = IntentId(NO_SUCH);
    Action::Resolve {
        rejected,
        completion,
    }
}

fn after_all() -> Action {
    resolve(Completion::claimed_by(ENGINEER, &step(Step::Complete)))
}

#[test]
fn completing_after_all_credits_the_engineer_and_undoes_a_cancellation() {
    for scene in [Scene::reassigned(), Scene::cancelled()] {
        let scene = scene.after(OFFICE, after_all());
        assert_eq!(scene.job().life, Life::Live);
        let visit = scene.visit();
        assert_eq!(
            (visit.engineer, visit.status),
            (Some(ENGINEER), Status::Completed)
        );
        assert!(scene.job().ending(VISIT).is_some());
    }
}

#[test]
fn completing_after_all_needs_an_open_visit_with_its_answers() {
    let status = Status::Completed;
    let item = Item {
        is_required: true,
        ..Item::tick("Flue")
    };
    let items = vec![item.label.clone()];
    for (scene, why) in [
        (Scene::completed(), Rejection::WrongStatus { status }),
        (Scene::deleted(), Rejection::Deleted),
        (Scene::default(), Rejection::UnknownJob),
        (Scene::checking([item]), Rejection::Incomplete { items }),
    ] {
        assert_eq!(scene.refusal(OFFICE, after_all()), why);
    }
}

#[test]
fn leaving_it_changes_nothing_and_is_for_the_office() {
    for scene in [Scene::reassigned(), Scene::cancelled(), Scene::deleted()] {
        assert_eq!(
            scene.refusal(ENGINEER, resolve(None)),
            Rejection::NotAllowed
        );
        assert_eq!(scene.clone().after(OFFICE, resolve(None)).slot, scene.slot);
    }
}
