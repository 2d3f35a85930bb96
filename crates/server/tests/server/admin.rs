//! What an admin does from the app.

use crate::support::*;
use jobsheet_domain::Role;
use jobsheet_protocol::{AccessChange, ApiError, Invited, Invitee, Joining, Profile, Staff, paths};

const EMAIL: &str = "sam@example.com";

async fn with_admin() -> (Firm, Device) {
    let firm = Firm::new().await;
    let admin = firm.hire("admin", Role::Admin).await;
    (firm, admin)
}

async fn invite(admin: &mut Device, email: &str) -> Result<String, ApiError> {
    let invitee = Invitee {
        name: "Sam Field".into(),
        email: email.into(),
        role: Role::Dispatcher,
    };
    let answer = admin.browser.post(paths::INVITATIONS, &invitee).await;
    answer.json().map(|invited: Invited| invited.token)
}

async fn join(firm: &Firm, token: &str, password: &str) -> Result<Profile, ApiError> {
    let (token, password) = (token.into(), password.into());
    let mut browser = firm.browser();
    browser
        .post(paths::JOIN, &Joining { token, password })
        .await
        .json::<Profile>()?;
    browser.profile().await
}

async fn change(admin: &mut Device, change: AccessChange) -> Result<(), ApiError> {
    admin.browser.post(paths::ACCESS, &change).await.json()
}

#[track_caller]
fn assert_says<T>(result: Result<T, ApiError>, words: &str) {
    match result.err() {
        Some(ApiError::Invalid { message }) => assert!(message.contains(words), "{message}"),
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn link_outlasts_a_poor_password_and_a_restart_and_then_works_once() {
    let (mut firm, mut admin) = with_admin().await;
    let token = invite(&mut admin, " Sam@Example.com").await.unwrap();
    assert_eq!(
        firm.count(&format!("invitations WHERE token_hash = '{token}'"))
            .await,
        0
    );
    assert_says(join(&firm, &token, "short").await, "at least");
    firm.restart().await;
    let profile = join(&firm, &token, PASSWORD).await.unwrap();
    assert_eq!(
        (&*profile.email, profile.user.role),
        (EMAIL, Role::Dispatcher)
    );
    assert_says(join(&firm, &token, PASSWORD).await, "has been used");
    let staff: Staff = admin.browser.get(paths::STAFF).await.json().unwrap();
    assert_eq!((staff.members.len(), staff.invitations.len()), (2, 0));
}

#[tokio::test]
async fn link_dies_when_replaced_withdrawn_or_a_week_old_or_its_admin_is_demoted() {
    let (firm, mut admin) = with_admin().await;
    let assert_dead =
        async |token: &str| assert_says(join(&firm, token, PASSWORD).await, "expired");
    let replaced = invite(&mut admin, EMAIL).await.unwrap();
    let withdrawn = invite(&mut admin, EMAIL).await.unwrap();
    assert_dead(&replaced).await;
    let email = EMAIL.into();
    change(&mut admin, AccessChange::WithdrawInvitation { email })
        .await
        .unwrap();
    assert_dead(&withdrawn).await;
    let old = invite(&mut admin, EMAIL).await.unwrap();
    firm.advance(7 * DAY_MS);
    assert_dead(&old).await;
    let orphaned = invite(&mut admin, EMAIL).await.unwrap();
    firm.set_role(&admin, Role::Dispatcher).await;
    assert_dead(&orphaned).await;
}

#[tokio::test]
async fn bad_or_taken_email_is_not_invited() {
    let (_firm, mut admin) = with_admin().await;
    assert_says(invite(&mut admin, "sam").await, "Enter an email");
    assert_says(invite(&mut admin, "Admin@example.com").await, "already has");
}

#[tokio::test]
async fn admin_changes_a_role_revokes_disables_and_enables_but_not_the_last_admin() {
    let (firm, mut admin) = with_admin().await;
    let mut sam = firm.hire("sam", Role::Engineer).await;
    sam.pull().await;
    let (user, device, role) = (sam.user(), sam.id, Role::Dispatcher);
    change(&mut admin, AccessChange::SetRole { user, role })
        .await
        .unwrap();
    assert_eq!(sam.browser.profile().await.unwrap().user.role, role);
    change(&mut admin, AccessChange::RevokeDevice { device })
        .await
        .unwrap();
    assert_eq!(sam.browser.profile().await, Err(ApiError::Revoked));
    for (is_disabled, refusal) in [(true, Some(ApiError::Disabled)), (false, None)] {
        change(&mut admin, AccessChange::SetDisabled { user, is_disabled })
            .await
            .unwrap();
        assert_eq!(
            sam.browser.sign_in(EMAIL, PASSWORD).await.refusal(),
            refusal
        );
    }
    let user = admin.user();
    assert_says(
        change(&mut admin, AccessChange::SetRole { user, role }).await,
        "last enabled admin",
    );
}

#[tokio::test]
async fn file_that_is_not_unsent_work_is_refused_in_words() {
    let (_firm, mut admin) = with_admin().await;
    let answer = admin
        .browser
        .send("POST", paths::UNSENT, "{\"format\":")
        .await;
    assert_says(answer.json::<()>(), "it ends too soon");
}
