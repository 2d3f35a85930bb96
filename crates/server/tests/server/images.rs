//! Who may send and see a photo's files, and what is accepted as one.

use crate::support::*;
use axum::body::Body;
use jobsheet_domain::{Action, Digest, Images, JobId, NewRecord, Photo, Role};
use jobsheet_protocol::{ApiError, CSRF_HEADER, USER_HEADER, limits::IMAGE_BYTES, paths};
use std::{fs, path::PathBuf};
use uuid::Uuid;

fn photo() -> Action {
    Action::AddPhoto(Box::new(Photo {
        images: Images {
            full: Digest::of(JPEG),
            thumbnail: Digest::of(b"another file"),
        },
        width: 4,
        height: 3,
        caption: String::new(),
        item: None,
    }))
}

fn path(job: JobId) -> String {
    paths::image(job, &Digest::of(JPEG))
}

fn folder(firm: &Firm, job: JobId) -> PathBuf {
    firm.data().join("photos").join(job.to_string())
}

fn uploader(device: &Device) -> Browser {
    let identity = format!("{}/{}", device.profile.firm, device.user());
    device.browser.with(USER_HEADER, &identity)
}

async fn put(mut browser: Browser, path: &str, body: impl Into<Body>) -> Result<Digest, ApiError> {
    browser.send("PUT", path, body).await.json()
}

async fn upload(device: &Device, job: JobId) -> Result<Digest, ApiError> {
    put(uploader(device), &path(job), JPEG).await
}

async fn download(device: &mut Device, job: JobId) -> Result<Vec<u8>, ApiError> {
    let answer = device.browser.get(&path(job)).await;
    match answer.status.is_success() {
        true => Ok(answer.body.into()),
        false => Err(answer.refusal().unwrap()),
    }
}

#[tokio::test]
async fn image_sent_twice_is_stored_once_and_served_only_as_an_image() {
    let (mut firm, office, mut engineer, job) = Firm::with_job().await;
    engineer.act(job, photo()).await;
    let (first, second) = tokio::join!(upload(&engineer, job), upload(&engineer, job));
    for answer in [first, second, upload(&engineer, job).await] {
        assert_eq!(answer, Ok(Digest::of(JPEG)));
    }
    assert_eq!(fs::read_dir(folder(&firm, job)).unwrap().count(), 1);

    firm.restart().await;
    for device in [office, engineer] {
        let mut browser = device.browser.with("accept-encoding", "gzip");
        let answer = browser.get(&path(job)).await;
        assert_eq!(answer.body, JPEG);
        assert_eq!(answer.headers["content-type"], "image/jpeg");
        assert_eq!(answer.headers["x-content-type-options"], "nosniff");
        assert_eq!(answer.headers["cache-control"], "no-store");
    }
}

#[tokio::test]
async fn image_is_served_only_while_it_has_arrived_and_the_job_lists_it() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    let batch = [engineer.intent(job, photo())];
    engineer.push(&batch).await;
    assert_eq!(download(&mut office, job).await, Err(ApiError::NotFound));
    upload(&engineer, job).await.unwrap();
    assert_eq!(download(&mut office, job).await.unwrap(), JPEG);
    let evidence = batch[0].id.into();
    engineer.act(job, Action::Remove { evidence }).await;
    assert_eq!(download(&mut office, job).await, Err(ApiError::NotFound));
}

#[tokio::test]
async fn stranger_can_neither_send_nor_see_even_by_listing_the_digest_on_their_own_job() {
    let (firm, mut office, _, job) = Firm::with_job().await;
    office.act(job, photo()).await;
    upload(&office, job).await.unwrap();
    let mut stranger = firm.hire("stranger", Role::Engineer).await;
    assert_eq!(upload(&stranger, job).await, Err(ApiError::NotFound));
    let own = office.create(Some(stranger.user())).await;
    assert_eq!(stranger.act(own, photo()).await, APPLIED);
    for job in [job, own] {
        assert_eq!(download(&mut stranger, job).await, Err(ApiError::NotFound));
    }
}

#[tokio::test]
async fn image_of_a_reassigned_job_uploads_but_is_not_served_to_its_former_engineer() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    let unassign = assign(job, Some(engineer.user()), None);
    office.act(job, unassign).await;
    engineer.act(job, photo()).await;
    upload(&engineer, job).await.unwrap();
    assert_eq!(download(&mut office, job).await.unwrap(), JPEG);
    assert_eq!(download(&mut engineer, job).await, Err(ApiError::NotFound));
}

