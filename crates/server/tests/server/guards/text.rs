//! U+0000, which PostgreSQL refuses in text. The table of intents has one in every text too.

use super::routes::error_name;
use crate::support::*;
use jobsheet_domain::Role;
use jobsheet_protocol::{DeviceHealth, PanicReport, paths};
use serde_json::json;

#[tokio::test]
async fn nul_in_a_form_is_refused_by_name() {
    let firm = Firm::new().await;
    let mut admin = firm.hire("admin", Role::Admin).await;
    let email = "a\0@example.com";
    for (path, form) in [
        (
            paths::SESSION,
            json!({ "email": email, "password": PASSWORD }),
        ),
        (
            paths::ACCESS,
            json!({ "withdraw_invitation": { "email": email } }),
        ),
        (
            paths::INVITATIONS,
            json!({ "name": "\0", "email": email, "role": "admin" }),
        ),
        (
            paths::CONFIRM,
            json!({ "device": admin.id, "cursor": "\0" }),
        ),
    ] {
        let refusal = admin.browser.post(path, &form).await.refusal();
        assert!(format!("{refusal:?}").contains("U+0000"), "{refusal:?}");
    }
    assert_eq!(firm.count("invitations").await, 0);
}

#[tokio::test]
async fn nul_in_a_path_query_or_cookie_finds_nothing() {
    let (_firm, mut office, _, job) = Firm::with_job().await;
    for (path, name) in [
        ("/api/%00".into(), "not_found"),
        (format!("/api/jobs/{job}/images/%00"), "not_found"),
        ("/api/v1/jobs/%00".into(), "not_found"),
        ("/api/v1/export/jobs%00".into(), "not_found"),
        ("/api/v1/export/jobs?from=%00".into(), "bad_request"),
        ("/api/v1/jobs?cursor=%00".into(), "bad_request"),
        ("/api/v1/jobs?%00=1".into(), "bad_request"),
    ] {
        assert_eq!(error_name(&office.browser.get(&path).await), name, "{path}");
    }
    assert_eq!(office.browser.get("/api/v1/jobs?q=a%00b").await.status, 200);
    (office.browser.cookies).insert("jobsheet_session".into(), "%00".into());
    assert_eq!(
        error_name(&office.browser.get(paths::SESSION).await),
        "signed_out"
    );
}

#[tokio::test]
async fn nul_in_a_devices_report_holds_up_nothing() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let intents = [engineer.intent(job, note("\0"))];
    let reply = engineer.exchange(&intents, |request| {
        request.health = Some(DeviceHealth {
            queue_depth: 1,
            oldest_age_ms: None,
            repairs: 0,
            app_version: "1\0.0".into(),
        });
        request.panics = vec![PanicReport {
            location: "\0".into(),
            app_version: "\0".into(),
            queue_depth: 0,
            at_ms: 0,
        }];
    });
    assert_eq!(outcomes(&reply.await.unwrap()), [APPLIED]);
    assert_eq!(firm.count("devices WHERE app_version = '1.0'").await, 1);
}
