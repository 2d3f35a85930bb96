//! Photos that a server has lost.

use super::{Tab, Way};
use crate::{
    client::photos::{files, full, is_served},
    support::Firm,
};
use jobsheet_client::{Aside, Badge, evict};
use jobsheet_domain::Digest;
use std::fs;

#[tokio::test]
async fn a_copy_of_the_database_alone_gets_the_photos_that_are_held_and_names_the_rest() {
    let (mut firm, _, mut engineer, job) = Firm::in_folder().await.and_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["lost", "spared"]).await;
    tab.deliver().await;
    evict(tab.client.store(), &|_| true).await.unwrap();
    tab.add_photos(job, &["held"]).await;
    tab.deliver().await;
    firm.save(Way::NewFiles).await;
    let path = |name| format!("photos/{job}/{}", Digest::of(&full(name)));
    fs::remove_file(firm.beside("saved").join(path("lost"))).unwrap();
    fs::write(firm.beside("saved").join(path("held")), "cut short").unwrap();
    firm.go_back(Way::NewFiles).await;

    tab.sign_in_again(&firm, &mut engineer).await;
    assert_eq!(tab.deliver().await, [full("held")]);
    assert!(is_served(&engineer, job, "held").await);
    assert_eq!(tab.asides(), [Some(Aside::Lost)]);
    assert_eq!(tab.badge(job), Badge::NeedsAttention);

    // The operator finds the file.
    fs::write(firm.data().join(path("lost")), full("lost")).unwrap();
    tab.uploader.retry_set_aside();
    tab.deliver().await;
    assert_eq!(tab.badge(job), Badge::Synced);
}

#[tokio::test]
async fn files_that_vanish_after_their_upload_are_sent_again_before_the_photo_counts_as_stored() {
    let (firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["flue"]).await;
    tab.sync().await;
    tab.upload().await;
    fs::remove_dir_all(firm.data().join(format!("photos/{job}"))).unwrap();
    tab.add_valve(job).await;

    tab.sync().await;
    assert_eq!((tab.waiting(), tab.uploads_waiting()), (1, 1));
    assert_eq!(Tab::synced(&office).await.job(job).photos_on_their_way(), 1);
    assert_eq!(tab.deliver().await, files(&["flue"]));
    assert_eq!(tab.badge(job), Badge::Synced);
    assert!(is_served(&office, job, "flue").await);
}
