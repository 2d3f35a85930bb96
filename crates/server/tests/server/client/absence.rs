//! A device that comes back after retention has trimmed what it last saw.

use super::{link::Fault, photos::is_served, tab::Tab};
use crate::{
    operating::{pass_days, retaining},
    support::{Device, Firm, complete},
};
use jobsheet_domain::{JobId, Quantity};

const AWAY_DAYS: u32 = 70;

/// Syncs a valve, sends a second whose reply is lost, and queues a third and a photo.
async fn leave_with_work(engineer: &Device, job: JobId) -> Tab {
    let mut tab = Tab::synced(engineer).await;
    tab.add_valve(job).await;
    tab.sync().await;
    tab.add_valve(job).await;
    tab.round_with([Fault::LoseReply]).await;
    tab.add_valve(job).await;
    tab.add_photos(job, &["flue"]).await;
    tab
}

async fn stay_away(firm: &Firm, engineer: &Device, job: JobId) {
    engineer.another().act(job, complete(job)).await;
    pass_days(firm, AWAY_DAYS).await;
    assert_eq!(firm.count("audit").await, 1);
}

/// Gives how many intents it sent.
async fn come_back(mut tab: Tab, office: &Device, job: JobId) -> usize {
    let sent = tab.sync().await.into_iter().sum();
    tab.deliver().await;
    assert_eq!((tab.waiting(), tab.rejections()), (0, vec![]));
    assert_eq!(Tab::synced(office).await.valves(job), Quantity::units(3));
    assert!(is_served(office, job, "flue").await);
    sent
}

#[tokio::test]
async fn its_work_arrives_once_and_it_takes_the_trimming_for_no_restore() {
    let (firm, office, engineer, job) = retaining().await;
    let tab = leave_with_work(&engineer, job).await;
    stay_away(&firm, &engineer, job).await;
    assert_eq!(come_back(tab, &office, job).await, 2);
}

#[tokio::test]
async fn if_its_commit_has_gone_it_resends_its_history_and_nothing_is_doubled() {
    let (firm, office, engineer, job) = retaining().await;
    let tab = leave_with_work(&engineer, job).await;
    firm.execute("UPDATE devices SET held_version = NULL").await;
    stay_away(&firm, &engineer, job).await;
    assert!(come_back(tab, &office, job).await > 2);
    assert_eq!(firm.count("firm WHERE restored_ms = 0").await, 1);
}

#[tokio::test]
async fn a_restore_that_it_slept_through_is_still_made_good() {
    let (mut firm, office, engineer, job) = retaining().await;
    firm.back_up().await;
    let tab = leave_with_work(&engineer, job).await;
    firm.restore().await;
    stay_away(&firm, &engineer, job).await;
    come_back(tab, &office, job).await;
}
