//! The office is told that a change is delivered only once a device has proved that it stored it.

use crate::support::*;
use jobsheet_domain::{Action, JobId, Role, limits::PROSE_CHARS};
use jobsheet_protocol::{
    ApiError, Confirmation, Cursor, DeviceSummary, Undelivered, limits::PAGE_BYTES, paths,
};

async fn undelivered(office: &mut Device) -> Vec<Undelivered> {
    office.browser.get(paths::UNDELIVERED).await.json().unwrap()
}

async fn lacking(office: &mut Device) -> Vec<JobId> {
    let all = undelivered(office).await;
    assert!(all.iter().all(|it| !it.lacks_all));
    all.into_iter().flat_map(|it| it.jobs).collect()
}

fn confirmation(device: &Device) -> Confirmation {
    Confirmation {
        device: device.id,
        cursor: device.cursor.clone().unwrap(),
    }
}

async fn send(device: &mut Device, confirmation: &Confirmation) -> Result<(), ApiError> {
    device
        .browser
        .post(paths::CONFIRM, confirmation)
        .await
        .json()
}

async fn pull_and_confirm(device: &mut Device) {
    assert!(device.push(&[]).await.wants_confirmation);
    send(device, &confirmation(device)).await.unwrap();
}

/// [`Firm::with_job`], once the job is known to be delivered.
async fn delivered() -> (Firm, Device, Device, JobId) {
    let (firm, mut office, mut engineer, job) = Firm::with_job().await;
    engineer.pull().await;
    assert_eq!(undelivered(&mut office).await, []);
    (firm, office, engineer, job)
}

/// Fills more than a page of the engineer's feed.
async fn pile_up(office: &mut Device, engineer: &Device) {
    let mut bulky = new_job(Some(engineer.user()));
    bulky.details.description = "x".repeat(PROSE_CHARS);
    let count = PAGE_BYTES / PROSE_CHARS + 2;
    let batch = Vec::from_iter((0..count).map(|_| office.creation(bulky.clone())));
    office.push(&batch).await;
}

#[tokio::test]
async fn cancellation_is_undelivered_until_the_cursor_comes_back() {
    let (firm, mut office, mut engineer, job) = delivered().await;
    firm.advance(1_000);
    let reason = "Customer away".into();
    office.act(job, Action::Cancel { reason }).await;
    // The reply is sent, and lost.
    engineer.clone().pull().await;
    let behind = Undelivered {
        engineer: engineer.user(),
        contact_ms: Some(START_MS),
        lacks_all: false,
        jobs: vec![job],
    };
    assert_eq!(undelivered(&mut office).await, [behind]);
    pull_and_confirm(&mut engineer).await;
    assert_eq!(undelivered(&mut office).await, []);
}

#[tokio::test]
async fn reassignment_must_reach_both_engineers() {
    let (firm, mut office, mut first, job) = delivered().await;
    let mut second = firm.hire("second", Role::Engineer).await;
    pull_and_confirm(&mut second).await;
    office
        .act(job, assign(job, Some(first.user()), Some(second.user())))
        .await;
    assert_eq!(lacking(&mut office).await, [job, job]);
    pull_and_confirm(&mut second).await;
    assert_eq!(undelivered(&mut office).await[0].engineer, first.user());
    pull_and_confirm(&mut first).await;
    assert_eq!(lacking(&mut office).await, []);
}

#[tokio::test]
async fn own_work_and_colleagues_jobs_cost_no_confirmation_and_no_write() {
    let (firm, mut office, mut engineer, job) = delivered().await;
    firm.advance(1_000);
    for _ in 0..2 {
        office.create(None).await;
        let batch = [engineer.intent(job, one_valve())];
        assert!(!engineer.push(&batch).await.wants_confirmation);
        assert_eq!(lacking(&mut office).await, []);
    }
    let written = format!(
        "devices WHERE id = '{}' AND contact_ms > {START_MS}",
        engineer.id
    );
    assert_eq!(firm.count(&written).await, 0);
}

