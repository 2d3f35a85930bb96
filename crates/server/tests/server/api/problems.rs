use super::caller::{Caller, creation, firm_with_caller, problem, read};
use crate::support::Firm;
use jobsheet_protocol::limits::INTENT_BYTES;
use uuid::Uuid;

#[tokio::test]
async fn bad_path_or_query_is_a_problem() {
    let (_firm, _, caller) = firm_with_caller().await;
    let id = Uuid::new_v4();
    for path in [
        "",
        "/",
        "/job",
        "/jobs/7",
        &format!("/jobs/{id}"),
        &format!("/jobs/{id}/audit"),
        &format!("/records/{id}"),
    ] {
        assert_eq!(problem(caller.get(path).await), "not_found", "{path}");
    }
    for (path, named) in [
        ("/jobs?limit=0", "limit"),
        ("/jobs?limit=501", "500"),
        ("/jobs?query=leak", "`query`"),
        ("/jobs?cursor=x", "cursor"),
        ("/changes?cursor=1.2.3", "cursor"),
        (&format!("/jobs?q={}", "a".repeat(201)), "200"),
    ] {
        let reply = caller.get(path).await;
        let detail = reply.as_ref().unwrap_err()["detail"].to_string();
        assert!(detail.contains(named), "{detail}");
        assert_eq!(problem(reply), "bad_request", "{path}");
    }
}

#[tokio::test]
async fn bad_body_or_key_is_a_problem_and_applies_nothing() {
    let (firm, _, caller) = firm_with_caller().await;
    let (keyed, good) = (caller.keyed("1"), creation("Leak").to_string());
    for (caller, body, name) in [
        (&caller, good.clone(), "key_required"),
        (&caller.keyed(""), good.clone(), "key_required"),
        (&caller.keyed(&"k".repeat(256)), good.clone(), "bad_request"),
        (&keyed, "{".into(), "bad_request"),
        (&keyed, good.repeat(2), "bad_request"),
        (
            &keyed,
            good.clone() + &" ".repeat(INTENT_BYTES),
            "too_large",
        ),
    ] {
        let answer = caller.send("POST", "/intents", body).await;
        assert_eq!(problem(read(&answer)), name);
    }
    assert_eq!(firm.count("audit").await, 0);
}

#[tokio::test]
async fn wrong_method_and_missing_token_say_what_would_do() {
    let (firm, _, caller) = firm_with_caller().await;
    let answer = caller.send("DELETE", "/jobs", String::new()).await;
    assert_eq!(problem(read(&answer)), "method_not_allowed");
    assert_eq!(answer.headers["allow"], "GET,HEAD");

    let stranger = Caller(firm.browser());
    let answer = stranger.fetch("/jobs").await;
    assert_eq!(problem(read(&answer)), "unauthorized");
    assert_eq!(answer.headers["www-authenticate"], "Bearer");
}

#[tokio::test]
async fn failed_write_can_be_repeated_under_its_key() {
    let (firm, _, caller) = firm_with_caller().await;
    firm.execute("ALTER TABLE feed RENAME TO away").await;
    let failed = caller.submit("1", &creation("Leak")).await;
    assert_eq!(problem(failed), "unavailable");
    firm.execute("ALTER TABLE away RENAME TO feed").await;
    assert!(caller.submit("1", &creation("Leak")).await.is_ok());
}

#[tokio::test]
async fn demo_refuses_another_host_with_a_problem() {
    let firm = Firm::with(|config| config.is_demo = true).await;
    let caller = Caller(firm.browser().with("host", "example.com"));
    assert_eq!(problem(caller.get("/openapi.json").await), "forbidden");
}
