use super::tab::Tab;
use crate::support::{Device, Firm, note};
use jobsheet_client::{ActError, StorageError, evict, purge};
use jobsheet_domain::JobId;

/// The device holds two photos: one synced and one unsent.
async fn photographed() -> (Firm, Device, Tab, JobId) {
    let (firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["synced"]).await;
    tab.deliver().await;
    tab.add_photos(job, &["unsent"]).await;
    (firm, engineer, tab, job)
}

fn make_room_for(tab: &Tab, photos: usize) {
    tab.client.store().0.borrow_mut().most_images = Some(photos * 2);
}

#[tokio::test]
async fn a_full_disk_gives_up_synced_photos_and_then_refuses_a_new_one_whole() {
    let (_firm, _, tab, job) = photographed().await;
    make_room_for(&tab, 2);
    tab.add_photos(job, &["new"]).await;
    let refused = tab.try_photo(job, "one too many").await;
    assert_eq!(refused, Err(ActError::NotStored(StorageError::Full)));
    assert_eq!(tab.held_photos(), ["unsent", "new"]);
    assert_eq!(
        (tab.job(job).photos().count(), tab.uploads_waiting()),
        (3, 2)
    );
}

#[tokio::test]
async fn any_commit_makes_room_for_itself() {
    let (_firm, _, tab, job) = photographed().await;
    make_room_for(&tab, 1);
    tab.act(job, note("Leak")).await;
    assert_eq!(tab.held_photos(), ["unsent"]);
}

#[tokio::test]
async fn an_entry_from_a_later_build_keeps_its_images() {
    let (_firm, _, tab, _) = photographed().await;
    for text in tab.client.store().0.borrow_mut().outbox.values_mut() {
        *text = text.replace(r#""version":1"#, r#""version":2"#);
    }
    assert_eq!(evict(tab.client.store(), &|_| true).await, Ok(2));
    assert_eq!(tab.held_photos(), ["unsent"]);
}

#[tokio::test]
async fn signing_out_leaves_only_the_photos_of_work_that_is_kept() {
    let (_firm, engineer, tab, job) = photographed().await;
    let asked_about = tab.client.state().last_counter();
    tab.sibling(&engineer)
        .await
        .add_photos(job, &["later"])
        .await;
    purge(tab.client.store(), None).await.unwrap();
    assert_eq!(tab.held_photos(), ["unsent", "later"]);
    purge(tab.client.store(), Some(asked_about)).await.unwrap();
    assert_eq!(tab.held_photos(), ["later"]);
}
