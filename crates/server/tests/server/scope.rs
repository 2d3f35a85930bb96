//! Who may see and change what.

use crate::support::*;
use jobsheet_domain::{FirmId, Flag, Rejection, Role};
use jobsheet_protocol::{ApiError, SyncRequest};
use uuid::Uuid;

#[tokio::test]
async fn engineer_can_neither_read_nor_change_a_job_that_was_never_theirs() {
    let (firm, mut office, _, job) = Firm::with_job().await;
    let mut stranger = firm.hire("stranger", Role::Engineer).await;
    let batch = [one_valve(), complete(job)].map(|action| stranger.intent(job, action));
    let reply = stranger.push(&batch).await;
    assert_eq!(outcomes(&reply), vec![rejected(Rejection::NotYours); 2]);
    let changes = reply.changes.unwrap();
    assert_eq!((changes.jobs, changes.removed), (vec![], vec![job.into()]));
    assert_eq!(office.pull().await.jobs, []);
}

#[tokio::test]
async fn reassigned_job_refuses_completion_but_keeps_the_evidence() {
    let (firm, mut office, mut engineer, job) = Firm::with_job().await;
    let mut colleague = firm.hire("colleague", Role::Engineer).await;
    let to = Some(colleague.user());
    office
        .act(job, assign(job, Some(engineer.user()), to))
        .await;

    let batch = [complete(job), one_valve()].map(|action| engineer.intent(job, action));
    let reply = engineer.push(&batch).await;
    assert_eq!(
        outcomes(&reply),
        [rejected(Rejection::Reassigned { to }), APPLIED]
    );
    assert!(engineer.replica.is_empty());
    let seen = colleague.pull().await.jobs.remove(0);
    assert!(seen.is_open());
    assert_eq!(seen.timeline[0].stamp.flag, Some(Flag::Reassigned));
}

#[tokio::test]
async fn job_held_only_in_the_middle_of_a_batch_counts_as_held() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let user = Some(engineer.user());
    let creation = office.creation(new_job(user));
    let job = creation.unit.job();
    let batch = [creation, office.intent(job, assign(job, user, None))];
    office.push(&batch).await;
    assert_eq!(engineer.act(job, one_valve()).await, APPLIED);
}

#[tokio::test]
async fn job_raised_on_site_reaches_the_office_with_the_work_done_on_it() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let creation = engineer.creation(new_job(Some(engineer.user())));
    let job = creation.unit.job();
    let batch = [
        creation,
        engineer.intent(job, one_valve()),
        engineer.intent(job, complete(job)),
    ];
    assert_eq!(outcomes(&engineer.push(&batch).await), [APPLIED; 3]);
    assert_eq!(office.pull().await.jobs, [engineer.replica[&job].clone()]);
}

#[tokio::test]
async fn evidence_for_an_unknown_job_waits_with_the_office_until_the_job_arrives() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let creation = office.creation(new_job(Some(engineer.user())));
    let job = creation.unit.job();
    assert_eq!(engineer.act(job, one_valve()).await, APPLIED);
    assert!(!engineer.replica.contains_key(&job));
    office.pull().await;
    assert!(office.has_valves(job, 1));

    office.push(&[creation]).await;
    engineer.pull().await;
    assert!(engineer.has_valves(job, 1));
}

#[tokio::test]
async fn demotion_applies_to_queued_intents_and_resets_the_replica() {
    let (firm, mut office, ..) = Firm::with_job().await;
    let queued = [office.creation(new_job(None))];
    firm.set_role(&office, Role::Engineer).await;
    let reply = office.push(&queued).await;
    assert_eq!(outcomes(&reply), [rejected(Rejection::NotAllowed)]);
    assert!(reply.changes.unwrap().reset && office.replica.is_empty());
}

#[tokio::test]
async fn promotion_resets_the_replica_even_after_a_push_only_exchange() {
    let (firm, mut office, mut engineer, _) = Firm::with_job().await;
    office.create(None).await;
    engineer.pull().await;
    firm.set_role(&engineer, Role::Admin).await;
    engineer
        .exchange(&[], |r| r.push_only = true)
        .await
        .unwrap();
    assert!(engineer.pull().await.reset);
    assert_eq!(engineer.replica, office.replica);
}

#[tokio::test]
async fn spell_in_the_office_with_no_pull_still_resets_the_replica() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    firm.set_role(&engineer, Role::Dispatcher).await;
    let outdated = engineer.exchange(&[], |r| r.wire += 1);
    outdated.await.unwrap();
    firm.set_role(&engineer, Role::Engineer).await;
    assert!(engineer.pull().await.reset);
}

#[tokio::test]
async fn exchange_naming_another_firm_user_or_users_device_does_nothing() {
    let (firm, office, mut engineer, job) = Firm::with_job().await;
    let batch = [engineer.intent(job, one_valve())];
    let lies: [&dyn Fn(&mut SyncRequest); 3] = [
        &|r| r.firm = FirmId(Uuid::new_v4()),
        &|r| r.user = office.user(),
        &|r| r.device = office.id,
    ];
    for lie in lies {
        let refusal = engineer.exchange(&batch, lie).await.err();
        assert_eq!(refusal, Some(ApiError::WrongIdentity));
    }
    assert_eq!(firm.count("audit WHERE kind = 'add_part'").await, 0);
}
