//! Who may do what, limits, cross-site requests, compression and headers.

mod cast;
mod intents;
#[cfg(target_os = "linux")]
mod memory;
mod routes;
mod scene;
mod stored;
mod text;

use crate::support::*;
use flate2::{
    Compression,
    read::{GzDecoder, GzEncoder},
};
use jobsheet_domain::{
    Action, Form, Item, Rejection, Subject,
    limits::{CHECKLIST_ITEMS, INCOMPLETE_LABELS, PROSE_CHARS},
};
use jobsheet_protocol::{
    ApiError, CSRF_HEADER, Envelope, Outcome, SyncReply, dealt, limits, paths,
};
use serde_json::value::RawValue;
use std::io::Read;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = GzEncoder::new(bytes, Compression::fast());
    encoder.read_to_end(&mut packed).unwrap();
    packed
}

#[tokio::test]
async fn text_over_its_limit_is_rejected_by_receipt() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let outcome = engineer.act(job, note(&"é".repeat(PROSE_CHARS + 1))).await;
    let (subject, max_chars) = (Subject::Note, PROSE_CHARS);
    assert_eq!(outcome, rejected(Rejection::TooLong { subject, max_chars }));
}

#[tokio::test]
async fn receipt_names_only_the_first_unanswered_items() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let item = Item {
        is_required: true,
        ..Item::tick("Flue")
    };
    let form = Box::new(Form {
        items: vec![item; CHECKLIST_ITEMS],
        ..Form::default()
    });
    let visit = job.first_visit();
    engineer
        .act(job, Action::AddChecklist { visit, form })
        .await;
    let items = vec!["Flue".into(); INCOMPLETE_LABELS];
    let outcome = engineer.act(job, complete(job)).await;
    assert_eq!(outcome, rejected(Rejection::Incomplete { items }));
}

#[tokio::test]
async fn oversized_intent_or_list_is_refused_and_nothing_is_stored() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let small = engineer.intent(job, one_valve());
    let huge = engineer.intent(job, note(&"x".repeat(limits::INTENT_BYTES)));
    let max_bytes = limits::INTENT_BYTES;
    let refusal = engineer
        .exchange(&[small.clone(), huge], |_| {})
        .await
        .err();
    assert_eq!(refusal, Some(ApiError::IntentTooLarge { max_bytes }));

    let max_items = limits::AWAITED_INTENTS;
    let exchange = engineer.exchange(&[], |r| r.awaiting = vec![small.id; max_items + 1]);
    assert_eq!(
        exchange.await.err(),
        Some(ApiError::BatchTooLarge { max_items })
    );

    let max_items = limits::BATCH_INTENTS;
    let refusal = engineer
        .exchange(&vec![small; max_items + 1], |_| {})
        .await
        .err();
    assert_eq!(refusal, Some(ApiError::BatchTooLarge { max_items }));
    assert_eq!(firm.count("audit").await, 1);
}

#[tokio::test]
async fn body_limit_is_exact_and_applies_after_decompression() {
    let (_firm, _, mut engineer, _) = Firm::with_job().await;
    let mut packing = engineer.browser.with("content-encoding", "gzip");
    let max_bytes = limits::SYNC_BODY_BYTES;
    let mut body = serde_json::to_vec(&engineer.request(&[])).unwrap();
    for (bytes, refusal) in [
        (max_bytes, None),
        (max_bytes + 1, Some(ApiError::BodyTooLarge { max_bytes })),
    ] {
        body.resize(bytes, b' ');
        let packed = packing.send("POST", paths::SYNC, gzip(&body)).await;
        let plain = engineer
            .browser
            .send("POST", paths::SYNC, body.clone())
            .await;
        assert_eq!(
            [packed.refusal(), plain.refusal()],
            [refusal.clone(), refusal]
        );
    }
}

#[tokio::test]
async fn dealt_request_is_applied_whole_or_refused() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let text = "At 09:30: \"unit\":\"é\"\u{1f}\u{1e}";
    let intents = [note(text), one_valve()].map(|it| engineer.intent(job, it));
    let body = dealt::deal(&serde_json::to_string(&engineer.request(&intents)).unwrap());
    let mut browser = engineer.browser.with("content-type", dealt::CONTENT_TYPE);
    let longer = [&body[..], b"spare\x1f"].concat();
    for damaged in [&body[..body.len() / 2], &longer, b"{}"] {
        let answer = browser.send("POST", paths::SYNC, damaged.to_vec()).await;
        let refusal = answer.refusal();
        assert!(matches!(refusal, Some(ApiError::BadRequest { .. })));
    }
    assert_eq!(firm.count("audit").await, 1);

    let answer = browser.send("POST", paths::SYNC, body).await;
    assert_eq!((answer.refusal(), firm.count("audit").await), (None, 3));
    // Any difference from what was stored would be refused as a reused id.
    let repeats = engineer.push(&intents).await.receipts;
    assert!(repeats.iter().all(|it| it.outcome == Outcome::Applied));
    assert_eq!((repeats.len(), firm.count("audit").await), (2, 3));
}

