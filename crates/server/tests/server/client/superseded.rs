//! What gave way to a deletion returns if that is rejected, even after a restore.

use super::{
    link::Fault,
    photos::{files, is_served},
    tab::Tab,
};
use crate::support::{Firm, note};
use jobsheet_domain::{Action, Field, Rejection};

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
