use super::wire::{connect, header, metric, scrape, send, sign_in};
use crate::support::*;
use jobsheet_domain::Role;
use jobsheet_protocol::ApiError;
use std::num::NonZeroU32;
use tempfile::TempDir;

const PER_MINUTE: u32 = 60;

async fn limited() -> (Firm, Device) {
    let limit = NonZeroU32::new(PER_MINUTE);
    let firm = Firm::with(|config| config.policy.requests_per_minute = limit).await;
    let office = firm.hire("office", Role::Dispatcher).await;
    (firm, office)
}

/// How many requests pass, out of twice the allowance.
async fn passes(browser: &Browser, path: &str) -> u32 {
    let mut passed = 0;
    for _ in 0..2 * PER_MINUTE {
        passed += u32::from(browser.clone().get(path).await.status == 200);
    }
    passed
}

#[test]
fn a_device_over_its_limit_is_answered_before_it_sends_its_body() {
    let folder = TempDir::new().unwrap();
    let flags = "serve --demo --rate-limit 60 --metrics-listen 127.0.0.1:0";
    let mut server = Process::start(folder.path(), flags);
    sign_in(&mut server);
    let cookie = format!("cookie: jobsheet_session={}", server.session_token());
    // The server asks for the body only if it means to read it.
    let request = format!(
        "POST /api/sync HTTP/1.1\nhost: localhost\nx-jobsheet: 1\n{cookie}\n\
         expect: 100-continue\ncontent-length: 1000"
    );
    let heads = (0..1_000).map(|_| send(&mut connect(&server.url), &request, "").0);
    let mut refusals = heads
        .zip(0..)
        .filter(|(head, _)| !head.contains("100 Continue"));
    let (head, passed) = refusals.next().unwrap();
    assert!(passed >= PER_MINUTE && head.starts_with("HTTP/1.1 429"));
    assert_eq!(header(&head, "retry-after"), Some("10"));
    let series = r#"rate_limited_total{caller="device"}"#;
    assert_eq!(metric(&scrape(&server), series), Some(1));
}

#[tokio::test]
async fn inventing_device_ids_gains_nothing_and_the_users_other_phone_is_unaffected() {
    let (firm, office) = limited().await;
    for _ in 0..PER_MINUTE {
        office.another().pull().await;
    }
    let refusal = office.another().exchange(&[], |_| {}).await.unwrap_err();
    assert_eq!(refusal, ApiError::RateLimited { retry_after_s: 10 });
    assert_eq!(firm.count("devices").await, i64::from(PER_MINUTE));
    assert_eq!(passes(&office.browser, "/api/v1/people").await, 0);
    let other = firm.sign_in(&office.profile.email, PASSWORD).await;
    assert_eq!(passes(&other.browser, "/api/session").await, PER_MINUTE);
}

#[tokio::test]
async fn the_allowance_refills_by_the_clock_even_after_that_is_set_back() {
    let (firm, office) = limited().await;
    assert_eq!(passes(&office.browser, "/api/session").await, PER_MINUTE);
    firm.advance(-DAY_MS);
    firm.server.sweep().await.unwrap();
    assert_eq!(passes(&office.browser, "/api/session").await, 0);
    firm.advance(10_000);
    assert_eq!(passes(&office.browser, "/api/session").await, 10);
}

#[tokio::test]
async fn each_token_has_an_allowance_of_its_own() {
    let (firm, _) = limited().await;
    for name in ["erp", "payroll"] {
        let create = format!("token create --email office@example.com --name {name}");
        let token = jobsheet(&firm.data(), &create, "").await.unwrap();
        let bearer = format!("Bearer {}", token.trim());
        let mut caller = firm.browser().with("authorization", &bearer);
        assert_eq!(passes(&caller, "/api/v1/people").await, PER_MINUTE);
        let answer = caller.get("/api/v1/jobs").await;
        assert_eq!(answer.headers["retry-after"], "10");
        assert_eq!(answer.headers["content-type"], "application/problem+json");
        let problem: serde_json::Value = serde_json::from_slice(&answer.body).unwrap();
        assert_eq!(problem["type"], "/api/v1/problems/rate_limited");
    }
}

#[tokio::test]
async fn signing_in_again_and_again_brings_ten_allowances_in_all() {
    let firm = Firm::with(|config| config.policy.requests_per_minute = NonZeroU32::new(1)).await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    for _ in 0..10 {
        office.pull().await;
        office = firm.sign_in(&office.profile.email, PASSWORD).await;
    }
    assert_eq!(office.browser.get("/api/session").await.status, 429);
    firm.hire("other", Role::Engineer).await.pull().await;
    firm.advance(60_000);
    office.pull().await;
}

#[tokio::test]
async fn invented_devices_displace_each_other_and_a_forgotten_one_still_delivers() {
    let (firm, _, mut phone, job) = Firm::with_job().await;
    phone.pull().await;
    let mut forgotten = phone.another();
    forgotten.pull().await;
    firm.advance(1);
    for _ in 0..100 {
        phone.another().pull().await;
    }
    let rows = |device: &Device| format!("devices WHERE id = '{}'", device.id);
    assert_eq!(firm.count(&rows(&phone)).await, 1);
    assert_eq!(firm.count(&rows(&forgotten)).await, 0);
    assert_eq!(forgotten.act(job, one_valve()).await, APPLIED);
    let all = format!("devices WHERE user_id = '{}'", phone.user());
    assert_eq!(firm.count(&all).await, 100);
}