#[tokio::test]
async fn unreadable_body_is_a_typed_bad_request() {
    let (_firm, _, engineer, _) = Firm::with_job().await;
    let bodies = [
        ("identity", ""),
        ("identity", "{}"),
        ("gzip", "{}"),
        ("compress", "\u{1f}"),
    ];
    for (encoding, body) in bodies {
        let mut browser = engineer.browser.with("content-encoding", encoding);
        let refusal = browser.send("POST", paths::SYNC, body).await.refusal();
        assert!(
            matches!(refusal, Some(ApiError::BadRequest { .. })),
            "{encoding} {body}"
        );
    }
}

#[tokio::test]
async fn reply_is_compressed_for_a_browser_that_accepts_it() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut browser = engineer.browser.with("accept-encoding", "gzip, br");
    let answer = browser
        .post(paths::SYNC, &engineer.another().request(&[]))
        .await;
    assert_eq!(answer.headers["content-encoding"], "gzip");
    let reply: SyncReply = serde_json::from_reader(GzDecoder::new(&*answer.body)).unwrap();
    assert_eq!(reply.changes.unwrap().jobs[0].id, job);
}

#[tokio::test]
async fn unknown_api_route_or_method_is_a_typed_not_found() {
    let firm = Firm::new().await;
    for (method, path) in [
        ("GET", "/api"),
        ("GET", "/api/"),
        ("POST", "/api/a/b"),
        ("PUT", paths::SESSION),
    ] {
        let answer = firm.browser().send(method, path, ()).await;
        assert_eq!(
            answer.refusal(),
            Some(ApiError::NotFound),
            "{method} {path}"
        );
    }
}

#[tokio::test]
async fn write_without_the_header_or_from_another_site_is_refused() {
    let (_firm, _, mut engineer, _) = Firm::with_job().await;
    let mut form = engineer.browser.clone();
    form.headers.remove(CSRF_HEADER);
    let from = |site| engineer.browser.with("sec-fetch-site", site);
    for mut forger in [form, from("cross-site"), from("same-site")] {
        let writes = routes::with_bodies().filter(|(_, path)| !path.starts_with("/api/v1"));
        for (method, path) in writes.chain([("DELETE", paths::SESSION)]) {
            let refusal = forger.send(method, path, "{}").await.refusal();
            assert_eq!(refusal, Some(ApiError::CrossSite), "{method} {path}");
        }
    }
    engineer.browser = from("same-origin").with("origin", "http://localhost:3000");
    assert!(engineer.exchange(&[], |_| {}).await.is_ok());
}

#[tokio::test]
async fn preflight_is_never_granted() {
    let firm = Firm::new().await;
    let mut browser = firm.browser().with("origin", "https://elsewhere.example");
    let answer = browser.send("OPTIONS", paths::SYNC, ()).await;
    assert!(answer.refusal().is_some());
    assert!(!answer.headers.contains_key("access-control-allow-origin"));
}

#[tokio::test]
async fn link_from_another_site_opens_the_app() {
    let firm = Firm::new().await;
    let mut browser = firm.browser().with("sec-fetch-site", "cross-site");
    assert_eq!(browser.get("/jobs/1").await.body, "the app");
}

#[tokio::test]
async fn every_response_has_the_security_headers() {
    let firm = Firm::new().await;
    for path in [
        "/",
        "/healthz",
        paths::WELCOME,
        paths::EVENTS,
        "/api/unknown",
    ] {
        let headers = firm.browser().get(path).await.headers;
        let policy = headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "));
        assert!(policy.contains("; img-src 'self' blob: data:; "));
        assert_eq!(headers["x-content-type-options"], "nosniff");
    }
}

#[tokio::test]
async fn health_check_fails_when_the_database_does() {
    let firm = Firm::new().await;
    assert_eq!(firm.browser().get("/healthz").await.status, 200);
    firm.execute("DROP TABLE firm").await;
    let refusal = firm.browser().get("/healthz").await.refusal();
    assert_eq!(refusal, Some(ApiError::Unavailable));
}

#[tokio::test]
async fn nesting_in_an_action_is_refused_past_the_limit_and_reads_back_within_it() {
    let (firm, mut office, mut engineer, job) = Firm::with_job().await;
    let mut nested = |depth: usize| {
        let junk = ["[".repeat(depth), "]".repeat(depth)].concat();
        let action = RawValue::from_string(junk).unwrap();
        [Envelope {
            action,
            ..engineer.intent(job, one_valve())
        }]
    };
    // The request, its list and the envelope are three levels.
    let [within, past, far] =
        [limits::JSON_DEPTH - 3, limits::JSON_DEPTH - 2, 300_000].map(&mut nested);
    for intents in [past, far] {
        let refusal = engineer.exchange(&intents, |_| {}).await.unwrap_err();
        assert!(format!("{refusal:?}").contains("nested"), "{refusal:?}");
    }
    assert_eq!(firm.count("audit").await, 1);
    for _first_and_repeat in 0..2 {
        let reply = engineer.push(&within).await;
        assert_eq!(outcomes(&reply), [rejected(Rejection::Malformed)]);
    }
    for path in [&format!("/api/v1/jobs/{job}/audit"), "/api/v1/rejections"] {
        let answer = office.browser.get(path).await;
        let page = answer.json::<serde_json::Value>().unwrap().to_string();
        assert!(page.contains(r#""rejection":"malformed""#), "{page}");
    }
}
