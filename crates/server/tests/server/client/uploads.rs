//! A photo's way to the office.

use super::{
    link::{Fault, hold_reply},
    photos::{files, is_served},
    tab::Tab,
};
use crate::support::{Firm, assign, complete};
use futures::future::join;
use jobsheet_client::{Aside, Badge, Next, Target, evict};
use jobsheet_domain::{Digest, Rejection, Role};

const WAITING: Badge = Badge::Waiting { attempts: 0 };

#[tokio::test]
async fn a_job_is_synced_for_no_one_until_its_photo_is_and_no_intent_waits_for_it() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["flue"]).await;
    tab.act(job, complete(job)).await;
    assert_eq!(
        (tab.upload().await, tab.link.uploads.take().len()),
        (Next::Idle, 0)
    );

    assert_eq!(tab.sync().await, [2]);
    let mut desk = Tab::synced(&office).await;
    assert!(!desk.job(job).is_open());
    assert_eq!([tab.badge(job), desk.badge(job)], [WAITING; 2]);
    let photo = Target::Evidence(tab.job(job).photos().next().unwrap().0.id);
    let of_photo = tab
        .client
        .state()
        .badge_where(job, |it| Target::of(it) == photo);
    assert_eq!((of_photo, tab.client.state().moving_count()), (WAITING, 1));

    assert_eq!(tab.deliver().await, files(&["flue"]));
    desk.sync().await;
    assert_eq!([tab.badge(job), desk.badge(job)], [Badge::Synced; 2]);
    assert!(is_served(&office, job, "flue").await);
}

#[tokio::test]
async fn a_removed_photo_is_never_uploaded_whether_or_not_it_was_announced() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["announced", "kept"]).await;
    tab.sync().await;
    tab.add_photos(job, &["unsent"]).await;
    for name in ["announced", "unsent"] {
        tab.remove_photo(job, name).await;
    }
    assert_eq!(tab.uploads_waiting(), 1);
    assert_eq!(tab.deliver().await, files(&["kept"]));
    let desk = Tab::synced(&office).await;
    assert_eq!(
        (desk.job(job).photos().count(), desk.badge(job)),
        (1, Badge::Synced)
    );
}

#[tokio::test]
async fn removing_one_of_two_identical_photos_still_uploads_the_other() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["flue", "flue"]).await;
    tab.remove_photo(job, "flue").await;
    tab.deliver().await;
    assert_eq!(tab.badge(job), Badge::Synced);
    assert!(is_served(&office, job, "flue").await);
}

#[tokio::test]
async fn a_rejected_photo_keeps_its_bytes_and_is_uploaded_on_a_retry() {
    let (firm, mut office, ..) = Firm::with_job().await;
    let job = office.create(None).await;
    let mut tab = Tab::synced(&office).await;
    tab.add_photos(job, &["flue"]).await;
    firm.set_role(&office, Role::Engineer).await;
    assert_eq!(tab.deliver().await, files(&[]));
    assert_eq!(
        (tab.rejections(), tab.waiting()),
        (vec![vec![Rejection::NotYours]], 0)
    );
    assert_eq!(evict(tab.client.store(), &|_| true).await, Ok(0));
    assert_eq!(tab.client.state().unsent_images().len(), 2);

    firm.set_role(&office, Role::Dispatcher).await;
    tab.sync().await;
    tab.client.retry(tab.first_item()).await.unwrap();
    assert_eq!(tab.deliver().await, files(&["flue"]));
    assert_eq!(tab.badge(job), Badge::Synced);
}

#[tokio::test]
async fn a_reassigned_job_stays_listed_until_its_photo_has_reached_the_office() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["flue"]).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    tab.sync().await;
    assert_eq!(
        (tab.job_count(), tab.job(job).photos_on_their_way()),
        (1, 1)
    );

    tab.deliver().await;
    assert!(tab.client.state().job(job).is_none());
    let desk = Tab::synced(&office).await;
    assert!(desk.job(job).is_flagged() && is_served(&office, job, "flue").await);
    assert_eq!(desk.badge(job), Badge::Synced);
}

#[tokio::test]
async fn a_restored_server_gets_the_photos_that_the_device_still_has_and_wants() {
    let (mut firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    firm.back_up().await;
    tab.add_photos(job, &["evicted"]).await;
    tab.deliver().await;
    evict(tab.client.store(), &|_| true).await.unwrap();
    tab.add_photos(job, &["held", "removed"]).await;
    tab.deliver().await;
    tab.remove_photo(job, "removed").await;
    tab.add_photos(job, &["released"]).await;
    tab.sync().await;
    tab.upload().await;
    firm.restore().await;

    assert_eq!(tab.deliver().await, files(&["held", "released"]));
    assert_eq!(tab.asides(), [Some(Aside::Lost)]);
    assert_eq!(tab.badge(job), Badge::NeedsAttention);
    let shown = Tab::synced(&office).await.job(job);
    assert_eq!(
        (shown.photos().count(), shown.photos_on_their_way()),
        (3, 1)
    );
    assert!(is_served(&office, job, "held").await);
}

#[tokio::test]
async fn a_confirmation_from_before_a_restore_releases_nothing() {
    let (mut firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    firm.back_up().await;
    tab.add_photos(job, &["flue"]).await;
    tab.sync().await;
    let mut other = tab.sibling(&engineer).await;
    let (fault, restore) = hold_reply(async {
        firm.restore().await;
        other.sync().await;
    });
    join(tab.upload_with([Fault::None, Fault::None, fault]), restore).await;
    tab.sync().await;
    assert_eq!(tab.badge(job), Badge::Synced);
    assert!(is_served(&office, job, "flue").await);
}

#[tokio::test]
async fn an_engineer_wants_the_stored_photos_of_their_open_jobs() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let mut desk = Tab::synced(&office).await;
    desk.add_photos(job, &["stored"]).await;
    desk.deliver().await;
    desk.add_photos(job, &["on its way"]).await;
    desk.sync().await;
    let wanted = |tab: &Tab| {
        let keys = tab.client.state().images_for_visits();
        Vec::from_iter(keys.into_iter().map(|key| key.digest))
    };
    let tab = Tab::synced(&engineer).await;
    let stored = Vec::from_iter(files(&["stored"]).iter().map(|file| Digest::of(file)));
    assert_eq!((wanted(&tab), wanted(&desk)), (stored, Vec::new()));
    tab.act(job, complete(job)).await;
    assert_eq!(wanted(&tab), []);
}
