//! The binary: its commands, its output and its signals.

use crate::support::*;
use jobsheet_domain::{Digest, JobId, Role};
use jobsheet_protocol::{ApiError, Profile, SyncReply, paths};
use serde_json::{Value, json};
use std::io::BufRead;
use tempfile::TempDir;
use uuid::Uuid;

const ADD: &str = "user add --email Owner@example.com --name Owner --role admin";

#[track_caller]
fn assert_refused(result: Result<String, String>, mention: &str) {
    let errors = result.unwrap_err();
    assert!(errors.contains(mention), "{errors}");
}

fn sign_in_to_demo(server: &mut Process) -> Profile {
    let credentials = json!({"email": "engineer@example.com", "password": "demo"});
    server.post(paths::SESSION, &credentials)
}

fn upload_an_image(server: &mut Process) -> JobId {
    let (profile, job) = (sign_in_to_demo(server), JobId(Uuid::new_v4()));
    server.upload(&paths::image(job, &Digest::of(JPEG)), &profile, JPEG);
    job
}

#[test]
fn first_start_prints_a_setup_link_and_later_starts_do_not() {
    let data = TempDir::new().unwrap();
    let mut server = Process::start(data.path(), "serve");
    let link = format!("{}/setup#", server.url);
    let token = server.preamble[0].split_once(&link).unwrap().1.to_owned();
    let setup = json!({
        "token": token, "firm_name": "Firm", "name": "Owner",
        "email": "owner@example.com", "password": PASSWORD,
    });
    assert_eq!(
        server.post::<Profile>(paths::SETUP, &setup).user.role,
        Role::Admin
    );
    let log = server.stop("INT");
    assert!(!log.contains(&token) && !log.contains(PASSWORD));
    assert!(Process::start(data.path(), "serve").preamble.is_empty());
}

#[test]
fn signal_ends_open_streams_and_leaves_one_database_file() {
    for signal in ["INT", "TERM"] {
        let data = TempDir::new().unwrap();
        let mut server = Process::start(data.path(), "serve --demo");
        sign_in_to_demo(&mut server);
        let mut lines = server.get(paths::EVENTS).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), ": open");
        let log = server.stop(signal);
        assert!(!log.contains("cut off"), "{log}");
        assert_eq!(lines.collect::<Vec<_>>(), [""]);
        let entries = std::fs::read_dir(data.path()).unwrap();
        let files = entries.filter(|entry| entry.as_ref().unwrap().path().is_file());
        let mut names = Vec::from_iter(files.map(|entry| entry.unwrap().file_name()));
        names.sort();
        assert_eq!(names, ["jobsheet.db", "jobsheet.lock"]);
    }
}

#[test]
fn log_is_json_with_bounded_panic_reports_and_no_secrets_or_customer_text() {
    let data = TempDir::new().unwrap();
    let mut server = Process::start(data.path(), "serve --demo --log-level debug");
    let profile = sign_in_to_demo(&mut server);
    let device = Uuid::new_v4();
    let panic =
        json!({"location": "é".repeat(999), "app_version": "1", "queue_depth": 6, "at_ms": 1});
    let intent = json!({
        "id": Uuid::new_v4(), "counter": 1, "unit": Uuid::new_v4(), "done_ms": 1, "version": 1,
        "action": note("The key is under the mat"),
    });
    let request = json!({
        "wire": 1, "firm": profile.firm, "user": profile.user.id, "device": device,
        "intents": [intent], "panics": vec![panic; 11],
    });
    assert_eq!(
        outcomes(&server.post::<SyncReply>(paths::SYNC, &request)),
        [APPLIED]
    );

    let log = server.stop("TERM");
    assert!(!log.contains("under the mat") && !log.contains(server.session_token()));
    let lines = log
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    // Not by level, as a slow machine also earns warnings from the connection pool.
    let warnings: Vec<_> = lines
        .filter(|line| line["message"] == "the app panicked")
        .collect();
    assert_eq!(warnings.len(), 10);
    assert_eq!(
        (&warnings[0]["device"], &warnings[0]["queue_depth"]),
        (&json!(device), &json!(6))
    );
    assert_eq!(warnings[0]["level"], "WARN");
    assert_eq!(warnings[0]["location"], "é".repeat(200));
}

