//! Setting up, signing in and staying signed in.

use crate::support::*;
use cookie::{SameSite, time::Duration};
use jobsheet_domain::Role;
use jobsheet_protocol::{ApiError, Profile, Setup, Welcome, paths};

const EMAIL: &str = "engineer@example.com";
const WRONG: Option<ApiError> = Some(ApiError::WrongCredentials);

fn setup(firm: &Firm) -> Setup {
    Setup {
        token: firm.server.setup_token().unwrap().into(),
        firm_name: "Ünïcode & <Sons>".into(),
        name: " Owner ".into(),
        email: "Owner@Example.com".into(),
        password: PASSWORD.into(),
    }
}

async fn needs_setup(firm: &Firm) -> bool {
    let welcome: Welcome = firm.browser().get(paths::WELCOME).await.json().unwrap();
    assert_eq!(welcome.demo_accounts, []);
    welcome.needs_setup
}

#[tokio::test]
async fn setup_link_creates_and_signs_in_the_first_admin() {
    let mut firm = Firm::new().await;
    assert!(needs_setup(&firm).await);
    let mut browser = firm.browser();
    let profile: Profile = browser
        .post(paths::SETUP, &setup(&firm))
        .await
        .json()
        .unwrap();
    assert_eq!(
        (&*profile.user.name, profile.user.role),
        ("Owner", Role::Admin)
    );
    assert_eq!(
        (&*profile.firm_name, &*profile.email),
        ("Ünïcode & <Sons>", "owner@example.com")
    );
    assert!(!needs_setup(&firm).await);

    firm.restart().await;
    assert_eq!(firm.server.setup_token(), None);
    assert_eq!(browser.profile().await, Ok(profile));
}

#[tokio::test]
async fn setup_link_used_twice_at_once_creates_one_admin() {
    let firm = Firm::new().await;
    let (first, email) = (setup(&firm), "rival@example.com".into());
    let second = Setup {
        email,
        ..setup(&firm)
    };
    let (mut one, mut two) = (firm.browser(), firm.browser());
    let (a, b) = tokio::join!(
        one.post(paths::SETUP, &first),
        two.post(paths::SETUP, &second)
    );
    assert_eq!(a.refusal().xor(b.refusal()), WRONG);
    assert_eq!(firm.count("users").await, 1);
}

#[tokio::test]
async fn setup_link_from_an_earlier_start_is_refused() {
    let mut firm = Firm::new().await;
    let stale = setup(&firm);
    firm.restart().await;
    assert_eq!(
        firm.browser().post(paths::SETUP, &stale).await.refusal(),
        WRONG
    );
}

#[tokio::test]
async fn setup_names_the_unacceptable_field_and_keeps_the_link_alive() {
    let firm = Firm::new().await;
    for (form, mention) in [
        (
            Setup {
                password: "short".into(),
                ..setup(&firm)
            },
            "at least 10",
        ),
        (
            Setup {
                password: "x".repeat(1_001),
                ..setup(&firm)
            },
            "at most 1000",
        ),
        (
            Setup {
                email: "owner".into(),
                ..setup(&firm)
            },
            "email",
        ),
        (
            Setup {
                name: "Two\nlines".into(),
                ..setup(&firm)
            },
            "The name",
        ),
        (
            Setup {
                firm_name: " ".into(),
                ..setup(&firm)
            },
            "firm's name",
        ),
    ] {
        let refusal = firm.browser().post(paths::SETUP, &form).await.refusal();
        let is_named =
            matches!(&refusal, Some(ApiError::Invalid { message }) if message.contains(mention));
        assert!(is_named, "{refusal:?}");
    }
    assert_eq!(
        firm.browser()
            .post(paths::SETUP, &setup(&firm))
            .await
            .refusal(),
        None
    );
}

#[tokio::test]
async fn email_matches_whatever_its_case_or_surrounding_spaces() {
    let (firm, _, engineer, _) = Firm::with_job().await;
    let device = firm.sign_in(" Engineer@EXAMPLE.com ", PASSWORD).await;
    assert_eq!(device.profile, engineer.profile);
}

#[tokio::test]
async fn wrong_password_and_unknown_email_get_the_same_answer() {
    let (firm, ..) = Firm::with_job().await;
    for (email, password) in [
        (EMAIL, "not the password"),
        ("nobody@example.com", PASSWORD),
    ] {
        let answer = firm.browser().sign_in(email, password).await;
        assert_eq!((answer.refusal(), answer.cookies()), (WRONG, vec![]));
    }
}

#[tokio::test]
async fn cookies_outlive_the_browser_and_are_secure_except_on_loopback() {
    let (firm, ..) = Firm::with_job().await;
    for (host, is_secure) in [
        ("localhost:8080", false),
        ("127.0.0.1", false),
        ("[::1]:8080", false),
        ("jobs.example.com", true),
        ("localhost.example.com", true),
    ] {
        let answer = firm
            .browser()
            .with("host", host)
            .sign_in(EMAIL, PASSWORD)
            .await;
        assert_eq!(answer.cookies().len(), 2);
        for cookie in answer.cookies() {
            assert_eq!(cookie.secure().is_some(), is_secure, "{host}");
            assert_eq!(
                (cookie.http_only(), cookie.same_site()),
                (Some(true), Some(SameSite::Strict))
            );
            assert!(cookie.max_age() >= Some(Duration::days(30)));
        }
    }
}

#[tokio::test]
async fn what_the_database_holds_signs_nobody_in() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    assert_eq!(
        firm.count("users WHERE password_hash LIKE '$argon2id$%'")
            .await,
        2
    );
    let sql = "SELECT token_hash FROM sessions";
    let (stored,) = firm.sql().await.row(sql).await;
    engineer
        .browser
        .cookies
        .insert("jobsheet_session".into(), stored);
    assert_eq!(engineer.browser.profile().await, Err(ApiError::SignedOut));
}

#[tokio::test]
async fn signing_out_or_in_again_ends_the_browsers_old_session() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let copies = [office.browser.clone(), engineer.browser.clone()];
    assert_eq!(
        office.browser.send("DELETE", paths::SESSION, ()).await.body,
        "null"
    );
    engineer.browser.sign_in(EMAIL, PASSWORD).await;
    for mut copy in copies {
        assert_eq!(copy.profile().await, Err(ApiError::SignedOut));
    }
}

#[tokio::test]
async fn session_in_use_is_renewed_once_a_day_and_an_idle_one_expires() {
    let (firm, mut office, mut engineer, _) = Firm::with_job().await;
    for (later_ms, is_renewed) in [
        (DAY_MS - 1, false),
        (1, true),
        (1, false),
        (29 * DAY_MS, true),
    ] {
        firm.advance(later_ms);
        let answer = engineer.browser.get(paths::SESSION).await;
        assert_eq!(
            (answer.refusal(), answer.cookies().len()),
            (None, usize::from(is_renewed))
        );
    }
    assert_eq!(office.browser.profile().await, Err(ApiError::SignedOut));
    firm.server.sweep().await.unwrap();
    assert_eq!(firm.count("sessions").await, 1);
}
