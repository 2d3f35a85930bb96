//! Sending and fetching a photo's files.

use super::body::read_image;
use crate::{Error, Server, images, store::sessions::Session};
use axum::{
    Extension, Json,
    body::Body,
    extract::{FromRequestParts, Path, State},
    http::{HeaderMap, header, request::Parts},
    response::{IntoResponse, Response},
};
use jobsheet_domain::{Digest, JobId};
use jobsheet_protocol::{ApiError, USER_HEADER};

/// The image that the path names.
pub struct Image(JobId, Digest);

impl<S: Send + Sync> FromRequestParts<S> for Image {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Error> {
        let path = Path::from_request_parts(parts, state).await;
        let Path((job, digest)) = path.map_err(|_| ApiError::NotFound)?;
        Ok(Self(job, digest))
    }
}

pub async fn upload(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
    Image(job, digest): Image,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Digest>, Error> {
    let person = &session.account.person;
    let identity = format!("{}/{}", server.firm, person.id);
    if headers.get(USER_HEADER).is_none_or(|it| *it != identity) {
        return Err(ApiError::WrongIdentity.into());
    }
    let now_ms = server.clock.now_ms();
    if !images::may_send(&mut *server.store.reader().await?, person, job, now_ms).await? {
        return Err(ApiError::NotFound.into());
    }
    let (bytes, _claim) = read_image(&server.budgets, person.id, body).await?;
    match bytes.is_empty() {
        // The device asks whether it need send the file, or has lost its own copy.
        true if server.images.has_whole(job, &digest).await? => {}
        true => return Err(ApiError::NotFound.into()),
        false => server.images.put(job, &digest, bytes).await?,
    }
    Ok(Json(digest))
}

pub async fn download(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
    Image(job, digest): Image,
) -> Result<Response, Error> {
    let person = &session.account.person;
    if !images::may_see(&mut *server.store.reader().await?, person, job, &digest).await? {
        return Err(ApiError::NotFound.into());
    }
    let bytes = server.images.get(job, &digest).await?;
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], bytes).into_response())
}
