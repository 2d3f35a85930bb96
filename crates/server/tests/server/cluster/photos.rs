//! Photos in S3.

use super::{
    firm_with_job,
    node::{Node, SERVE, finish},
    seaweed::{SECRET_KEY, SHARED, Seaweed},
    through,
};
use crate::support::*;
use axum::{Json, Router};
use jobsheet_domain::{Action, Digest, Images, JobId, Photo};
use jobsheet_protocol::{ApiError, USER_HEADER, paths};
use std::{
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

fn files(bytes: &[u8]) -> Images {
    Images {
        full: Digest::of(bytes),
        thumbnail: Digest::of(bytes),
    }
}

async fn upload(device: &Device, job: JobId, bytes: &'static [u8]) -> Result<Digest, ApiError> {
    let identity = format!("{}/{}", device.profile.firm, device.user());
    let mut browser = device.browser.with(USER_HEADER, &identity);
    let path = paths::image(job, &Digest::of(bytes));
    browser.send("PUT", &path, bytes).await.json()
}

/// All that a device does for a photo.
pub async fn add_photo(device: &mut Device, job: JobId, bytes: &'static [u8]) {
    let photo = Photo {
        images: files(bytes),
        width: 4,
        height: 3,
        caption: String::new(),
        item: None,
    };
    let added = device.act(job, Action::AddPhoto(photo.into())).await;
    assert_eq!(upload(device, job, bytes).await, Ok(Digest::of(bytes)));
    let stored = device.act(job, Action::PhotoStored(files(bytes)));
    assert_eq!([added, stored.await], [APPLIED; 2]);
}

pub async fn fetch(device: &mut Device, job: JobId, bytes: &[u8]) -> Answer {
    let path = paths::image(job, &Digest::of(bytes));
    device.browser.get(&path).await
}

pub const OTHER_JPEG: &[u8] = b"\xff\xd8\xff\xe0 other pixels";

#[tokio::test]
async fn photo_put_through_one_server_is_fetched_through_another_and_outlasts_an_outage() {
    let mut s3 = Seaweed::new();
    let (firm, office, engineer, job) = firm_with_job().await;
    let node = || Node::start(s3.serve(command(&firm.data(), SERVE), "a firm/photos"));
    let (mut one, two) = tokio::join!(node(), node());
    let mut phone = through(&one.link, &engineer);
    let mut desk = through(&two.link, &office);
    add_photo(&mut phone, job, JPEG).await;
    assert_eq!(fetch(&mut desk, job, JPEG).await.body, JPEG);
    assert_eq!(firm.data().join("photos").read_dir().unwrap().count(), 0);

    let stored = [phone.intent(job, Action::PhotoStored(files(JPEG)))];
    phone.push(&stored).await;

    // Never "not found", and never a success that would let the phone drop its copy.
    s3.crash();
    let down = Some(ApiError::Unavailable);
    assert_eq!(upload(&phone, job, OTHER_JPEG).await.err(), down);
    assert_eq!(fetch(&mut desk, job, JPEG).await.refusal(), down);
    assert_eq!(phone.act(job, one_valve()).await, APPLIED);
    assert_eq!(outcomes(&phone.push(&stored).await), [APPLIED]);
    let said = refusal(s3.serve(command(&firm.data(), SERVE), "")).await;
    assert!(said.contains("Connection refused"), "{said}");

    s3.start();
    add_photo(&mut phone, job, OTHER_JPEG).await;
    for bytes in [JPEG, OTHER_JPEG] {
        assert_eq!(fetch(&mut desk, job, bytes).await.body, bytes);
    }
    let log = one.process.stop("TERM");
    assert!(log.contains("a request failed") && !log.contains(SECRET_KEY));
    assert!(!log.contains("cannot look for a photo"), "a repeat asked");
}

/// Why the server does not start.
async fn refusal(mut serve: Command) -> String {
    serve.args(["--listen", "127.0.0.1:0"]);
    let said = finish(serve).await.unwrap_err();
    assert!(!said.contains(SECRET_KEY), "{said}");
    said
}

#[tokio::test]
async fn wrong_bucket_or_credentials_stop_the_server_at_start_up() {
    let folder = tempfile::tempdir().unwrap();
    let with_key = format!("s3://jobsheet:{SECRET_KEY}@photos");
    for (name, value, mention) in [
        ("JOBSHEET_PHOTOS_URL", "s3://typo", "bucket does not exist"),
        ("JOBSHEET_PHOTOS_URL", "photos", "must look like s3://"),
        ("JOBSHEET_PHOTOS_URL", &with_key, "takes no credentials"),
        ("JOBSHEET_PHOTOS_URL", "file:///not/here", "is not a folder"),
        ("AWS_ACCESS_KEY_ID", "stranger", "credentials were refused"),
        ("AWS_SECRET_ACCESS_KEY", "wrong", "credentials were refused"),
        ("AWS_ENDPOINT_URL", "localhost:1", "must look like https://"),
    ] {
        let mut serve = SHARED.serve(command(folder.path(), SERVE), "");
        serve.env(name, value);
        let said = refusal(serve).await;
        assert!(said.contains(mention), "{name}={value}: {said}");
    }
}

#[tokio::test]
async fn machines_role_is_asked_for_only_when_the_operator_says_so() {
    // Stands in for a metadata service, giving every answer that one gives.
    let asked = Arc::new(AtomicUsize::new(0));
    let count = asked.clone();
    let credentials = serde_json::json!({
        "AccessKeyId": "stranger", "SecretAccessKey": "secret", "Token": "",
        "Expiration": "2999-01-01T00:00:00Z",
    });
    let role = axum::routing::get(async || Json(credentials));
    let service = Router::new().route("/latest/meta-data/iam/security-credentials/role", role);
    let service = service.fallback(async move || {
        count.fetch_add(1, Ordering::Relaxed);
        "role"
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, service).into_future());

    let folder = tempfile::tempdir().unwrap();
    for (option, mention, is_asked) in [
        ("", "set AWS_ACCESS_KEY_ID", false),
        ("?credentials=role", "credentials were refused", true),
    ] {
        let mut serve = SHARED.serve(command(folder.path(), SERVE), option);
        serve.env_remove("AWS_ACCESS_KEY_ID");
        serve.env_remove("AWS_SECRET_ACCESS_KEY");
        serve.env("AWS_METADATA_ENDPOINT", &address);
        let said = refusal(serve).await;
        assert!(said.contains(mention), "{said}");
        assert_eq!(asked.load(Ordering::Relaxed) > 0, is_asked);
    }
}

#[tokio::test]
async fn postgresql_needs_to_be_told_where_photos_go() {
    let (folder, database) = (tempfile::tempdir().unwrap(), Database::new().await);
    let mut serve = command(folder.path(), SERVE);
    serve.args(["--database-url", &database.url()]);
    let said = refusal(serve).await;
    assert!(said.contains("name it with --photos-url"), "{said}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
