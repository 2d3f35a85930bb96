//! From a device's file of unsent work, through `import-unsent`, to the office.

use super::{link::Fault, photos::is_served, tab::Tab};
use crate::support::{Firm, PASSWORD, assign, complete, jobsheet, new_job};
use base64::{Engine, prelude::BASE64_STANDARD};
use jobsheet_client::{SyncFailure, ports::Store, purge};
use jobsheet_domain::{Field, Quantity, Rejection};
use serde_json::{Value, json};

impl Tab {
    /// The export, with the images that the browser adds to it.
    pub async fn unsent_file(&self) -> Value {
        let mut file: Value = serde_json::from_str(&self.client.export().await).unwrap();
        let keys = self.client.state().unsent_images();
        for key in keys {
            let bytes = self.client.store().image(&key).await.unwrap().unwrap();
            file["images"][key.digest.as_str()] = json!(BASE64_STANDARD.encode(bytes));
        }
        file
    }
}

pub async fn import(firm: &Firm, file: &impl ToString) -> Result<String, String> {
    let path = firm.data().with_file_name("unsent.json");
    std::fs::write(&path, file.to_string()).unwrap();
    jobsheet(
        &firm.data(),
        &format!("import-unsent {}", path.display()),
        "",
    )
    .await
}

#[tokio::test]
async fn a_disabled_users_work_arrives_once_however_often_it_is_imported_or_synced() {
    let (firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.round_with([Fault::LoseReply]).await;
    tab.add_valve(job).await;
    tab.add_photos(job, &["flue"]).await;
    tab.client
        .create(new_job(Some(engineer.user())))
        .await
        .unwrap();
    firm.user("disable", &engineer).await.unwrap();
    tab.round().await;
    assert_eq!(tab.failure(), Some(SyncFailure::Disabled));
    purge(tab.client.store(), None).await.unwrap();
    let file = tab.sibling(&engineer).await.unsent_file().await;

    let expected = "\
NO  TITLE           CHANGE        RESULT         WHY
1   Boiler service  add_part      already there
2   Boiler service  add_part      applied
3   Boiler service  add_photo     applied
4   Boiler service  photo_stored  applied
5   Boiler service  create_job    applied

Work of engineer: 4 applied, 1 already there, 0 rejected, 0 left out
";
    assert_eq!(import(&firm, &file).await.unwrap(), expected);
    assert!(is_served(&office, job, "flue").await);
    let again = import(&firm, &file).await.unwrap();
    assert!(again.contains(" 0 applied, 5 already there,"), "{again}");

    firm.user("enable", &engineer).await.unwrap();
    let engineer = firm.sign_in(&engineer.profile.email, PASSWORD).await;
    let mut tab = tab.sibling(&engineer).await;
    tab.deliver().await;
    assert_eq!((tab.client.state().unsent_count(), tab.job_count()), (0, 2));
    assert_eq!(
        (tab.valves(job), tab.job(job).photos().count()),
        (Quantity::units(2), 1)
    );
    let (user, device) = (engineer.user(), tab.client.state().device());
    let rows = format!("audit WHERE user_id = '{user}'");
    assert_eq!(firm.count(&rows).await, 5);
    let original = format!("{rows} AND device_id = '{device}' AND counter BETWEEN 1 AND 5");
    assert_eq!(firm.count(&original).await, 5);
}

#[tokio::test]
async fn an_edit_after_the_download_does_not_fold_into_what_the_file_holds() {
    let (firm, _, engineer, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let job = tab
        .client
        .create(new_job(Some(engineer.user())))
        .await
        .unwrap();
    let file = tab.unsent_file().await;
    tab.edit(job, Field::Title, "Flue check").await;
    import(&firm, &file).await.unwrap();
    tab.sync().await;
    assert_eq!(tab.rejections().len(), 0);
    assert_eq!(tab.detail(job, Field::Title), "Flue check");
}

#[tokio::test]
async fn a_rejection_is_listed_with_its_reason_and_still_reaches_its_author() {
    let (firm, mut office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.act(job, complete(job)).await;
    tab.add_valve(job).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    let report = import(&firm, &tab.unsent_file().await).await.unwrap();
    assert!(
        report.contains("rejected  the job was reassigned\n"),
        "{report}"
    );
    assert!(
        report.contains(" 1 applied, 0 already there, 1 rejected"),
        "{report}"
    );
    tab.sync().await;
    assert_eq!(tab.rejections(), [[Rejection::Reassigned { to: None }]]);
}

#[tokio::test]
async fn work_that_was_rejected_before_is_not_applied_to_a_restored_database() {
    let (mut firm, mut office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    firm.back_up().await;
    tab.act(job, complete(job)).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    tab.sync().await;
    firm.restore().await;
    let report = import(&firm, &tab.unsent_file().await).await.unwrap();
    assert!(
        report.contains(" 0 applied, 0 already there, 1 rejected"),
        "{report}"
    );
    assert_eq!(firm.count("audit").await, 1);
}

#[tokio::test]
async fn a_change_that_its_author_stopped_sending_is_withdrawn() {
    let (firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.round_with([Fault::Status(413)]).await;
    tab.client.withdraw(1).await.unwrap();
    let report = import(&firm, &tab.unsent_file().await).await.unwrap();
    assert!(report.contains("they stopped sending it"), "{report}");
    tab.sync().await;
    assert_eq!(tab.rejections(), [[Rejection::Withdrawn]]);
}
