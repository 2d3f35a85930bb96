//! Whose devices hold a job, and when it may leave them.

use crate::scene::*;

const DESK: Audience = Audience::Office;
const PHONE: Audience = Audience::Engineer(ENGINEER);

#[test]
fn job_is_for_the_office_and_its_engineer_for_as_long_as_it_exists() {
    for scene in [Scene::assigned(), Scene::completed(), Scene::cancelled()] {
        assert_eq!(scene.job().audiences(), [DESK, PHONE]);
    }
    assert_eq!(
        Scene::reassigned().job().audiences(),
        [DESK, Audience::Engineer(COLLEAGUE)]
    );
    assert_eq!(Scene::deleted().job().audiences(), []);
}

#[test]
fn evidence_on_a_deleted_or_unknown_job_is_for_the_office_alone() {
    for scene in [Scene::deleted(), Scene::default()] {
        assert_eq!(
            scene.after(ENGINEER, note("Late")).job().audiences(),
            [DESK]
        );
    }
}

#[test]
fn job_is_settled_once_it_is_neither_open_nor_flagged() {
    for (scene, is_settled) in [
        (Scene::assigned(), false),
        (Scene::completed(), true),
        (Scene::cancelled(), true),
        (Scene::cancelled().after(ENGINEER, note("Late")), false),
    ] {
        assert_eq!(scene.job().is_settled(), is_settled);
    }
}

#[test]
fn dispatchers_and_admins_share_the_offices_feed() {
    assert_eq!(
        Role::ALL.map(|role| Audience::of(ENGINEER, role)),
        [PHONE, DESK, DESK]
    );
}
