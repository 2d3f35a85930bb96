//! Uploads over a bad link, and photos that will not go.

use super::{
    link::Fault,
    photos::{files, full, is_served},
    tab::Tab,
};
use crate::support::{Device, Firm};
use jobsheet_client::{Aside, Badge, Next, SyncFailure};
use jobsheet_domain::{JobId, Quantity, Rejection};
use std::cell::Cell;

/// The office's device, and an engineer's tab whose two photos have their receipts.
async fn announced() -> (Firm, Device, Tab, JobId) {
    let (firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["first", "second"]).await;
    tab.sync().await;
    (firm, office, tab, job)
}

fn refuse_first<const STATUS: u16>(file: &[u8]) -> Fault {
    match file == full("first") {
        true => Fault::Status(STATUS),
        false => Fault::None,
    }
}

#[tokio::test]
async fn a_link_cut_between_photos_resumes_with_the_second() {
    let (_firm, office, mut tab, job) = announced().await;
    let cut = [
        Fault::None,
        Fault::None,
        Fault::None,
        Fault::LoseReply,
        Fault::LoseRequest,
    ];
    assert_eq!(tab.upload_with(cut).await, Next::Within { ms: 750 });
    tab.sync().await;
    assert_eq!(tab.badge(job), Badge::Waiting { attempts: 1 });
    assert_eq!(Tab::synced(&office).await.job(job).photos_on_their_way(), 1);

    assert_eq!(tab.deliver().await, files(&["second"]));
    assert_eq!(tab.badge(job), Badge::Synced);
}

#[tokio::test]
async fn a_portal_or_a_dead_server_confirms_nothing_and_sets_nothing_aside() {
    for (status, failure) in [
        (200, SyncFailure::Unreachable),
        (502, SyncFailure::Transient),
    ] {
        let (_firm, _, mut tab, _) = announced().await;
        let wakes = Cell::new(0);
        let wake = || wakes.set(wakes.get() + 1);
        for _ in 0..20 {
            // The first answer is from the server, and so the files are sent.
            let rest = [status; 3].map(Fault::Status);
            let faults = [Fault::None].into_iter().chain(rest);
            tab.link.faults.replace(faults.collect());
            tab.uploader.round(&tab.client, &tab.link, &wake).await;
        }
        assert_eq!((tab.uploader.failure(), wakes.get()), (Some(&failure), 1));
        assert_eq!((tab.uploads_waiting(), tab.asides()), (2, vec![None; 2]));
    }
}

#[tokio::test]
async fn a_rate_limit_stops_every_upload() {
    let (_firm, _, mut tab, _) = announced().await;
    let next = tab.upload_with([Fault::None, Fault::Status(429)]).await;
    assert_eq!(
        (next, tab.link.uploads.take().len()),
        (Next::NotBefore { ms: 10_500 }, files(&["first"]).len())
    );
}

#[tokio::test]
async fn a_photo_that_never_fits_is_named_and_holds_back_nothing() {
    let (_firm, office, mut tab, job) = announced().await;
    tab.link.upload_rule = refuse_first::<413>;
    tab.deliver().await;
    tab.add_valve(job).await;
    assert_eq!(tab.deliver().await, files(&[]));
    assert_eq!(tab.asides(), [Some(Aside::TooLarge)]);
    assert_eq!(
        (tab.badge(job), tab.client.state().moving_count()),
        (Badge::NeedsAttention, 0)
    );
    assert_eq!(Tab::synced(&office).await.valves(job), Quantity::units(1));
    assert!(is_served(&office, job, "second").await);

    tab.link.upload_rule = |_| Fault::None;
    tab.uploader.retry_set_aside();
    assert_eq!(tab.deliver().await, files(&["first"]));
    assert_eq!(tab.badge(job), Badge::Synced);
}

#[tokio::test]
async fn a_photo_that_keeps_failing_lets_the_others_by_and_is_then_set_aside() {
    let (_firm, _, mut tab, job) = announced().await;
    tab.link.upload_rule = refuse_first::<403>;
    for attempts in 1..6 {
        assert!(matches!(tab.upload().await, Next::Within { ms: 750.. }));
        assert_eq!(
            (tab.uploads_waiting(), tab.badge(job)),
            (1, Badge::Waiting { attempts })
        );
    }
    tab.deliver().await;
    assert_eq!(tab.asides(), [Some(Aside::KeepsFailing)]);
}

#[tokio::test]
async fn damaged_or_missing_bytes_are_set_aside_and_never_sent() {
    let (_firm, _, mut tab, _) = announced().await;
    {
        let images = &mut tab.client.store().0.borrow_mut().images;
        images.retain(|(_, bytes)| *bytes != full("first"));
        images.last_mut().unwrap().1.push(0);
    }
    let sound = [files(&["first"]).remove(0), full("second")];
    assert_eq!(tab.deliver().await, sound);
    assert_eq!(tab.asides(), [Some(Aside::Lost); 2]);
}

#[tokio::test]
async fn a_withdrawn_upload_can_be_retried_and_again_waits_for_its_bytes() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["first"]).await;
    tab.link.upload_rule = refuse_first::<413>;
    tab.deliver().await;
    tab.client.withdraw(tab.counters()[0]).await.unwrap();
    tab.sync().await;
    assert_eq!(
        (tab.rejections(), tab.waiting()),
        (vec![vec![Rejection::Withdrawn]], 0)
    );

    tab.client.retry(tab.first_item()).await.unwrap();
    assert_eq!(tab.sync().await, [0]);
    tab.link.upload_rule = |_| Fault::None;
    tab.deliver().await;
    assert_eq!(tab.badge(job), Badge::Synced);
    assert!(is_served(&office, job, "first").await);
}
