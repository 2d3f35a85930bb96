//! Changing one's own password.

use crate::support::*;
use jobsheet_protocol::{ApiError, PasswordChange, paths};

const EMAIL: &str = "engineer@example.com";
const NEW: &str = "a different long phrase";

async fn change(browser: &mut Browser, current: &str, new: &str) -> Option<ApiError> {
    let (current, new) = (current.into(), new.into());
    let body = serde_json::to_vec(&PasswordChange { current, new }).unwrap();
    browser.send("PUT", paths::PASSWORD, body).await.refusal()
}

async fn signs_in(firm: &Firm, password: &str) -> bool {
    firm.browser()
        .sign_in(EMAIL, password)
        .await
        .refusal()
        .is_none()
}

#[tokio::test]
async fn a_change_replaces_the_password_and_ends_only_the_users_other_sessions() {
    let (firm, mut office, mut phone, _) = Firm::with_job().await;
    let mut tablet = firm.sign_in(EMAIL, PASSWORD).await;
    assert_eq!(change(&mut phone.browser, PASSWORD, NEW).await, None);
    assert_eq!(tablet.browser.profile().await, Err(ApiError::SignedOut));
    assert!(phone.browser.profile().await.is_ok() && office.browser.profile().await.is_ok());
    assert!(signs_in(&firm, NEW).await && !signs_in(&firm, PASSWORD).await);
}

#[tokio::test]
async fn a_change_needs_a_session_the_current_password_and_a_long_enough_new_one() {
    let (firm, _, mut phone, _) = Firm::with_job().await;
    let stranger = change(&mut firm.browser(), PASSWORD, NEW).await;
    assert_eq!(stranger, Some(ApiError::SignedOut));
    let guess = change(&mut phone.browser, "a guess", NEW).await;
    assert_eq!(guess, Some(ApiError::WrongCredentials));
    let short = change(&mut phone.browser, PASSWORD, "short").await;
    assert!(matches!(short, Some(ApiError::Invalid { .. })), "{short:?}");
    assert!(signs_in(&firm, PASSWORD).await);
}

#[tokio::test]
async fn wrong_current_passwords_draw_on_the_allowance_for_signing_in() {
    let (firm, _, mut phone, _) = Firm::with_job().await;
    for _ in 0..5 {
        change(&mut phone.browser, "a guess", NEW).await;
    }
    let wait = Some(ApiError::RateLimited { retry_after_s: 30 });
    assert_eq!(change(&mut phone.browser, PASSWORD, NEW).await, wait);
    assert_eq!(phone.browser.sign_in(EMAIL, PASSWORD).await.refusal(), wait);
    firm.advance(30_000);
    assert_eq!(change(&mut phone.browser, PASSWORD, NEW).await, None);
}

#[tokio::test]
async fn the_browser_that_changed_the_password_keeps_its_own_allowance() {
    let (firm, _, mut phone, _) = Firm::with_job().await;
    change(&mut phone.browser, PASSWORD, NEW).await;
    for _ in 0..5 {
        signs_in(&firm, "a guess").await;
    }
    assert!(!signs_in(&firm, NEW).await);
    assert_eq!(phone.browser.sign_in(EMAIL, NEW).await.refusal(), None);
}