#[tokio::test]
async fn image_for_an_unknown_job_is_kept_for_the_office() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let job = JobId(Uuid::new_v4());
    upload(&engineer, job).await.unwrap();
    engineer.act(job, photo()).await;
    upload(&engineer, job).await.unwrap();
    assert_eq!(download(&mut office, job).await.unwrap(), JPEG);
}

#[tokio::test]
async fn upload_needs_its_own_sign_in_and_both_headers() {
    let (firm, office, engineer, job) = Firm::with_job().await;
    let (mut signed_out, mut form) = (uploader(&engineer), uploader(&engineer));
    signed_out.cookies.clear();
    form.headers.remove(CSRF_HEADER);
    let naming = |firm: Uuid, user| {
        engineer
            .browser
            .with(USER_HEADER, &format!("{firm}/{user}"))
    };
    let colleague = naming(engineer.profile.firm.0, office.user());
    let other_firm = naming(Uuid::new_v4(), engineer.user());
    for (browser, refusal) in [
        (signed_out.clone(), ApiError::SignedOut),
        (form, ApiError::CrossSite),
        (engineer.browser.clone(), ApiError::WrongIdentity),
        (colleague, ApiError::WrongIdentity),
        (other_firm, ApiError::OtherFirm),
    ] {
        assert_eq!(put(browser, &path(job), JPEG).await, Err(refusal));
    }
    let refusal = signed_out.get(&path(job)).await.refusal();
    assert_eq!(refusal, Some(ApiError::SignedOut));
    firm.revoke(&engineer).await;
    assert_eq!(upload(&engineer, job).await, Err(ApiError::Revoked));
    assert!(!folder(&firm, job).exists());
}

#[tokio::test]
async fn body_that_is_cut_short_or_is_no_jpeg_is_refused() {
    let (firm, _, engineer, job) = Firm::with_job().await;
    let page: &[u8] = b"<html></html>";
    for (claimed, sent) in [(JPEG, &JPEG[..9]), (page, page)] {
        let path = paths::image(job, &Digest::of(claimed));
        let answer = put(uploader(&engineer), &path, sent).await;
        assert!(matches!(answer, Err(ApiError::BadRequest { .. })));
    }
    assert!(!folder(&firm, job).exists());
}

#[tokio::test]
async fn empty_body_stores_nothing_and_is_confirmed_only_if_the_file_is_there_whole() {
    let (firm, _, engineer, job) = Firm::with_job().await;
    let ask = async || put(uploader(&engineer), &path(job), ()).await;
    assert_eq!(ask().await, Err(ApiError::NotFound));
    assert!(!folder(&firm, job).exists());
    upload(&engineer, job).await.unwrap();
    assert_eq!(ask().await, Ok(Digest::of(JPEG)));
    let file = folder(&firm, job).join(Digest::of(JPEG).as_str());
    fs::write(file, &JPEG[..9]).unwrap();
    assert_eq!(ask().await, Err(ApiError::NotFound));
}

#[tokio::test]
async fn size_limit_is_exact_whether_or_not_the_length_is_declared() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut bytes = JPEG.to_vec();
    bytes.resize(IMAGE_BYTES, 0);
    let path = paths::image(job, &Digest::of(&bytes));
    assert!(put(uploader(&engineer), &path, bytes.clone()).await.is_ok());

    bytes.push(0);
    let chunks = futures::stream::iter([std::io::Result::Ok(bytes.clone())]);
    for body in [Body::from(bytes), Body::from_stream(chunks)] {
        let max_bytes = IMAGE_BYTES;
        let answer = put(uploader(&engineer), &path, body).await;
        assert_eq!(answer, Err(ApiError::BodyTooLarge { max_bytes }));
    }
}

#[tokio::test]
async fn path_that_names_no_job_or_no_digest_is_not_found() {
    let (_firm, mut office, _, job) = Firm::with_job().await;
    let (part, digest) = (office.add(NewRecord::Part).await, Digest::of(JPEG));
    for path in [
        format!("/api/jobs/{part}/images/{digest}"),
        format!("/api/jobs/7/images/{digest}"),
        format!("/api/jobs/{job}/images/..%2F..%2Fjobsheet.db"),
    ] {
        for method in ["PUT", "GET"] {
            let refusal = uploader(&office).send(method, &path, JPEG).await.refusal();
            assert_eq!(refusal, Some(ApiError::NotFound), "{method} {path}");
        }
    }
}

#[tokio::test]
async fn image_that_cannot_be_written_is_not_acknowledged() {
    let (firm, _, engineer, job) = Firm::with_job().await;
    fs::write(folder(&firm, job), "a file in the folder's way").unwrap();
    assert_eq!(upload(&engineer, job).await, Err(ApiError::Unavailable));
}
