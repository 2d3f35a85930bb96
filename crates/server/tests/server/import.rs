//! `jobsheet import`.

use crate::support::*;
use jobsheet_domain::{Action, Job, Property, RecordId, Role};
use std::{fs, path::Path};
use tempfile::TempDir;

/// `flags` is empty, or starts with a space.
pub async fn import(data: &Path, file: impl AsRef<[u8]>, flags: &str) -> Result<String, String> {
    let path = data.with_file_name("jobs.csv");
    fs::write(&path, file).unwrap();
    let report = jobsheet(data, &format!("import {}{flags}", path.display()), "").await?;
    Ok(report.split_once("\n\n").unwrap().1.trim_end().to_owned())
}

fn titled<'a>(device: &'a Device, title: &str) -> &'a Job {
    let mut jobs = device.replica.values();
    jobs.find(|job| job.details.title == title).unwrap()
}

#[tokio::test]
async fn a_long_file_goes_into_a_new_folder_once() {
    let folder = TempDir::new().unwrap();
    let data = folder.path().join("data");
    let rows = String::from_iter((0..2_100).map(|n| format!("Job {},Works,Pump\n", n % 2_050)));
    let file = format!("What,Address,Asset\n{rows}");
    let run = async |flags| import(&data, &file, flags).await.unwrap();
    let dry = " --map title=What --dry-run";
    assert_eq!(run(dry).await, "Would add 2100 jobs; 0 already there");
    assert!(!data.exists());
    assert_eq!(
        run(" --map title=What").await,
        "Added 2100 jobs; 0 already there"
    );
    assert_eq!(
        run(" --map title=What").await,
        "Added 0 jobs; 2100 already there"
    );
    let exported = jobsheet(&data, "export jobs", "").await.unwrap();
    assert_eq!(exported.matches("\"Pump\"").count(), 2_100);
}

#[tokio::test]
async fn a_dry_run_stores_nothing() {
    let firm = Firm::new().await;
    import(&firm.data(), "Title\nA", "").await.unwrap();
    let report = import(&firm.data(), "Title\nA\nB", " --dry-run").await;
    assert_eq!(report.unwrap(), "Would add 1 job; 1 already there");
    assert_eq!(firm.count("audit").await, 1);
}

#[tokio::test]
async fn an_engineer_gets_an_imported_job_in_the_firms_time_with_its_site() {
    let firm = Firm::new().await;
    let mut admin = firm.hire("admin", Role::Admin).await;
    let zone = set(Property::TimeZone, "", "America/New_York");
    assert_eq!(admin.act(RecordId::LETTERHEAD, zone).await, APPLIED);
    let mut engineer = firm.hire("sam", Role::Engineer).await;
    let file = "Title,Address,Asset,Engineer,Start\nFirst,Works,Pump\n";
    import(&firm.data(), file, "").await.unwrap();
    let grown = format!("{file}Second,Works,Pump,Sam,2027-07-01 09:00");
    import(&firm.data(), grown, "").await.unwrap();

    engineer.catch_up().await;
    assert_eq!(engineer.replica.len(), 1);
    let job = titled(&engineer, "Second");
    let start = "2027-07-01T13:00Z".parse::<jiff::Timestamp>().unwrap();
    assert_eq!(job.listed_ms(), start.as_millisecond());
    let assets = &engineer.site(job.site().unwrap()).assets;
    let assets = Vec::from_iter(assets.iter().map(|asset| Some(asset.id)));
    assert_eq!(assets, [job.place.unwrap().asset]);
}

#[tokio::test]
async fn a_repeat_neither_overwrites_work_nor_revives_a_deleted_job() {
    let firm = Firm::new().await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    import(&firm.data(), "Ref,Title\n1,Worked\n,Mistake", "")
        .await
        .unwrap();
    office.catch_up().await;
    let [worked, mistake] = ["Worked", "Mistake"].map(|title| titled(&office, title).id);
    assert_eq!(office.act(worked, one_valve()).await, APPLIED);
    assert_eq!(office.act(mistake, Action::Delete).await, APPLIED);
    let before = office.replica.clone();
    let report = import(&firm.data(), "Ref,Title\n1,WORKED", "").await;
    assert_eq!(report.unwrap(), "Added 0 jobs; 1 already there");

    let again = "Ref;Title;Status\n;Mistake\n1;Renamed;cancelled";
    let report = import(&firm.data(), again, "").await;
    let named = r#"line 3: "Renamed" is skipped, as reference "1" was imported as "Worked""#;
    assert_eq!(
        report.unwrap(),
        format!("Added 0 jobs; 2 already there\n{named}")
    );
    office.catch_up().await;
    assert_eq!(office.replica, before);
}

#[tokio::test]
async fn good_rows_go_in_and_bad_ones_come_back_to_be_fixed() {
    let firm = Firm::new().await;
    let (data, bad) = (firm.data(), firm.data().with_file_name("bad.csv"));
    let flags = format!(" --bad-rows {}", bad.display());
    let errors = import(&data, "Title,Start\nA,soon\nB,", &flags)
        .await
        .unwrap_err();
    assert!(errors.starts_with("line 2, column \"Start\": \"soon\" is not a date"));
    assert!(errors.contains("1 bad row left out"), "{errors}");
    assert_eq!(firm.count("jobs").await, 1);

    let fixed = fs::read_to_string(&bad).unwrap().replace(",\"soon\"", ",");
    let onto_itself = jobsheet(&data, &format!("import {}{flags}", bad.display()), "").await;
    assert!(onto_itself.unwrap_err().contains("being imported"));
    let report = import(&data, fixed, "").await;
    assert_eq!(report.unwrap(), "Added 1 job; 0 already there");
}

#[tokio::test]
async fn a_refused_file_stores_nothing_and_the_named_flag_settles_it() {
    for (file, flag) in [
        (&b"Title,Date\nA,\nB,03/04/2027"[..], " --dates day-first"),
        (b"Title\nA\nCaf\xe9", " --encoding windows-1252"),
        (b"COLUMN\nA\nB", " --map title=COLUMN"),
    ] {
        let folder = TempDir::new().unwrap();
        let data = folder.path().join("data");
        let refusal = import(&data, file, "").await.unwrap_err();
        assert!(refusal.contains(flag) && !data.exists(), "{refusal}");
        let report = import(&data, file, flag).await;
        assert_eq!(report.unwrap(), "Added 2 jobs; 0 already there");
    }
}

#[tokio::test]
async fn unknown_statuses_are_counted() {
    let firm = Firm::new().await;
    let file = "Title,Status\nA,Parked\nB,Paid\nC,Parked";
    let report = import(&firm.data(), file, " --dry-run").await.unwrap();
    assert!(
        report.ends_with("there\nStatus \"Parked\" is not known, and leaves a job open: 2 rows")
    );
}
