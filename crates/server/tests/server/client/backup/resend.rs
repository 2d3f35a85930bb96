//! What devices give back to a restored server.

use super::{Tab, Way, assert_says};
use crate::{
    client::photos::{files, is_served},
    support::{Firm, assign, complete, new_job, note},
};
use jobsheet_client::{Badge, SyncFailure};
use jobsheet_domain::{Quantity, Rejection, Role};

#[tokio::test]
async fn work_and_photos_return_once_after_each_of_two_restores_and_after_new_writes() {
    for way in Way::ALL {
        let (mut firm, _, mut engineer, job) = Firm::in_folder().await.and_job().await;
        let mut tab = Tab::synced(&engineer).await;
        tab.add_valve(job).await;
        tab.add_photos(job, &["before"]).await;
        tab.deliver().await;
        firm.save(way).await;
        tab.add_valve(job).await;
        tab.add_photos(job, &["after"]).await;
        tab.deliver().await;

        for valves in [3, 4] {
            let old_head = firm.count("audit").await;
            firm.go_back(way).await;
            let mut office = firm.hire("clerk", Role::Dispatcher).await;
            let notes = Vec::from_iter((0..2 * old_head).map(|_| office.intent(job, note("New"))));
            office.push(&notes).await;
            tab.add_valve(job).await;
            tab.sign_in_again(&firm, &mut engineer).await;
            assert_eq!(tab.deliver().await, files(&["after"]), "{way:?}");
            assert_eq!(tab.badge(job), Badge::Synced);

            let desk = Tab::synced(&office).await;
            assert_eq!(desk.valves(job), Quantity::units(valves));
            assert_eq!(desk.job(job).photos().count(), 2);
            assert!(is_served(&office, job, "before").await);
            assert!(is_served(&office, job, "after").await);
            firm.advance(1);
        }
    }
}

#[tokio::test]
async fn evidence_waits_for_a_job_that_is_resent_later_and_a_status_change_comes_back() {
    let (mut firm, mut office, mut engineer, _) = Firm::in_folder().await.and_job().await;
    firm.save(Way::NewFiles).await;
    let mut desk = Tab::synced(&office).await;
    let job = desk.client.create(new_job(Some(engineer.user()))).await;
    let job = job.unwrap();
    desk.sync().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.add_photos(job, &["flue"]).await;
    tab.act(job, complete(job)).await;
    tab.deliver().await;
    firm.go_back(Way::NewFiles).await;

    tab.sign_in_again(&firm, &mut engineer).await;
    assert_eq!(tab.deliver().await, files(&["flue"]));
    assert_eq!(tab.rejections(), [[Rejection::UnknownJob]]);
    desk.sign_in_again(&firm, &mut office).await;
    desk.sync().await;
    assert_eq!(desk.valves(job), Quantity::units(1));
    assert!(desk.job(job).exists() && is_served(&office, job, "flue").await);

    tab.sync().await;
    tab.client.retry(tab.first_item()).await.unwrap();
    tab.sync().await;
    desk.sync().await;
    assert!(!desk.job(job).is_open() && tab.rejections().is_empty());
}

#[tokio::test]
async fn evidence_and_photos_that_overtake_their_assignment_are_kept() {
    let (mut firm, mut office, mut engineer, _) = Firm::in_folder().await.and_job().await;
    let job = office.create(None).await;
    firm.save(Way::NewFiles).await;
    office
        .act(job, assign(job, None, Some(engineer.user())))
        .await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.add_photos(job, &["flue"]).await;
    tab.deliver().await;

    firm.go_back(Way::NewFiles).await;
    tab.sign_in_again(&firm, &mut engineer).await;
    assert_eq!(tab.deliver().await, files(&["flue"]));
    assert!(tab.rejections().is_empty() && !is_served(&engineer, job, "flue").await);
    let clerk = firm.hire("clerk", Role::Dispatcher).await;
    assert_eq!(Tab::synced(&clerk).await.valves(job), Quantity::units(1));
    assert!(is_served(&clerk, job, "flue").await);
}

#[tokio::test]
async fn work_that_was_rejected_on_a_resend_and_redone_is_not_doubled_by_another_restore() {
    let (mut firm, mut office, mut engineer, _) = Firm::in_folder().await.and_job().await;
    let job = office.create(None).await;
    firm.save(Way::NewFiles).await;
    let mut desk = Tab::synced(&office).await;
    desk.act(job, assign(job, None, Some(engineer.user())))
        .await;
    desk.sync().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.add_photos(job, &["flue"]).await;
    tab.deliver().await;

    // The engineer is first, so the job is not theirs yet, and too late to be excused.
    firm.go_back(Way::NewFiles).await;
    firm.execute("UPDATE firm SET restored_ms = 1").await;
    tab.sign_in_again(&firm, &mut engineer).await;
    tab.sync().await;
    assert_eq!(tab.rejections(), [[const { Rejection::NotYours }; 2]]);
    desk.sign_in_again(&firm, &mut office).await;
    desk.sync().await;
    tab.sync().await;
    tab.client.retry(tab.first_item()).await.unwrap();
    tab.deliver().await;

    firm.go_back(Way::NewFiles).await;
    desk.sign_in_again(&firm, &mut office).await;
    desk.sync().await;
    tab.sign_in_again(&firm, &mut engineer).await;
    assert_eq!(tab.deliver().await, files(&["flue"]));
    assert_eq!(tab.valves(job), Quantity::units(1));
    assert_eq!(tab.job(job).photos().count(), 1);
    assert_eq!(tab.badge(job), Badge::Synced);
}

#[tokio::test]
async fn a_user_who_joined_after_the_backup_gets_their_work_back_once_added_again() {
    let (mut firm, ..) = Firm::in_folder().await.and_job().await;
    firm.save(Way::Command).await;
    let mut sam = firm.hire("sam", Role::Engineer).await;
    let mut tab = Tab::synced(&sam).await;
    let job = tab.client.create(new_job(Some(sam.user()))).await.unwrap();
    tab.add_valve(job).await;
    tab.sync().await;

    let report = firm.go_back(Way::Command).await;
    assert_says(&report, &["sam@example.com  was added as engineer"]);
    tab.round().await;
    assert_eq!(tab.failure(), Some(SyncFailure::SignedOut));
    firm.hire("sam", Role::Engineer).await;
    tab.sign_in_again(&firm, &mut sam).await;
    tab.sync().await;
    assert_eq!(Tab::synced(&sam).await.valves(job), Quantity::units(1));
}
