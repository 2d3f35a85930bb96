//! Disabling accounts, keeping an admin, and revoking one device.

use crate::support::*;
use axum::body::{Body, to_bytes};
use jobsheet_domain::{Rejection, Role};
use jobsheet_protocol::{ApiError, paths};

const EMAIL: &str = "engineer@example.com";

async fn revoke_device(firm: &Firm, device: &Device) -> Result<String, String> {
    jobsheet(&firm.data(), &format!("device revoke {}", device.id), "").await
}

async fn refusal(device: &mut Device) -> Option<ApiError> {
    device.exchange(&[], |_| {}).await.err()
}

#[tokio::test]
async fn list_shows_each_accounts_role_and_state() {
    let (firm, office, engineer, _) = Firm::with_job().await;
    firm.user("disable", &engineer).await.unwrap();
    firm.user("set-role --role admin", &office).await.unwrap();
    let expected = "\
EMAIL                 NAME      ROLE      STATE
engineer@example.com  engineer  engineer  disabled
office@example.com    office    admin     enabled
";
    assert_eq!(
        jobsheet(&firm.data(), "user list", "").await.unwrap(),
        expected
    );
}

#[tokio::test]
async fn a_disabled_user_can_neither_sync_nor_sign_in_and_only_they_are_told_why() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    firm.user("disable", &engineer).await.unwrap();
    assert_eq!(refusal(&mut engineer).await, Some(ApiError::Disabled));
    for (password, why) in [
        (PASSWORD, ApiError::Disabled),
        ("a guess", ApiError::WrongCredentials),
    ] {
        let answer = firm.browser().sign_in(EMAIL, password).await;
        assert_eq!(answer.refusal(), Some(why));
    }
}

#[tokio::test]
async fn enabling_allows_a_new_sign_in_and_revives_no_old_one() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    firm.user("disable", &engineer).await.unwrap();
    firm.user("enable", &engineer).await.unwrap();
    assert_eq!(refusal(&mut engineer).await, Some(ApiError::Revoked));
    engineer.browser.sign_in(EMAIL, PASSWORD).await;
    assert_eq!(refusal(&mut engineer).await, None);
}

#[tokio::test]
async fn an_open_app_is_woken_when_its_user_is_disabled() {
    let (firm, _, engineer, _) = Firm::with_job().await;
    let stream = engineer
        .browser
        .open("GET", paths::EVENTS, Body::empty())
        .await;
    firm.user("disable", &engineer).await.unwrap();
    let heard = to_bytes(stream.into_body(), usize::MAX).await.unwrap();
    assert!(heard.ends_with(b"data: *\n\n"), "{heard:?}");
}

#[tokio::test]
async fn a_disabled_engineer_keeps_their_name_and_jobs_and_is_given_no_more() {
    let (firm, mut office, engineer, held) = Firm::with_job().await;
    let (spare, user) = (office.create(None).await, Some(engineer.user()));
    firm.user("disable", &engineer).await.unwrap();
    let people = office.pull().await.people.unwrap();
    let person = people.get(engineer.user()).unwrap();
    assert_eq!(
        (person.name.as_str(), person.is_disabled),
        ("engineer", true)
    );

    let batch = [
        office.creation(new_job(user)),
        office.intent(spare, assign(spare, None, user)),
        office.intent(held, assign(held, user, None)),
    ];
    let refused = rejected(Rejection::UnknownEngineer);
    assert_eq!(
        outcomes(&office.push(&batch).await),
        [refused.clone(), refused, APPLIED]
    );
    firm.user("enable", &engineer).await.unwrap();
    assert_eq!(office.act(spare, assign(spare, None, user)).await, APPLIED);
}

#[tokio::test]
async fn the_last_enabled_admin_is_neither_disabled_nor_demoted() {
    let firm = Firm::new().await;
    let first = firm.hire("first", Role::Admin).await;
    let mut last = firm.hire("last", Role::Admin).await;
    firm.user("disable", &first).await.unwrap();
    for command in ["disable", "set-role --role dispatcher"] {
        let error = firm.user(command, &last).await.unwrap_err();
        assert!(error.contains("last enabled admin"), "{error}");
    }
    assert_eq!(last.browser.profile().await.unwrap().user.role, Role::Admin);
    firm.user("enable", &first).await.unwrap();
    firm.user("set-role --role engineer", &last).await.unwrap();
}

#[tokio::test]
async fn revoking_a_device_spares_the_users_others_and_holds_under_any_device_id() {
    let (firm, _, mut phone, _) = Firm::with_job().await;
    let mut tablet = firm.sign_in(EMAIL, PASSWORD).await;
    tablet.pull().await;
    let report = revoke_device(&firm, &phone).await.unwrap();
    assert_eq!(report, format!("Revoked 1 sign-in on {}\n", phone.id));
    for id in [phone.id, phone.another().id, tablet.id] {
        phone.id = id;
        assert_eq!(refusal(&mut phone).await, Some(ApiError::Revoked));
    }
    assert_eq!(refusal(&mut tablet).await, None);
}

#[tokio::test]
async fn a_phone_that_has_taken_a_new_id_is_revoked_by_either() {
    for is_by_old_id in [true, false] {
        let (firm, _, old, _) = Firm::with_job().await;
        let mut new = old.another();
        new.pull().await;
        revoke_device(&firm, if is_by_old_id { &old } else { &new })
            .await
            .unwrap();
        assert_eq!(refusal(&mut new).await, Some(ApiError::Revoked));
    }
}

#[tokio::test]
async fn a_phone_lost_between_signing_in_again_and_syncing_is_revoked() {
    let (firm, _, mut phone, _) = Firm::with_job().await;
    let mut colleague = firm.hire("colleague", Role::Engineer).await;
    phone.browser.sign_in(EMAIL, PASSWORD).await;
    revoke_device(&firm, &phone).await.unwrap();
    assert_eq!(refusal(&mut phone).await, Some(ApiError::Revoked));
    assert_eq!(refusal(&mut colleague).await, None);
}

#[tokio::test]
async fn a_phone_can_still_be_revoked_after_a_new_password_has_signed_it_out() {
    let (firm, _, mut phone, _) = Firm::with_job().await;
    let reset = format!("user reset-password --email {EMAIL}");
    jobsheet(&firm.data(), &reset, PASSWORD).await.unwrap();
    assert_eq!(refusal(&mut phone).await, Some(ApiError::SignedOut));
    revoke_device(&firm, &phone).await.unwrap();
    assert_eq!(refusal(&mut phone).await, Some(ApiError::Revoked));
}

#[tokio::test]
async fn an_unknown_device_is_an_error() {
    let (firm, _, phone, _) = Firm::with_job().await;
    let error = revoke_device(&firm, &phone.another()).await.unwrap_err();
    assert!(error.contains("No device has that id"), "{error}");
}
