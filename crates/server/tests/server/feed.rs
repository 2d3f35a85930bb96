//! What a pull carries, and when a job leaves devices.

use crate::support::*;
use jobsheet_domain::{Action, Role};
use jobsheet_protocol::{Changes, SyncRequest, WIRE_VERSION, limits::RETAIN_MS, paths};

const NOTHING: Changes = Changes {
    reset: false,
    jobs: Vec::new(),
    records: Vec::new(),
    removed: Vec::new(),
    people: None,
    more: false,
};

#[tokio::test]
async fn sync_with_nothing_new_is_small_and_writes_nothing() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    // This one has news: its cursor shows that the job was delivered.
    engineer.pull().await;
    let db = firm.sql().await;
    let before = db.write_mark().await;
    let request = engineer.request(&[]);
    assert!(
        engineer
            .browser
            .post(paths::SYNC, &request)
            .await
            .body
            .len()
            < 400
    );
    assert_eq!(engineer.pull().await, NOTHING);
    assert_eq!(engineer.cursor, request.cursor);
    assert_eq!(db.write_mark().await, before);
}

#[tokio::test]
async fn job_changed_many_times_is_sent_once_as_it_is_now() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    office.create(None).await;
    for _ in 0..3 {
        office.act(job, one_valve()).await;
    }
    assert_eq!(engineer.pull().await.jobs, [office.replica[&job].clone()]);
}

#[tokio::test]
async fn removal_is_sent_once_however_the_job_changes_later() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    let removed = vec![job.into()];
    assert_eq!(engineer.pull().await, Changes { removed, ..NOTHING });
    office.act(job, note("Waiting for parts")).await;
    assert_eq!(engineer.pull().await, NOTHING);
}

#[tokio::test]
async fn first_sync_sends_no_removals_for_history() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    assert_eq!(office.act(job, Action::Delete).await, APPLIED);
    for device in [office, engineer] {
        let first = device.another().pull().await;
        assert!(first.reset && first.jobs.is_empty() && first.removed.is_empty());
    }
}

#[tokio::test]
async fn refill_resets_the_replica() {
    let (_firm, _, mut engineer, _) = Firm::with_job().await;
    let reply = engineer.exchange(&[], |r| r.refill = true).await.unwrap();
    assert_eq!(reply.changes, Some(engineer.another().pull().await));
}

#[tokio::test]
async fn people_come_with_a_reset_and_after_a_change() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    let count = |changes: Changes| changes.people.map(|people| people.iter().count());
    assert_eq!(count(engineer.another().pull().await), Some(2));
    firm.hire("newcomer", Role::Engineer).await;
    assert_eq!(count(engineer.pull().await), Some(3));
    assert_eq!(count(engineer.pull().await), None);
}

const WITHOUT_CHANGES: [fn(&mut SyncRequest); 2] =
    [|r| r.push_only = true, |r| r.wire = WIRE_VERSION + 1];

#[tokio::test]
async fn exchange_without_changes_delivers_intents_and_misses_nothing() {
    for adjust in WITHOUT_CHANGES {
        let (firm, mut office, mut engineer, job) = Firm::with_job().await;
        office.create(Some(engineer.user())).await;
        firm.hire("newcomer", Role::Engineer).await;
        let batch = [engineer.intent(job, one_valve())];
        let reply = engineer.exchange(&batch, adjust).await.unwrap();
        assert_eq!((outcomes(&reply), reply.changes), (vec![APPLIED], None));

        let next = engineer.pull().await;
        assert!(!next.reset && next.people.is_some());
        assert_eq!(next.jobs.len(), 2);
    }
}

#[tokio::test]
async fn cursor_from_a_first_exchange_without_changes_leads_to_a_reset() {
    let (_firm, _, engineer, _) = Firm::with_job().await;
    for adjust in WITHOUT_CHANGES {
        let mut phone = engineer.another();
        phone.exchange(&[], adjust).await.unwrap();
        assert_eq!(phone.pull().await, engineer.another().pull().await);
    }
}

#[tokio::test]
async fn settled_job_leaves_after_its_retention_and_returns_if_it_changes() {
    let (firm, mut office, mut engineer, job) = Firm::with_job().await;
    office.create(Some(engineer.user())).await;
    engineer.act(job, complete(job)).await;
    firm.age(RETAIN_MS - 1).await;
    assert_eq!(engineer.pull().await, NOTHING);

    firm.age(1).await;
    assert_eq!(engineer.pull().await.removed, [job.into()]);
    assert_eq!(office.pull().await.removed, [job.into()]);
    firm.age(DAY_MS).await;
    assert_eq!(engineer.pull().await, NOTHING);

    office.act(job, note("The customer rang again")).await;
    firm.age(DAY_MS).await;
    assert_eq!(engineer.pull().await.jobs[0].id, job);
}

#[tokio::test]
async fn flagged_job_stays_with_the_office() {
    let (firm, mut office, mut engineer, job) = Firm::with_job().await;
    office.act(job, Action::Delete).await;
    engineer.act(job, note("I was already on site")).await;
    firm.age(2 * RETAIN_MS).await;
    office.pull().await;
    assert!(office.replica[&job].is_flagged());
}

#[tokio::test]
async fn sweep_retires_a_backlog_in_several_commits() {
    let (firm, mut office, ..) = Firm::with_job().await;
    let mut batch = Vec::new();
    for _ in 0..600 {
        let creation = office.creation(new_job(None));
        let job = creation.unit.job();
        batch.extend([creation, office.intent(job, complete(job))]);
    }
    office.push(&batch).await;
    let commits = firm.count("commits").await;
    firm.age(RETAIN_MS).await;
    assert_eq!(office.pull().await.removed.len(), 600);
    assert_eq!(firm.count("commits").await, commits + 2);
}
