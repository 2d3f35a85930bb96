use super::caller::{Caller, creation, firm_with_caller, problem};
use crate::support::one_valve;
use futures::future::join_all;
use jobsheet_domain::Role;
use serde_json::json;

#[tokio::test]
async fn created_job_reaches_its_engineer() {
    let (firm, _, caller) = firm_with_caller().await;
    let mut engineer = firm.hire("sam", Role::Engineer).await;
    let mut intent = creation("Leak");
    intent["action"]["create"]["engineer"] = json!(engineer.user());
    let applied = caller.submit("1", &intent).await.unwrap();
    let job = engineer.pull().await.jobs.remove(0);
    assert_eq!(job.details.title, "Leak");
    assert_eq!(applied["unit"], json!(job.id));
}

#[tokio::test]
async fn repeat_applies_once_however_late_and_by_whichever_token() {
    let (firm, mut office, caller) = firm_with_caller().await;
    let job = office.create(None).await;
    let intent = json!({ "unit": job, "action": one_valve() });
    let race = (0..4).map(async |_| {
        firm.advance(1);
        caller.submit("valve", &intent).await.unwrap()
    });
    let replies = join_all(race).await;
    firm.advance(60_000);
    let successor = Caller::new(&firm, "--name successor").await;
    let late = successor.submit("valve", &intent).await.unwrap();
    assert!(replies.iter().all(|reply| *reply == late));
    office.pull().await;
    assert!(office.has_valves(job, 1));
}

#[tokio::test]
async fn key_with_other_content_is_refused_and_the_first_stands() {
    let (firm, _, caller) = firm_with_caller().await;
    caller.submit("1", &creation("Leak")).await.unwrap();
    let other = caller.submit("1", &creation("Flood")).await;
    assert_eq!(problem(other), "key_reused");
    assert_eq!(firm.count("jobs WHERE words = 'leak'").await, 1);
    assert_eq!(firm.count("audit").await, 1);
}

#[tokio::test]
async fn photo_cannot_be_marked_as_stored_without_its_files() {
    let (firm, mut office, caller) = firm_with_caller().await;
    let (job, digest) = (office.create(None).await, "0".repeat(64));
    let files = json!({ "full": digest, "thumbnail": digest });
    let intent = json!({ "unit": job, "action": { "photo_stored": files } });
    assert_eq!(problem(caller.submit("1", &intent).await), "bad_request");
    assert_eq!(firm.count("audit WHERE kind = 'photo_stored'").await, 0);
}

#[tokio::test]
async fn users_do_not_share_keys() {
    let (firm, _, caller) = firm_with_caller().await;
    let first = caller.submit("1", &creation("Leak")).await.unwrap();
    let other = firm.hire("other", Role::Admin).await.user();
    let hand_over = format!("UPDATE tokens SET user_id = '{other}'");
    firm.execute(&hand_over).await;
    let second = caller.submit("1", &creation("Leak")).await.unwrap();
    assert_ne!(first["unit"], second["unit"]);
}

#[tokio::test]
async fn rejection_has_its_details_and_is_repeated() {
    let (firm, _, caller) = firm_with_caller().await;
    let first = caller.submit("1", &creation("")).await;
    let required = json!({ "required": { "subject": { "detail": "title" } } });
    assert_eq!(first.as_ref().unwrap_err()["rejection"], required);
    firm.advance(1_000);
    assert_eq!(caller.submit("1", &creation("")).await, first);
    assert_eq!(problem(first), "rejected");
}

#[tokio::test]
async fn unreadable_intent_names_its_fault_and_leaves_the_key_free() {
    let (_firm, _, caller) = firm_with_caller().await;
    let job = caller.create("Leak").await;
    let act = |action| json!({ "unit": job, "action": action });
    let create = |new| json!({ "action": { "create": new } });
    for (intent, named) in [
        (create(json!({ "details": { "titel": "Leak" } })), "`titel`"),
        (create(json!({ "schedule": { "start": 1 } })), "`start`"),
        (create(json!({ "engineer": "Sam" })), "create.engineer"),
        (act(json!({ "add_note": { "txt": "Hello" } })), "`txt`"),
        (act(json!("remove_all")), "`remove_all`"),
        (act(json!({ "create": {} })), "unit"),
        (json!({ "action": "delete" }), "`unit`"),
        (json!({ "job": job, "action": "delete" }), "`job`"),
    ] {
        let reply = caller.submit("1", &intent).await;
        let detail = reply.as_ref().unwrap_err()["detail"].to_string();
        assert!(detail.contains(named), "{detail}");
        assert_eq!(problem(reply), "bad_request");
    }
    assert!(caller.submit("1", &creation("Flood")).await.is_ok());
}
