//! What gave way to a deletion returns if that is rejected, even after a restore.

use super::{
    link::Fault,
    photos::{files, is_served},
    tab::Tab,
};
use crate::support::{Firm, new_job, note};
use jobsheet_domain::{Action, Field, Rejection, Role};

#[tokio::test]
async fn the_edits_that_a_delete_dropped_are_sent_if_its_resend_is_rejected() {
    let (mut firm, office, engineer, job) = Firm::with_job().await;
    let mut desk = Tab::synced(&office).await;
    firm.back_up().await;
    desk.edit(job, Field::Address, "Corrected").await;
    desk.act(job, Action::Delete).await;
    desk.sync().await;
    firm.restore().await;
    engineer.another().act(job, note("On site")).await;

    desk.sync().await;
    assert_eq!(desk.rejections(), [[Rejection::WorkedOn]]);
    let other = Tab::synced(&office).await;
    assert_eq!(other.detail(job, Field::Address), "Corrected");
}

#[tokio::test]
async fn a_photo_that_a_restore_lost_is_uploaded_again_if_its_removal_is_withdrawn() {
    let (mut firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    firm.back_up().await;
    tab.add_photos(job, &["flue"]).await;
    tab.deliver().await;
    firm.restore().await;
    tab.remove_photo(job, "flue").await;
    let removal = tab.counters()[0];
    tab.link.rule = |request| {
        let mut actions = request.intents.iter().map(|it| it.action.get());
        match actions.any(|action| action.contains("remove")) {
            true => Fault::Status(413),
            false => Fault::None,
        }
    };
    assert_eq!(tab.deliver().await, files(&[]));

    tab.client.withdraw(removal).await.unwrap();
    tab.deliver().await;
    assert_eq!(tab.rejections(), [[Rejection::Withdrawn]]);
    assert_eq!(tab.job(job).photos().count(), 1);
    assert_eq!(tab.job(job).photos_on_their_way(), 0);
    assert!(is_served(&office, job, "flue").await);
}

#[tokio::test]
async fn removing_a_note_keeps_the_upload_of_a_photo_that_the_job_does_not_show() {
    let (_firm, _, engineer, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let new = new_job(Some(engineer.user()));
    let job = tab.client.create(new).await.unwrap();
    tab.add_photos(job, &["flue"]).await;
    tab.round_with([Fault::Status(413), Fault::Status(413), Fault::LoseRequest])
        .await;
    tab.client.withdraw(tab.counters()[0]).await.unwrap();
    // The photo reaches the server, on a job that it does not have and so does not send.
    tab.sync().await;
    tab.client.retry(tab.first_item()).await.unwrap();
    tab.act(job, note("Wrong job")).await;
    tab.round_with([Fault::LoseRequest]).await;
    let shown = tab.job(job);
    assert_eq!(shown.photos().count(), 0);

    let evidence = shown.timeline[0].id;
    tab.act(job, Action::Remove { evidence }).await;
    assert_eq!(tab.deliver().await, files(&["flue"]));
    assert_eq!(tab.job(job).photos_on_their_way(), 0);
}

#[tokio::test]
async fn a_rejected_removal_brings_back_no_upload_for_a_photo_that_was_rejected_before_it() {
    let (firm, office, _, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&office).await;
    tab.add_photos(job, &["flue"]).await;
    tab.remove_photo(job, "flue").await;
    firm.set_role(&office, Role::Engineer).await;
    tab.link.rule = |request| match request.intents.len() {
        0 | 1 => Fault::None,
        _ => Fault::Status(413),
    };
    assert_eq!(tab.sync().await, [2, 1, 1]);
    assert_eq!((tab.rejections().concat().len(), tab.waiting()), (2, 0));
}
