//! A restore lets nobody back in unannounced.

use super::{Tab, Way, assert_says};
use crate::support::{Device, Firm, PASSWORD, jobsheet, one_valve};
use jobsheet_client::SyncFailure;
use jobsheet_domain::Role;
use jobsheet_protocol::{AccessChange, ApiError, Cursor, Invitee, Staff, paths};
use std::fs;

const CREATE_TOKEN: &str = "token create --name Payroll --email office@example.com";

async fn staff(admin: &mut Device) -> Staff {
    admin.browser.get(paths::STAFF).await.json().unwrap()
}

async fn refusal(device: &mut Device) -> Option<ApiError> {
    device.exchange(&[], |_| {}).await.err()
}

#[tokio::test]
async fn a_revoked_phone_stays_out_and_the_admin_is_told_until_they_have_checked() {
    for way in Way::ALL {
        let (mut firm, _, mut phone, _) = Firm::in_folder().await.and_job().await;
        let mut admin = firm.hire("admin", Role::Admin).await;
        let invitee = Invitee {
            name: "Sam".into(),
            email: "sam@example.com".into(),
            role: Role::Admin,
        };
        admin.browser.post(paths::INVITATIONS, &invitee).await;
        jobsheet(&firm.data(), CREATE_TOKEN, "").await.unwrap();
        firm.save(way).await;
        let before = staff(&mut admin).await;
        assert_eq!((before.restore, before.invitations.len()), (None, 1));
        firm.revoke(&phone).await;
        let mut desk = Tab::synced(&admin).await;
        firm.go_back(way).await;

        // Only a device that saw the lost commits can reveal this one.
        if way == Way::SameFile {
            desk.round().await;
            assert_eq!(desk.failure(), Some(SyncFailure::SignedOut));
        }
        phone.cursor = None;
        assert_eq!(refusal(&mut phone).await, Some(ApiError::SignedOut));
        admin = firm.sign_in("admin@example.com", PASSWORD).await;
        let after = staff(&mut admin).await;
        let restore = after.restore.unwrap();
        assert_eq!(restore.tokens, ["Payroll"], "{way:?}");
        assert_eq!(after.invitations, []);

        for (noticed_ms, stays) in [(restore.noticed_ms - 1, true), (restore.noticed_ms, false)] {
            let dismiss = AccessChange::DismissRestore { noticed_ms };
            admin.browser.post(paths::ACCESS, &dismiss).await;
            assert_eq!(staff(&mut admin).await.restore.is_some(), stays);
        }
    }
}

#[tokio::test]
async fn a_cursor_that_is_made_up_altered_or_shown_again_signs_nobody_out() {
    let (mut firm, mut office, mut engineer, job) = Firm::in_folder().await.and_job().await;
    firm.save(Way::SameFile).await;
    engineer.act(job, one_valve()).await;
    let lost = engineer.cursor.clone().unwrap().0;
    let show = async |device: &mut Device, cursor: String| {
        device.cursor = Some(Cursor(cursor));
        assert_eq!(refusal(device).await, Some(ApiError::UnknownCursor));
    };
    let (voucher, _) = lost.rsplit_once(':').unwrap();
    for made_up in ["0:1900000000000:00:99.1".into(), format!("{voucher}:99.1")] {
        show(&mut engineer, made_up).await;
    }
    assert_eq!(refusal(&mut office).await, None);

    firm.go_back(Way::SameFile).await;
    show(&mut engineer, lost.clone()).await;
    assert_eq!(refusal(&mut office).await, Some(ApiError::SignedOut));

    office = firm.sign_in("office@example.com", PASSWORD).await;
    office.pull().await;
    firm.advance(1);
    engineer = firm.sign_in("engineer@example.com", PASSWORD).await;
    for again in [lost.replacen(":18", ":19", 1), lost] {
        show(&mut engineer, again).await;
    }
    assert_eq!(refusal(&mut office).await, None);
}

#[tokio::test]
async fn a_folder_that_is_renamed_and_back_is_not_taken_for_a_copy() {
    let (mut firm, _, mut engineer, _) = Firm::in_folder().await.and_job().await;
    firm.server.close().await;
    fs::rename(firm.data(), firm.beside("renamed")).unwrap();
    fs::rename(firm.beside("renamed"), firm.data()).unwrap();
    firm.restart().await;
    assert!(!engineer.pull().await.reset);
}

#[tokio::test]
async fn restore_lists_what_it_undid_or_else_everything_that_has_access() {
    let (mut firm, office, engineer, _) = Firm::in_folder().await.and_job().await;
    let data = firm.data();
    jobsheet(&data, CREATE_TOKEN, "").await.unwrap();
    firm.save(Way::Command).await;
    firm.user("disable", &engineer).await.unwrap();
    firm.user("set-role --role admin", &office).await.unwrap();
    let reset = "user reset-password --email office@example.com";
    jobsheet(&data, reset, "another long phrase").await.unwrap();
    let revoke = "token revoke --name Payroll";
    jobsheet(&data, revoke, "").await.unwrap();

    let report = firm.go_back(Way::Command).await;
    let expected = format!(
        "USER                  WHAT
engineer@example.com  device {} was revoked
engineer@example.com  was disabled
office@example.com    API token \"Payroll\" was revoked
office@example.com    password was changed
office@example.com    role became admin
",
        engineer.id
    );
    assert!(report.ends_with(&expected), "{report}");

    firm.server.close().await;
    fs::write(data.join("jobsheet.db"), [7; 4096]).unwrap();
    let report = firm.go_back(Way::Command).await;
    let all = ["signs in as engineer", "has the API token \"Payroll\""];
    assert_says(&report, &all);
}
