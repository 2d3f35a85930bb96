//! `backup`, `restore` and `move`, and what each refuses.

use super::{Tab, Way, assert_says};
use crate::{
    client::photos::{full, is_served},
    support::{Device, Firm, PASSWORD, jobsheet},
};
use jobsheet_client::SyncFailure;
use jobsheet_domain::{Digest, JobId, Quantity};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Would end at once, with another message, if it got as far as serving.
const SERVE: &str = "serve --demo --listen 127.0.0.1:0";

async fn with_photo() -> (Firm, Device, Tab, JobId) {
    let (firm, _, engineer, job) = Firm::in_folder().await.and_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["flue"]).await;
    tab.deliver().await;
    (firm, engineer, tab, job)
}

fn photo_in(folder: &Path, job: JobId) -> PathBuf {
    folder.join(format!("photos/{job}/{}", Digest::of(&full("flue"))))
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut names = Vec::from_iter(entries.map(|it| it.file_name().into_string().unwrap()));
    names.sort();
    names
}

#[tokio::test]
async fn restore_waits_for_the_server_and_keeps_the_backup_and_all_that_it_replaces() {
    let (mut firm, engineer, mut tab, job) = with_photo().await;
    let (data, backup) = (firm.data(), firm.beside("backup"));
    let report = firm.run_on("backup", &backup).await.unwrap();
    assert_says(&report, &["with 1 job and 1 photo"]);
    let saved = fs::read(backup.join("jobsheet.db")).unwrap();
    let again = firm.run_on("backup", &backup).await.unwrap_err();
    assert_says(&again, &["is not empty"]);
    tab.add_valve(job).await;
    tab.add_photos(job, &["later"]).await;
    tab.deliver().await;

    let refusal = firm.run_on("restore", &backup).await.unwrap_err();
    assert_says(&refusal, &["is in use by a server"]);
    tab.sync().await;
    firm.server.close().await;
    let refusal = firm.run_on("restore", &data).await.unwrap_err();
    assert_says(&refusal, &["is also the destination"]);
    fs::write(photo_in(&data, job), "rotten").unwrap();
    firm.run_on("restore", &backup).await.unwrap();

    let replaced = data.join(names_in(&data).pop().unwrap());
    let parts = async |folder| jobsheet(folder, "export parts", "").await.unwrap();
    assert!(parts(&replaced).await.contains("Valve") && !parts(&data).await.contains("Valve"));
    assert_eq!(names_in(&data.join(format!("photos/{job}"))).len(), 4);
    assert!(fs::read(backup.join("jobsheet.db")).unwrap() == saved);
    firm.restart().await;
    let engineer = firm.sign_in(&engineer.profile.email, PASSWORD).await;
    assert!(is_served(&engineer, job, "flue").await);
}

#[tokio::test]
async fn a_backup_that_is_cut_short_is_neither_restored_nor_served_and_can_be_run_again() {
    let (firm, _, _, job) = with_photo().await;
    let (backup, elsewhere) = (firm.beside("backup"), firm.beside("elsewhere"));
    // What an earlier try left, but with a file where the job's photos must go.
    let obstacle = backup.join(format!("photos/{job}"));
    fs::create_dir_all(backup.join("jobsheet.incomplete")).unwrap();
    fs::create_dir(backup.join("photos")).unwrap();
    fs::write(&obstacle, "").unwrap();
    let failure = firm.run_on("backup", &backup).await.unwrap_err();
    assert_says(&failure, &["cannot copy the photo"]);

    let restore = format!("restore {}", backup.display());
    for (folder, command) in [(&elsewhere, restore.as_str()), (&backup, SERVE)] {
        let refusal = jobsheet(folder, command, "").await.unwrap_err();
        assert_says(&refusal, &["has not finished"]);
    }
    assert!(!backup.join("jobsheet.db").exists() && !elsewhere.exists());

    fs::remove_file(obstacle).unwrap();
    firm.run_on("backup", &backup).await.unwrap();
    jobsheet(&elsewhere, &restore, "").await.unwrap();
    assert_eq!(fs::read(photo_in(&elsewhere, job)).unwrap(), full("flue"));
}