#[tokio::test]
async fn job_that_is_still_on_a_later_page_is_not_delivered() {
    let (_firm, mut office, mut engineer, job) = delivered().await;
    office.act(job, note("Ring first")).await;
    pile_up(&mut office, &engineer).await;
    // Moves the job past the first page, which ends after the office's note.
    engineer.another().act(job, one_valve()).await;
    assert!(engineer.pull().await.more);
    send(&mut engineer.clone(), &confirmation(&engineer))
        .await
        .unwrap();
    assert!(undelivered(&mut office).await[0].jobs.contains(&job));
}

#[tokio::test]
async fn nothing_is_delivered_before_a_first_sync_is_over_or_during_a_refill() {
    let firm = Firm::new().await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    let mut engineer = firm.hire("engineer", Role::Engineer).await;
    pile_up(&mut office, &engineer).await;
    assert_eq!(undelivered(&mut office).await[0].contact_ms, None);
    assert!(engineer.catch_up().await.len() > 1);
    assert!(undelivered(&mut office).await[0].lacks_all);
    engineer.pull().await;
    assert_eq!(undelivered(&mut office).await, []);
    engineer
        .exchange(&[], |request| request.refill = true)
        .await
        .unwrap();
    assert!(undelivered(&mut office).await[0].lacks_all);
}

#[tokio::test]
async fn outdated_app_that_is_sent_no_rows_has_received_nothing() {
    let (_firm, mut office, mut engineer, job) = delivered().await;
    office.act(job, note("Ring first")).await;
    for _ in 0..2 {
        engineer
            .exchange(&[], |request| request.wire += 1)
            .await
            .unwrap();
    }
    assert_eq!(lacking(&mut office).await, [job]);
}

#[tokio::test]
async fn tablet_does_not_answer_for_the_phone_until_that_has_been_silent_for_a_day() {
    let (firm, mut office, _phone, job) = delivered().await;
    office.act(job, note("Ring first")).await;
    let mut tablet = firm.sign_in("engineer@example.com", PASSWORD).await;
    firm.advance(DAY_MS);
    pull_and_confirm(&mut tablet).await;
    assert_eq!(undelivered(&mut office).await[0].contact_ms, Some(START_MS));
    firm.advance(1);
    office.act(job, note("Side door")).await;
    pull_and_confirm(&mut tablet).await;
    assert_eq!(lacking(&mut office).await, []);
}

#[tokio::test]
async fn revoked_device_holds_nothing() {
    let (firm, mut office, engineer, _) = delivered().await;
    firm.revoke(&engineer).await;
    assert!(undelivered(&mut office).await[0].lacks_all);
    let devices: Vec<DeviceSummary> = office.browser.get(paths::DEVICES).await.json().unwrap();
    let standing = Vec::from_iter(devices.iter().map(|it| (it.id, it.is_signed_in)));
    assert_eq!(standing, [(engineer.id, false), (office.id, true)]);
}

#[tokio::test]
async fn confirmation_that_is_late_foreign_or_unknown_changes_nothing() {
    let (_firm, mut office, mut engineer, job) = delivered().await;
    let late = confirmation(&engineer);
    office.act(job, note("Ring first")).await;
    let foreign = Confirmation {
        device: engineer.id,
        ..confirmation(&office)
    };
    assert_eq!(
        send(&mut office, &foreign).await,
        Err(ApiError::WrongIdentity)
    );
    let unknown = Confirmation {
        cursor: Cursor("99.1.0.1.99".into()),
        ..late
    };
    assert_eq!(
        send(&mut engineer, &unknown).await,
        Err(ApiError::UnknownCursor)
    );
    assert_eq!(lacking(&mut office).await, [job]);
    pull_and_confirm(&mut engineer).await;
    send(&mut engineer, &late).await.unwrap();
    assert_eq!(lacking(&mut office).await, []);
}

#[tokio::test]
async fn imported_history_is_not_awaited() {
    let (firm, mut office, _engineer, _) = delivered().await;
    let file = "Title,Engineer,Start,Status\nOld,engineer@example.com,2001-02-03,done";
    let report = crate::import::import(&firm.data(), file, "").await;
    assert_eq!(report.unwrap(), "Added 1 job; 0 already there");
    assert_eq!(undelivered(&mut office).await, []);
}
