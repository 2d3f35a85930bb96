//! A firm goes from one machine to several, into a backup, and back.

use super::{
    firm_with_job,
    node::{Node, SERVE, finish},
    photos::{OTHER_JPEG, add_photo, fetch},
    seaweed::SHARED,
    through,
};
use crate::support::*;
use jobsheet_domain::Role;
use jobsheet_protocol::{AccessChange, ApiError, Staff, paths};
use std::{path::Path, process::Command};

/// A command on a machine whose own folder is never needed.
fn on(database: &Database, prefix: &str, arguments: &str) -> Command {
    let mut command = SHARED.serve(command(Path::new("/not/here"), arguments), prefix);
    command.args(["--database-url", &database.url()]);
    command
}

#[tokio::test]
async fn device_carries_on_after_a_move_and_resends_after_a_restore() {
    let (firm, _, mut engineer, job) = Firm::in_folder().await.and_job().await;
    add_photo(&mut engineer, job, JPEG).await;
    let unanswered = [engineer.intent(job, one_valve())];
    engineer.clone().push(&unanswered).await;
    // SQLite holds text that PostgreSQL does not take as it stands.
    let odd = "UPDATE users SET name = 'A' || char(0, 1) || 'é' WHERE role = 'dispatcher'";
    firm.execute(odd).await;
    let mut before = engineer.another();
    let people = before.catch_up().await.remove(0).people;
    firm.server.close().await;

    let (database, from) = (Database::new().await, firm.data());
    let moving = on(&database, "moved", &format!("move {}", from.display()));
    let report = finish(moving).await.unwrap();
    assert!(report.contains("1 job and 1 photo"), "{report}");
    let node = Node::start(on(&database, "moved", SERVE)).await;
    let mut phone = through(&node.link, &engineer);
    let reply = phone.push(&unanswered).await;
    assert_eq!(outcomes(&reply), [APPLIED]);
    assert!(!reply.changes.unwrap().reset && phone.has_valves(job, 1));
    assert_eq!(phone.replica, before.replica);
    assert_eq!(phone.another().catch_up().await.remove(0).people, people);
    assert_eq!(fetch(&mut phone, job, JPEG).await.body, JPEG);

    add_photo(&mut phone, job, OTHER_JPEG).await;
    let backup = from.with_file_name("backup").display().to_string();
    let backing_up = on(&database, "moved", &format!("backup {backup}"));
    let report = finish(backing_up).await.unwrap();
    assert!(report.contains("1 job and 2 photos"), "{report}");
    let lost = [phone.intent(job, one_valve())];
    assert!(!phone.push(&lost).await.changes.unwrap().reset);

    let restore = format!("restore {backup}");
    let said = finish(on(&database, "moved", &restore)).await.unwrap_err();
    assert!(said.contains("holds a firm already"), "{said}");
    let database = Database::new().await;
    finish(on(&database, "restored", &restore)).await.unwrap();
    let node = Node::start(on(&database, "restored", SERVE)).await;
    let mut phone = through(&node.link, &phone);
    assert_eq!(phone.browser.profile().await, Err(ApiError::SignedOut));
    phone.browser.sign_in(&phone.profile.email, PASSWORD).await;
    let stale = phone.exchange(&[], |_| {}).await;
    assert_eq!(stale.err(), Some(ApiError::UnknownCursor));
    phone.cursor = None;
    phone.push(&[unanswered, lost].concat()).await;
    assert!(phone.has_valves(job, 2));
    for bytes in [JPEG, OTHER_JPEG] {
        assert_eq!(fetch(&mut phone, job, bytes).await.body, bytes);
    }
}

#[tokio::test]
async fn pg_restore_revives_no_revoked_device() {
    let (mut firm, _, mut engineer, _) = firm_with_job().await;
    let admin = firm.hire("admin", Role::Admin).await;
    firm.back_up().await;
    firm.revoke(&engineer).await;
    let serve = command(&firm.data().with_file_name("backup"), SERVE);
    let node = Node::start(serve).await;
    let mut phone = through(&node.link, &engineer);
    assert_eq!(phone.browser.profile().await, Err(ApiError::SignedOut));

    let mut desk = through(&node.link, &admin).browser;
    desk.sign_in(&admin.profile.email, PASSWORD).await;
    let staff: Staff = desk.get(paths::STAFF).await.json().unwrap();
    let noticed_ms = staff.restore.unwrap().noticed_ms;
    let dismiss = AccessChange::DismissRestore { noticed_ms };
    desk.post(paths::ACCESS, &dismiss).await;
    let staff: Staff = desk.get(paths::STAFF).await.json().unwrap();
    assert_eq!(staff.restore, None);

    // The original is not taken for a copy.
    firm.restart().await;
    assert_eq!(engineer.browser.profile().await, Err(ApiError::Revoked));
    assert_eq!(firm.count("firm WHERE restored_ms = 0").await, 1);
}
