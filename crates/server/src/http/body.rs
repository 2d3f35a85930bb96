//! Bodies, bounded in size, time, shape and the memory that they take together.

use super::budget::{Budgets, Claim, USER_BYTES};
use crate::{Error, Server, shape::Shape, store::sessions::Session};
use axum::{
    body::{Body, HttpBody},
    extract::{FromRequest, Request},
    http::header,
};
use flate2::bufread::GzDecoder;
use futures::TryStreamExt;
use jobsheet_domain::UserId;
use jobsheet_protocol::{ApiError, SyncRequest, dealt, limits};
use serde::de::DeserializeOwned;
use std::{fmt::Display, io::Read, time::Duration};

/// A decoder's message can quote any amount of the body.
const DETAIL_CHARS: usize = 200;
/// Not `Unavailable`, which a device may come to blame on what it sent.
const NO_ROOM: ApiError = ApiError::RateLimited { retry_after_s: 5 };

struct Kind {
    max_bytes: usize,
    timeout: Duration,
    /// The bytes of memory that are counted for each of its own.
    weight: usize,
}

/// Too small to count, which also leaves a stranger no budget to use up.
const FORM: Kind = Kind::new(limits::FORM_BODY_BYTES, 30, 0);
/// Time for a full batch, uncompressed, at 150 kbit/s.
const SYNC: Kind = Kind::new(limits::SYNC_BODY_BYTES, 120, 2);
/// What each value in a sync is counted as besides, since its actions wait decoded too.
const VALUE_BYTES: usize = 32;
/// Time for the largest at the same speed.
const IMAGE: Kind = Kind::new(limits::IMAGE_BYTES, 480, 1);
/// It waits decoded, and a list of empty texts or lists is then many times its size.
const INTENT: Kind = Kind::new(limits::INTENT_BYTES, 30, 16);
/// Time for the largest at 2.5 Mbit/s.
const UNSENT: Kind = Kind::new(limits::UNSENT_FILE_BYTES, 1_800, 1);

pub struct FormBody<T>(pub T);
pub struct SyncBody(pub SyncRequest, pub Claim);

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for FormBody<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self, Error> {
        let json = FORM.read_unpacked(request, None).await?;
        // PostgreSQL can neither store it nor look it up.
        if measure(&json)?.has_nul {
            return Err(Error::invalid("Text cannot hold the character U+0000."));
        }
        Ok(Self(serde_json::from_slice(&json).map_err(bad_request)?))
    }
}

impl FromRequest<Server> for SyncBody {
    type Rejection = Error;

    async fn from_request(request: Request, server: &Server) -> Result<Self, Error> {
        let session = request.extensions().get::<Session>();
        let user = session.ok_or(ApiError::SignedOut)?.account.person.id;
        let mut claim = server.budgets.requests.claim(user);
        let content_type = request.headers().get(header::CONTENT_TYPE);
        let is_dealt = content_type.is_some_and(|it| it == dealt::CONTENT_TYPE);
        let mut json = SYNC.read_unpacked(request, Some(&mut claim)).await?;
        if is_dealt {
            json =
                dealt::gather(&json).map_err(|_| bad_request("its piles do not fit together"))?;
        }
        let bytes = json.len() * SYNC.weight + measure(&json)?.items * VALUE_BYTES;
        // Capped, or there would be bodies for which there is never room.
        if !claim.grow_to(bytes.min(USER_BYTES)) {
            return Err(NO_ROOM.into());
        }
        let mut request: SyncRequest = serde_json::from_slice(&json).map_err(bad_request)?;
        request.panics.truncate(limits::PANIC_REPORTS);
        request.panics.shrink_to_fit();
        // The rest of its text is stored as JSON, which escapes U+0000.
        if let Some(health) = &mut request.health {
            health.app_version.retain(|c| c != '\0');
        }
        Ok(Self(request, claim))
    }
}

type Claimed = Result<(Vec<u8>, Claim), ApiError>;

pub async fn read_image(budgets: &Budgets, user: UserId, body: Body) -> Claimed {
    IMAGE.read_claimed(body, budgets.requests.claim(user)).await
}

pub async fn read_intent(budgets: &Budgets, user: UserId, body: Body) -> Claimed {
    let claim = budgets.requests.claim(user);
    let (json, claim) = INTENT.read_claimed(body, claim).await?;
    measure(&json)?;
    Ok((json, claim))
}

