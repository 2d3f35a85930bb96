//! Bodies, bounded in size and time. They have already passed through decompression.

use crate::Error;
use axum::{
    body::{Body, HttpBody},
    extract::{FromRequest, Request},
};
use futures::TryStreamExt;
use jobsheet_protocol::{ApiError, SyncRequest, limits};
use serde::de::DeserializeOwned;
use std::{fmt::Display, time::Duration};

const FORM_TIMEOUT: Duration = Duration::from_secs(30);
/// Enough for a full batch, uncompressed, at 150 kbit/s.
const SYNC_TIMEOUT: Duration = Duration::from_secs(120);
/// Enough for the largest image at the same speed.
const IMAGE_TIMEOUT: Duration = Duration::from_secs(480);
/// Enough for the largest file of unsent work at 2.5 Mbit/s.
const UNSENT_TIMEOUT: Duration = Duration::from_secs(1_800);
/// A decoder's message can quote any amount of the body.
const DETAIL_CHARS: usize = 200;

pub struct FormBody<T>(pub T);
pub struct SyncBody(pub SyncRequest);

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for FormBody<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self, Error> {
        let read = read_json(request, limits::FORM_BODY_BYTES, FORM_TIMEOUT);
        Ok(Self(read.await?))
    }
}

impl<S: Sync> FromRequest<S> for SyncBody {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self, Error> {
        let read = read_json(request, limits::SYNC_BODY_BYTES, SYNC_TIMEOUT);
        Ok(Self(read.await?))
    }
}

pub async fn read_image(body: Body) -> Result<Vec<u8>, ApiError> {
    read_within(body, limits::IMAGE_BYTES, IMAGE_TIMEOUT).await
}

pub async fn read_intent(body: Body) -> Result<Vec<u8>, ApiError> {
    read_within(body, limits::INTENT_BYTES, FORM_TIMEOUT).await
}

pub async fn read_unsent(body: Body) -> Result<Vec<u8>, ApiError> {
    read_within(body, limits::UNSENT_FILE_BYTES, UNSENT_TIMEOUT).await
}

async fn read_json<T: DeserializeOwned>(
    request: Request,
    max_bytes: usize,
    timeout: Duration,
) -> Result<T, ApiError> {
    let bytes = read_within(request.into_body(), max_bytes, timeout).await?;
    serde_json::from_slice(&bytes).map_err(bad_request)
}

async fn read_within(body: Body, max_bytes: usize, timeout: Duration) -> Result<Vec<u8>, ApiError> {
    let read = tokio::time::timeout(timeout, read(body, max_bytes));
    // A slow link is no fault of the request's, so the answer is the one that invites a retry.
    read.await.map_err(|_| ApiError::Unavailable)?
}

async fn read(body: Body, max_bytes: usize) -> Result<Vec<u8>, ApiError> {
    let too_large = ApiError::BodyTooLarge { max_bytes };
    if body.size_hint().lower() > max_bytes as u64 {
        return Err(too_large);
    }
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.try_next().await.map_err(bad_request)? {
        if bytes.len() + chunk.len() > max_bytes {
            return Err(too_large);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn bad_request(error: impl Display) -> ApiError {
    let detail = error.to_string().chars().take(DETAIL_CHARS).collect();
    ApiError::BadRequest { detail }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn body_that_never_ends_is_given_up_on() {
        let never = futures::stream::pending::<std::io::Result<Vec<u8>>>();
        let read = SyncBody::from_request(Request::new(Body::from_stream(never)), &()).await;
        assert!(matches!(read, Err(Error::Refused(ApiError::Unavailable))));
    }

    #[tokio::test(start_paused = true)]
    async fn largest_image_arrives_in_time_over_a_slow_link() {
        const BYTES_PER_SECOND: usize = 150_000 / 8;
        let seconds = limits::IMAGE_BYTES / BYTES_PER_SECOND;
        let trickle = futures::StreamExt::then(futures::stream::iter(0..seconds), async |_| {
            tokio::time::sleep(Duration::from_secs(1)).await;
            std::io::Result::Ok(vec![0; BYTES_PER_SECOND])
        });
        assert!(read_image(Body::from_stream(trickle)).await.is_ok());
    }
}
