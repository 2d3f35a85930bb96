//! Files of unsent work that are wrong or incomplete, and imports that are cut short.

use super::{
    import_unsent::import,
    photos::{full, is_served},
    tab::Tab,
};
use crate::support::{Device, Firm, jobsheet};
use base64::{Engine, prelude::BASE64_STANDARD};
use jobsheet_domain::{Digest, JobId, Quantity};
use jobsheet_protocol::limits::UNSENT_FILE_BYTES;
use serde_json::json;
use std::fs;
use uuid::Uuid;

/// A valve, a photo and another valve are waiting.
async fn worked() -> (Firm, Device, Tab, JobId) {
    let (firm, office, engineer, job) = Firm::with_job().await;
    let tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.add_photos(job, &["flue"]).await;
    tab.add_valve(job).await;
    (firm, office, tab, job)
}

#[tokio::test]
async fn a_wrong_or_damaged_file_is_refused_whole() {
    let (firm, office, tab, _) = worked().await;
    let sound = tab.unsent_file().await;
    let with = |pointer: &str, value| {
        let mut file = sound.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string()
    };
    let image = format!("/images/{}", Digest::of(&full("flue")));
    let other_image = json!(BASE64_STANDARD.encode(full("other")));
    for (file, why) in [
        (with("/firm", json!(Uuid::new_v4())), "another firm's"),
        (with("/user", json!(Uuid::new_v4())), "no account here"),
        (with("/device", json!(office.id)), "another user's"),
        (with("/format", json!("other/2")), "format is not"),
        (with("/waiting/3/intent/version", json!(999)), "newer app"),
        (
            with("/waiting/3/intent/action", json!({})),
            "change 4 cannot be read",
        ),
        (
            with("/waiting/3", sound["waiting"][0].clone()),
            "in it twice",
        ),
        (with(&image, other_image), "damaged: image"),
        (with(&image, json!("?")), "damaged: image"),
        (sound.to_string()[..400].into(), "ends too soon"),
        ("title,customer".into(), "at line 1"),
    ] {
        let error = import(&firm, &file).await.unwrap_err();
        assert!(
            error.contains(why) && error.contains("Nothing was imported"),
            "{error}"
        );
    }
    assert_eq!(firm.count("audit").await, 1);
    assert_eq!(fs::read_dir(firm.data().join("photos")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_file_past_the_limit_is_refused() {
    let firm = Firm::new().await;
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file()
        .set_len(UNSENT_FILE_BYTES as u64 + 1)
        .unwrap();
    let command = format!("import-unsent {}", file.path().display());
    let error = jobsheet(&firm.data(), &command, "").await.unwrap_err();
    assert!(error.contains("over the limit of 512 MiB"), "{error}");
}

#[tokio::test]
async fn a_photo_without_its_images_stays_on_its_way_until_the_device_delivers_it() {
    let (firm, office, mut tab, job) = worked().await;
    let mut file = tab.unsent_file().await;
    file["images"] = json!({});
    let report = import(&firm, &file).await.unwrap();
    assert!(
        report.contains(" 3 applied, 0 already there, 0 rejected, 1 left out"),
        "{report}"
    );
    assert_eq!(Tab::synced(&office).await.job(job).photos_on_their_way(), 1);

    tab.deliver().await;
    assert!(is_served(&office, job, "flue").await);
    let report = import(&firm, &file).await.unwrap();
    assert!(report.contains(" 4 already there,"), "{report}");
}

#[tokio::test]
async fn an_import_that_storage_cuts_short_says_so_and_is_finished_by_another() {
    let (firm, office, tab, job) = worked().await;
    let file = tab.unsent_file().await;
    let fault = "CREATE TRIGGER fault BEFORE INSERT ON audit WHEN NEW.counter = 4
                 BEGIN SELECT RAISE(ABORT, 'full'); END";
    firm.execute(fault).await;
    let error = import(&firm, &file).await.unwrap_err();
    assert!(error.contains("Change 4 could not be stored"), "{error}");
    firm.execute("DROP TRIGGER fault").await;
    let report = import(&firm, &file).await.unwrap();
    assert!(report.contains(" 1 applied, 3 already there,"), "{report}");
    assert_eq!(Tab::synced(&office).await.valves(job), Quantity::units(2));
}