pub async fn read_unsent(budgets: &Budgets, user: UserId, body: Body) -> Claimed {
    UNSENT.read_claimed(body, budgets.files.claim(user)).await
}

impl Kind {
    const fn new(max_bytes: usize, timeout_s: u64, weight: usize) -> Self {
        Self {
            max_bytes,
            timeout: Duration::from_secs(timeout_s),
            weight,
        }
    }

    async fn read_claimed(&self, body: Body, mut claim: Claim) -> Claimed {
        Ok((self.read(body, Some(&mut claim)).await?, claim))
    }

    /// The limit holds both before and after gzip. Any other encoding then fails as JSON.
    async fn read_unpacked(
        &self,
        request: Request,
        mut claim: Option<&mut Claim>,
    ) -> Result<Vec<u8>, ApiError> {
        let encoding = request.headers().get(header::CONTENT_ENCODING);
        let is_packed = encoding.is_some_and(|name| name == "gzip");
        let sent = self.read(request.into_body(), claim.as_deref_mut()).await?;
        if !is_packed {
            return Ok(sent);
        }
        let mut bytes = Vec::new();
        let mut unpacked = GzDecoder::new(sent.as_slice()).take(self.max_bytes as u64 + 1);
        unpacked.read_to_end(&mut bytes).map_err(bad_request)?;
        self.check_size(bytes.len() as u64)?;
        let has_room = self.has_room(claim, bytes.len());
        has_room.then_some(bytes).ok_or(NO_ROOM)
    }

    async fn read(&self, body: Body, claim: Option<&mut Claim>) -> Result<Vec<u8>, ApiError> {
        let read = tokio::time::timeout(self.timeout, self.collect(body, claim));
        // A slow link is no fault of the request's, so the answer is the one that invites a retry.
        read.await.map_err(|_| ApiError::Unavailable)?
    }

    /// Counts only what has arrived, so that declaring a length reserves nothing.
    async fn collect(
        &self,
        body: Body,
        mut claim: Option<&mut Claim>,
    ) -> Result<Vec<u8>, ApiError> {
        self.check_size(body.size_hint().lower())?;
        let (mut chunks, mut count, mut kept) = (body.into_data_stream(), 0, Some(Vec::new()));
        // With no room it still reads to the end, or a browser would never see the answer.
        while let Some(chunk) = chunks.try_next().await.map_err(bad_request)? {
            count += chunk.len();
            self.check_size(count as u64)?;
            kept = kept.filter(|_| self.has_room(claim.as_deref_mut(), count));
            match (&mut kept, &mut claim) {
                (Some(bytes), _) => bytes.extend_from_slice(&chunk),
                (None, Some(claim)) => claim.release(),
                (None, None) => {}
            }
        }
        kept.ok_or(NO_ROOM)
    }

    fn has_room(&self, claim: Option<&mut Claim>, bytes: usize) -> bool {
        claim.is_none_or(|claim| claim.grow_to(bytes * self.weight))
    }

    fn check_size(&self, bytes: u64) -> Result<(), ApiError> {
        let (fits, max_bytes) = (bytes <= self.max_bytes as u64, self.max_bytes);
        fits.then_some(())
            .ok_or(ApiError::BodyTooLarge { max_bytes })
    }
}

fn measure(json: &[u8]) -> Result<Shape, ApiError> {
    let (shape, max) = (
        Shape::of(json).map_err(bad_request)?,
        limits::JSON_LIST_ITEMS,
    );
    match shape.longest <= max {
        true => Ok(shape),
        false => Err(bad_request(format_args!("a list has over {max} items"))),
    }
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
        let read = SYNC.read(Body::from_stream(never), None).await;
        assert_eq!(read, Err(ApiError::Unavailable));
    }

    #[tokio::test(start_paused = true)]
    async fn largest_image_arrives_in_time_over_a_slow_link() {
        const BYTES_PER_SECOND: usize = 150_000 / 8;
        let seconds = limits::IMAGE_BYTES / BYTES_PER_SECOND;
        let trickle = futures::StreamExt::then(futures::stream::iter(0..seconds), async |_| {
            tokio::time::sleep(Duration::from_secs(1)).await;
            std::io::Result::Ok(vec![0; BYTES_PER_SECOND])
        });
        assert!(IMAGE.read(Body::from_stream(trickle), None).await.is_ok());
    }
}
