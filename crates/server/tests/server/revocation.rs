//! A lost phone is told to drop its jobs, whenever it next calls.

use crate::support::*;
use cookie::time::Duration;
use jobsheet_protocol::{ApiError, paths};

const EMAIL: &str = "engineer@example.com";
/// From a session's last renewal: its own 30 days, and a year.
const REMEMBERED_MS: i64 = 395 * DAY_MS;

#[tokio::test]
async fn every_sign_in_of_that_user_is_refused_on_every_route_and_no_one_elses_is() {
    let (firm, mut office, engineer, _) = Firm::with_job().await;
    let tablet = firm.sign_in(EMAIL, PASSWORD).await;
    let report = firm.revoke(&engineer).await;
    assert_eq!(report, format!("Revoked 2 sign-ins of {EMAIL}\n"));
    for mut browser in [engineer.browser, tablet.browser] {
        for (method, path) in [
            ("GET", paths::SESSION),
            ("POST", paths::SYNC),
            ("GET", paths::EVENTS),
        ] {
            let answer = browser.send(method, path, ()).await;
            assert_eq!(answer.refusal(), Some(ApiError::Revoked), "{path}");
        }
    }
    assert!(office.exchange(&[], |_| {}).await.is_ok());
}

#[tokio::test]
async fn revoking_again_counts_only_newer_sign_ins() {
    let (firm, _, engineer, _) = Firm::with_job().await;
    firm.revoke(&engineer).await;
    assert!(firm.revoke(&engineer).await.contains(" 0 sign-ins "));
    firm.sign_in(EMAIL, PASSWORD).await;
    assert!(firm.revoke(&engineer).await.contains(" 1 sign-in "));
}

#[tokio::test]
async fn user_signs_in_again_and_delivers_what_was_refused() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    firm.revoke(&engineer).await;
    let batch = [engineer.intent(job, one_valve())];
    let refusal = engineer.exchange(&batch, |_| {}).await.err();
    assert_eq!(refusal, Some(ApiError::Revoked));
    assert_eq!(firm.count("audit WHERE kind = 'add_part'").await, 0);

    engineer.browser.sign_in(EMAIL, PASSWORD).await;
    assert_eq!(outcomes(&engineer.push(&batch).await), [APPLIED]);
}

#[tokio::test]
async fn revocation_is_remembered_for_as_long_as_the_browser_keeps_its_cookie() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    let answer = engineer.browser.sign_in(EMAIL, PASSWORD).await;
    let life = answer.cookies()[0].max_age();
    assert_eq!(life, Some(Duration::milliseconds(REMEMBERED_MS)));
    firm.revoke(&engineer).await;
    for (later_ms, refusal, rows) in [
        (REMEMBERED_MS - 1, ApiError::Revoked, 1),
        (1, ApiError::SignedOut, 0),
    ] {
        firm.advance(later_ms);
        firm.server.sweep().await.unwrap();
        assert_eq!(engineer.browser.profile().await, Err(refusal));
        assert_eq!(firm.count("sessions").await, rows);
    }
}

#[tokio::test]
async fn password_reset_leaves_a_revoked_sign_in_revoked() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    firm.revoke(&engineer).await;
    let reset = format!("user reset-password --email {EMAIL}");
    jobsheet(&firm.data(), &reset, PASSWORD).await.unwrap();
    assert_eq!(engineer.browser.profile().await, Err(ApiError::Revoked));
}

#[tokio::test]
async fn signing_out_succeeds_and_leaves_a_copy_of_the_cookie_revoked() {
    let (firm, _, engineer, _) = Firm::with_job().await;
    firm.revoke(&engineer).await;
    let (mut phone, mut copy) = (engineer.browser.clone(), engineer.browser);
    let answer = phone.send("DELETE", paths::SESSION, ()).await;
    assert_eq!(answer.refusal(), None);
    assert_eq!(phone.profile().await, Err(ApiError::SignedOut));
    assert_eq!(copy.profile().await, Err(ApiError::Revoked));
}