#[tokio::test]
async fn a_damaged_photo_is_named_and_fails_each_command_unless_it_is_allowed() {
    let (firm, _, _, job) = with_photo().await;
    let backup = firm.beside("backup");
    let rotten = [full("flue"), vec![0]].concat();
    fs::write(photo_in(&firm.data(), job), rotten).unwrap();
    let named = format!("1 photo missing or damaged:\n  Photo 1 of \"Boiler service\" ({job})");
    let failure = firm.run_on("backup", &backup).await.unwrap_err();
    assert_says(&failure, &["Backed up", &named]);
    assert!(!photo_in(&backup, job).exists());

    firm.server.close().await;
    let before = names_in(&firm.data());
    let failure = firm.run_on("restore", &backup).await.unwrap_err();
    assert_says(&failure, &["nothing was restored", &named]);
    assert_eq!(names_in(&firm.data()), before);
    let report = firm.run_on("restore --allow-missing-photos", &backup).await;
    assert_says(&report.unwrap(), &["Restored", &named]);
}

#[tokio::test]
async fn a_backup_that_is_empty_or_damaged_replaces_nothing() {
    let (mut firm, _, mut tab, _) = with_photo().await;
    firm.save(Way::Command).await;
    let backup = firm.beside("saved");
    let whole = fs::read(backup.join("jobsheet.db")).unwrap();
    firm.server.close().await;
    for (bytes, reason) in [
        (&[][..], "holds no firm"),
        (&whole[..whole.len() / 2], "cannot read the database"),
        (b"not a database", "cannot read the database"),
    ] {
        fs::write(backup.join("jobsheet.db"), bytes).unwrap();
        let failure = firm.run_on("restore", &backup).await.unwrap_err();
        assert_says(&failure, &[reason, "saved"]);
    }
    let failure = firm.run_on("restore", &firm.beside("mistyped")).await;
    assert_says(&failure.unwrap_err(), &["holds no Jobsheet database"]);
    firm.restart().await;
    assert_eq!(tab.sync().await, [0]);
}

#[tokio::test]
async fn after_a_move_devices_carry_on_and_the_old_folder_refuses_everything() {
    let (mut firm, engineer, mut tab, job) = with_photo().await;
    let (data, old, third) = (firm.data(), firm.beside("old"), firm.beside("third"));
    let refusal = jobsheet(&third, &format!("move {}", data.display()), "").await;
    assert_says(&refusal.unwrap_err(), &["is in use by a server"]);
    firm.save(Way::Command).await;
    firm.server.close().await;
    fs::rename(&data, &old).unwrap();
    let (again, saved) = (format!("move {}", old.display()), firm.beside("saved"));
    let refusal = jobsheet(&saved, &again, "").await.unwrap_err();
    assert_says(&refusal, &["holds a database already"]);
    firm.run_on("move", &old).await.unwrap();

    firm.restart().await;
    tab.add_valve(job).await;
    assert_eq!(tab.sync().await, [1]);
    assert_eq!(tab.valves(job), Quantity::units(1));
    assert!(is_served(&engineer, job, "flue").await);
    let restore = format!("restore {}", saved.display());
    let attempts = [
        (&old, SERVE),
        (&old, "user list"),
        (&old, &restore),
        (&third, &again),
    ];
    for (folder, command) in attempts {
        let refusal = jobsheet(folder, command, "").await.unwrap_err();
        assert_says(&refusal, &["has been moved"]);
    }
}

#[tokio::test]
async fn moving_a_backup_counts_as_a_restore() {
    let (mut firm, _, mut tab, _) = with_photo().await;
    firm.save(Way::Command).await;
    firm.server.close().await;
    fs::remove_dir_all(firm.data()).unwrap();
    let report = firm.run_on("move", &firm.beside("saved")).await.unwrap();
    assert_says(&report, &["counts as a restore"]);
    firm.restart().await;
    tab.round().await;
    assert_eq!(tab.failure(), Some(SyncFailure::SignedOut));
}