#[test]
fn upload_is_logged_by_its_routes_pattern() {
    let data = TempDir::new().unwrap();
    let mut server = Process::start(data.path(), "serve --demo");
    let job = upload_an_image(&mut server);
    let log = server.stop("TERM");
    assert!(log.contains(paths::IMAGE) && !log.contains(&job.to_string()));
}

#[cfg(unix)]
#[test]
fn data_folder_and_every_file_in_it_are_private() {
    use std::{fs, os::unix::fs::PermissionsExt, path::Path};
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let parent = TempDir::new().unwrap();
    let data = parent.path().join("firm/data");
    let mut server = Process::start(&data, "serve --demo");
    let job = upload_an_image(&mut server);
    let photos = data.join("photos");
    let images = photos.join(job.to_string());
    let mut files = Vec::new();
    for folder in [data, photos, images] {
        assert_eq!(mode(&folder), 0o700);
        let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
        files.extend(paths.filter(|path| path.is_file()).map(|path| mode(&path)));
    }
    assert_eq!(files, [0o600; 5]);
}

#[tokio::test]
async fn demo_refuses_an_address_that_is_not_loopback() {
    let parent = TempDir::new().unwrap();
    let data = parent.path().join("data");
    assert_refused(
        jobsheet(&data, "serve --demo --listen 0.0.0.0:0", "").await,
        "loopback",
    );
    assert!(!data.exists());
}

#[tokio::test]
async fn demo_refuses_a_real_firms_folder() {
    let data = TempDir::new().unwrap();
    jobsheet(data.path(), ADD, PASSWORD).await.unwrap();
    let serve = jobsheet(data.path(), "serve --demo --listen 127.0.0.1:0", "").await;
    assert_refused(serve, "a real firm's data");
}

#[tokio::test]
async fn demo_folder_is_not_served_as_a_real_firm() {
    let data = TempDir::new().unwrap();
    drop(Process::start(data.path(), "serve --demo"));
    let serve = jobsheet(data.path(), "serve --listen 127.0.0.1:0", "").await;
    assert_refused(serve, "passwords are public");
}

#[tokio::test]
async fn added_user_signs_in_with_the_password_from_standard_input() {
    let firm = Firm::new().await;
    let add = format!("{ADD} --firm-name Acme");
    jobsheet(&firm.data(), &add, " spaces are kept \r\n")
        .await
        .unwrap();
    let profile = firm
        .sign_in("owner@example.com", " spaces are kept ")
        .await
        .profile;
    assert_eq!(
        (profile.user.role, &*profile.firm_name),
        (Role::Admin, "Acme")
    );
}

#[tokio::test]
async fn commands_say_what_is_wrong() {
    let folder = TempDir::new().unwrap();
    let data = folder.path();
    let reset = "user reset-password --email nobody@example.com";
    let revoke = "user revoke --email nobody@example.com";
    for command in [reset, revoke, "device list"] {
        assert_refused(
            jobsheet(data, command, PASSWORD).await,
            "no Jobsheet database",
        );
    }
    assert_refused(jobsheet(data, ADD, "").await, "standard input");
    assert_refused(jobsheet(data, ADD, "short").await, "at least 10");
    jobsheet(data, ADD, PASSWORD).await.unwrap();
    assert_refused(
        jobsheet(data, &ADD.to_lowercase(), PASSWORD).await,
        "already has that email",
    );
    assert_refused(jobsheet(data, reset, PASSWORD).await, "No account");
    assert_refused(jobsheet(data, revoke, "").await, "No account");
}

#[tokio::test]
async fn password_reset_ends_that_users_sessions_and_no_others() {
    let (firm, mut office, mut engineer, _) = Firm::with_job().await;
    let email = "engineer@example.com";
    let reset = format!("user reset-password --email {email}");
    jobsheet(&firm.data(), &reset, "a brand new password\n")
        .await
        .unwrap();
    assert_eq!(engineer.browser.profile().await, Err(ApiError::SignedOut));
    assert!(office.browser.profile().await.is_ok());
    let refusal = firm.browser().sign_in(email, PASSWORD).await.refusal();
    assert_eq!(refusal, Some(ApiError::WrongCredentials));
    firm.sign_in(email, "a brand new password").await;
}
