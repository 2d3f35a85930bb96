use super::caller::{Caller, each, firm_with_caller, problem};
use crate::support::{DAY_MS, complete, note};
use jobsheet_domain::{Action, limits::PROSE_CHARS};
use serde_json::{Value, json};

/// Follows `next` to the end.
async fn pages(caller: &Caller, path: &str) -> Vec<Value> {
    let mut pages = vec![caller.get(path).await.unwrap()];
    while let Some(next) = pages.last().unwrap()["next"].as_str() {
        let next = format!("{path}&cursor={next}");
        pages.push(caller.get(&next).await.unwrap());
    }
    pages.iter().map(|page| page["items"].clone()).collect()
}

async fn found(caller: &Caller, q: &str) -> Vec<String> {
    let q: String = q.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let page = caller.get(&format!("/jobs?q={q}")).await.unwrap();
    each(&page["items"], "/details/title")
}

#[tokio::test]
async fn jobs_are_paged_newest_first_over_all_history() {
    let (firm, mut office, caller) = firm_with_caller().await;
    let retired = office.create(None).await;
    office.act(retired, complete(retired)).await;
    firm.age(40 * DAY_MS).await;
    let deleted = caller.create("Mistake").await;
    office.act(deleted, Action::Delete).await;
    let mut at_one_instant = Vec::new();
    for _ in 0..3 {
        at_one_instant.push(caller.create("Leak").await.to_string());
    }
    at_one_instant.sort_by(|a, b| b.cmp(a));
    at_one_instant.push(retired.to_string());

    let pages = pages(&caller, "/jobs?limit=2").await;
    let ids = Vec::from_iter(pages.iter().map(|items| each(items, "/id")));
    assert_eq!(ids, Vec::from_iter(at_one_instant.chunks(2)));
    assert!(caller.get(&format!("/jobs/{retired}")).await.is_ok());
    let gone = caller.get(&format!("/jobs/{deleted}")).await;
    assert_eq!(problem(gone), "not_found");
}

#[tokio::test]
async fn page_of_large_jobs_ends_early() {
    let (_firm, mut office, caller) = firm_with_caller().await;
    let text = "𝄞".repeat(PROSE_CHARS);
    for _ in 0..3 {
        let job = office.create(None).await;
        let notes = (0..=(1 << 20) / text.len()).map(|_| office.intent(job, note(&text)));
        let notes = Vec::from_iter(notes);
        office.push(&notes).await;
    }
    let pages = pages(&caller, "/jobs?limit=3").await;
    let sizes = pages.iter().map(|items| each(items, "/id").len());
    assert_eq!(Vec::from_iter(sizes), [2, 1]);
}

#[tokio::test]
async fn search_takes_every_word_as_plain_text_in_any_case() {
    let (_firm, mut office, caller) = firm_with_caller().await;
    let (sale, pump) = ("50% off! O'Neil a_b", "Pompe ÉCOLE 500 axb");
    caller.create(sale).await;
    let job = caller.create(pump).await;
    office.act(job, note("Bearing is noisy")).await;
    for (q, titles) in [
        ("50%", vec![sale]),
        ("a_b", vec![sale]),
        ("off! o'neil", vec![sale]),
        ("école  pomp", vec![pump]),
        ("noisy\0pompe", vec![pump]),
        ("noisy o'neil", vec![]),
        ("title", vec![]),
    ] {
        assert_eq!(found(&caller, q).await, titles, "{q}");
    }
}

#[tokio::test]
async fn audit_trail_keeps_rejections_and_outlasts_its_job() {
    let (_firm, mut office, caller) = firm_with_caller().await;
    let job = caller.create("Leak").await;
    caller.create("Another").await;
    office.act(job, Action::Delete).await;
    office.act(job, complete(job)).await;
    let pages = pages(&caller, &format!("/jobs/{job}/audit?limit=2")).await;
    assert_eq!(each(&pages[0], "/kind"), ["create_job", "delete_job"]);
    assert_eq!(each(&pages[1], "/rejection"), ["deleted"]);
    assert_eq!(pages[1][0]["device"], json!(office.id));
    assert_eq!(pages[0][0]["user"], json!(office.user()));
}

#[tokio::test]
async fn records_are_paged() {
    let (_firm, _, caller) = firm_with_caller().await;
    for name in ["A", "B", "C"] {
        let new = json!({ "record": "customer", "properties": { "name": name } });
        let intent = json!({ "action": { "create_record": new } });
        caller.submit(name, &intent).await.unwrap();
    }
    let pages = pages(&caller, "/records?limit=2").await;
    let names = pages.iter().flat_map(|it| each(it, "/properties/name"));
    let mut names = Vec::from_iter(names);
    names.sort();
    assert_eq!((pages.len(), names.concat()), (2, "ABC".into()));
}
