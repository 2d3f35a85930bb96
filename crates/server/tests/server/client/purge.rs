use super::{link::Fault, tab::Tab};
use crate::support::{Device, Firm, PASSWORD, assign, complete};
use jobsheet_client::{ReplicaHealth, SyncFailure, purge};
use jobsheet_domain::{JobId, Quantity, Rejection};

/// The device has an applied valve (counter 1), a rejection (2) and a waiting valve (3). It holds
/// the valves' job, and one that it has not touched.
async fn worked() -> (Firm, Device, Tab, JobId) {
    let (firm, mut office, engineer, job) = Firm::with_job().await;
    let user = Some(engineer.user());
    office.create(user).await;
    let lost = office.create(user).await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.act(lost, complete(lost)).await;
    office.act(lost, assign(lost, user, None)).await;
    tab.sync().await;
    tab.add_valve(job).await;
    (firm, engineer, tab, job)
}

#[tokio::test]
async fn a_revoked_device_loses_its_jobs_and_delivers_its_work_after_the_next_sign_in() {
    let (firm, engineer, mut tab, job) = worked().await;
    firm.revoke(&engineer).await;
    tab.round().await;
    assert_eq!(tab.failure(), Some(SyncFailure::Revoked));
    purge(tab.client.store(), None).await.unwrap();
    assert!(tab.client.store().0.borrow().packs.is_empty());

    let engineer = firm.sign_in(&engineer.profile.email, PASSWORD).await;
    let mut tab = tab.sibling(&engineer).await;
    assert_eq!(tab.client.state().people().iter().count(), 0);
    assert_eq!((tab.job_count(), tab.waiting()), (0, 1));
    assert_eq!(tab.replica_health(), ReplicaHealth::Filling);

    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(2), 0));
    assert_eq!(tab.rejections(), [[Rejection::Reassigned { to: None }]]);
    assert_eq!(tab.client.state().people().iter().count(), 2);
    assert_eq!(
        (tab.job_count(), tab.replica_health()),
        (2, ReplicaHealth::Whole)
    );
}

#[tokio::test]
async fn the_history_outlives_a_purge_and_repairs_a_restored_server() {
    let (mut firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    firm.back_up().await;
    tab.add_valve(job).await;
    tab.sync().await;
    purge(tab.client.store(), Some(1)).await.unwrap();
    firm.restore().await;

    tab.sibling(&engineer).await.sync().await;
    assert_eq!(Tab::synced(&engineer).await.valves(job), Quantity::units(1));
}

#[tokio::test]
async fn a_reply_that_arrives_after_a_purge_brings_no_jobs_back() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let store = tab.client.store().clone();
    tab.add_valve(job).await;
    tab.round_overtaken_by(async { purge(&store, None).await.unwrap() })
        .await;
    assert!(store.0.borrow().packs.is_empty());
    assert_eq!((tab.job_count(), tab.waiting()), (0, 1));
    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(1), 0));
}

#[tokio::test]
async fn a_discard_spares_work_done_since_the_user_was_asked() {
    let (_firm, engineer, tab, job) = worked().await;
    let asked_about = tab.client.state().last_counter();
    tab.sibling(&engineer).await.add_valve(job).await;
    purge(tab.client.store(), Some(asked_about)).await.unwrap();

    let mut tab = tab.sibling(&engineer).await;
    assert_eq!((tab.counters(), tab.rejections().len()), (vec![4], 0));
    tab.sync().await;
    assert_eq!(tab.valves(job), Quantity::units(2));
}

#[tokio::test]
async fn discarded_counters_are_not_used_again() {
    let (_firm, engineer, tab, job) = worked().await;
    purge(tab.client.store(), Some(3)).await.unwrap();
    let mut tab = tab.sibling(&engineer).await;
    assert_eq!(tab.client.state().unsent_count(), 0);
    tab.sync().await;
    tab.add_valve(job).await;
    assert_eq!(tab.counters(), [4]);
}

#[tokio::test]
async fn an_unreadable_head_does_not_stop_a_purge_and_costs_no_work() {
    let (_firm, engineer, mut tab, job) = worked().await;
    tab.round_with([Fault::LoseReply]).await;
    tab.client.store().0.borrow_mut().head = Some("{".into());
    purge(tab.client.store(), None).await.unwrap();

    let mut tab = tab.sibling(&engineer).await;
    assert_eq!(
        (tab.job_count(), tab.waiting(), tab.rejections().len()),
        (0, 1, 1)
    );
    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(2), 0));
}
