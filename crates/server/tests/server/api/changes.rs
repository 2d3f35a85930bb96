use super::caller::{Caller, each, firm_with_caller, problem};
use crate::support::{DAY_MS, complete, note};
use jobsheet_domain::{Action, JobId};
use serde_json::{Value, json};
use uuid::Uuid;

async fn after(caller: &Caller, last: &Value) -> Value {
    caller.get(&path_after(last)).await.unwrap()
}

fn path_after(last: &Value) -> String {
    let cursor = last["cursor"].as_str().unwrap();
    format!("/changes?limit=2&cursor={cursor}")
}

#[tokio::test]
async fn job_changed_between_pages_comes_again_and_none_is_skipped() {
    let (_firm, mut office, caller) = firm_with_caller().await;
    let mut jobs = Vec::new();
    for title in ["A", "B", "C", "D"] {
        jobs.push(caller.create(title).await);
    }
    let first = caller.get("/changes?limit=2").await.unwrap();
    office.act(jobs[0], note("Late")).await;
    let second = after(&caller, &first).await;
    let third = after(&caller, &second).await;
    let fourth = after(&caller, &third).await;
    let pages = [first, second, third, fourth];
    let titles = pages
        .each_ref()
        .map(|page| each(&page["jobs"], "/details/title").concat());
    assert_eq!(titles, ["AB", "CD", "A", ""]);
    assert_eq!(
        pages.map(|it| it["more"] == true),
        [true, true, false, false]
    );
}

#[tokio::test]
async fn leaving_devices_is_no_deletion_and_a_later_deletion_is_reported() {
    let (firm, mut office, caller) = firm_with_caller().await;
    let job = office.create(None).await;
    office.act(job, complete(job)).await;
    firm.age(40 * DAY_MS).await;
    let retired = caller.get("/changes").await.unwrap();
    assert_eq!(each(&retired["jobs"], "/id"), [job.to_string()]);
    assert_eq!(retired["deleted"], json!([]));

    office.act(job, Action::Delete).await;
    let deleted = after(&caller, &retired).await;
    assert_eq!(deleted["jobs"], json!([]));
    assert_eq!(deleted["deleted"], json!([job]));
}

#[tokio::test]
async fn records_are_followed_and_stray_evidence_is_not_a_job() {
    let (_firm, mut office, caller) = firm_with_caller().await;
    office.act(JobId(Uuid::new_v4()), note("Stray")).await;
    for (record, name) in [("customer", "Acme"), ("part", "Valve")] {
        let new = json!({ "record": record, "properties": { "name": name } });
        let intent = json!({ "action": { "create_record": new } });
        caller.submit(name, &intent).await.unwrap();
    }
    let changes = caller.get("/changes").await.unwrap();
    let names = each(&changes["records"], "/properties/name");
    assert_eq!(names, ["Acme", "Valve"]);
    assert_eq!([&changes["jobs"], &changes["deleted"]], [&json!([]); 2]);
}

#[tokio::test]
async fn restore_is_noticed_even_once_the_versions_have_caught_up() {
    let (mut firm, _, caller) = firm_with_caller().await;
    let before = caller.get("/changes").await.unwrap();
    firm.back_up().await;
    caller.create("Lost").await;
    let lost = after(&caller, &before).await;
    firm.restore().await;
    caller.create("New").await;
    let refused = caller.get(&path_after(&lost)).await;
    assert_eq!(problem(refused), "unknown_cursor");
    let since = after(&caller, &before).await;
    assert_eq!(each(&since["jobs"], "/details/title"), ["New"]);
}

#[tokio::test]
async fn imported_history_is_reported_but_goes_to_no_device() {
    let (firm, mut office, caller) = firm_with_caller().await;
    let file =
        "Title,Status,Start\nA,done,2020-01-06\nB,cancelled,2020-01-06\nC,,2020-01-06\nD,done,";
    crate::import::import(&firm.data(), file, "").await.unwrap();
    office.catch_up().await;
    let mut held = Vec::from_iter(office.replica.values().map(|job| &job.details.title));
    held.sort();
    assert_eq!(held, ["C", "D"]);
    let changes = caller.get("/changes").await.unwrap();
    assert_eq!(each(&changes["jobs"], "/details/title").concat(), "ABCD");
}
