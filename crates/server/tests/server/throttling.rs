//! Guessing passwords is slow, and does not keep their owners out.

use crate::support::*;
use futures::future::join_all;
use jobsheet_domain::Role;
use jobsheet_protocol::ApiError;

const EMAIL: &str = "engineer@example.com";
const WAIT: Option<ApiError> = Some(ApiError::RateLimited { retry_after_s: 30 });

/// Guesses ten times at once, and returns how many of the guesses were checked.
async fn guess(browser: &Browser, email: &str) -> usize {
    let guesses = (0..10).map(async |_| browser.clone().sign_in(email, "a guess").await.refusal());
    let refusals = join_all(guesses).await;
    refusals
        .into_iter()
        .filter(|refusal| *refusal != WAIT)
        .count()
}

async fn sign_in(mut browser: Browser) -> Option<ApiError> {
    browser.sign_in(EMAIL, PASSWORD).await.refusal()
}

#[tokio::test]
async fn parallel_guesses_are_cut_off_whether_or_not_the_account_exists() {
    let (firm, ..) = Firm::with_job().await;
    assert_eq!(guess(&firm.browser(), EMAIL).await, 5);
    assert_eq!(guess(&firm.browser(), " ENGINEER@example.com").await, 0);
    assert_eq!(guess(&firm.browser(), "nobody@example.com").await, 5);
}

#[tokio::test]
async fn wait_is_stated_and_ends_on_time() {
    let (firm, ..) = Firm::with_job().await;
    guess(&firm.browser(), EMAIL).await;
    let answer = firm.browser().sign_in(EMAIL, PASSWORD).await;
    assert_eq!(answer.refusal(), WAIT);
    assert_eq!(answer.headers["retry-after"], "30");
    firm.advance(30_000);
    assert_eq!(sign_in(firm.browser()).await, None);
}

#[tokio::test]
async fn right_passwords_are_not_counted() {
    let (firm, ..) = Firm::with_job().await;
    for _ in 0..6 {
        assert_eq!(sign_in(firm.browser()).await, None);
    }
}

#[tokio::test]
async fn stranger_keeps_out_neither_another_address_nor_a_colleague_nor_a_known_browser() {
    let (firm, office, engineer, _) = Firm::with_job().await;
    guess(&firm.browser(), EMAIL).await;
    let mut elsewhere = firm.browser();
    elsewhere.address.set_ip([198, 51, 100, 7].into());
    assert_eq!(sign_in(elsewhere).await, None);
    firm.sign_in("office@example.com", PASSWORD).await;
    assert_eq!(sign_in(office.browser).await, WAIT);
    assert_eq!(sign_in(engineer.browser).await, None);
}

#[tokio::test]
async fn known_browser_cannot_guess_freely() {
    let (_firm, _, engineer, _) = Firm::with_job().await;
    assert_eq!(guess(&engineer.browser, EMAIL).await, 5);
}

#[tokio::test]
async fn forwarded_address_counts_only_behind_a_proxy_and_only_the_last() {
    for (is_behind_proxy, neighbours_answer) in [(false, WAIT), (true, None)] {
        let firm = Firm::with(|config| config.is_behind_proxy = is_behind_proxy).await;
        firm.hire("engineer", Role::Engineer).await;
        let via = |addresses| firm.browser().with("x-forwarded-for", addresses);
        guess(&via("203.0.113.1"), EMAIL).await;
        assert_eq!(sign_in(via("203.0.113.2, 203.0.113.1")).await, WAIT);
        assert_eq!(sign_in(via("203.0.113.2")).await, neighbours_answer);
    }
}
