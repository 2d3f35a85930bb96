//! Every failure as problem details (RFC 9457).

use super::ROOT;
use crate::{Error, transfer::UnknownZone};
use axum::{
    Json,
    http::{StatusCode, header},
    response::{AppendHeaders, IntoResponse, Response},
};
use jobsheet_domain::Rejection;
use jobsheet_protocol::ApiError;
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt::Display;

pub const PROBLEM_JSON: &str = "application/problem+json";

/// A decoder's message can quote any amount of the request.
const DETAIL_CHARS: usize = 600;

#[derive(Debug)]
pub enum Problem {
    BadRequest(String),
    KeyRequired,
    Unauthorized,
    Forbidden(&'static str),
    NotFound,
    MethodNotAllowed,
    UnknownCursor,
    UnknownZone(UnknownZone),
    TooLarge { max_bytes: usize },
    KeyReused,
    Rejected(Rejection),
    RateLimited { wait_s: u32 },
    Unavailable,
}

#[derive(Serialize, JsonSchema)]
pub struct ProblemDetails {
    /// Stable, and so what a program should branch on.
    r#type: String,
    title: &'static str,
    status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// Why the intent was not applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    rejection: Option<Rejection>,
}

impl Problem {
    pub fn bad_request(detail: impl Display) -> Self {
        Self::BadRequest(detail.to_string().chars().take(DETAIL_CHARS).collect())
    }

    fn details(self) -> ProblemDetails {
        let (status, name, title) = match self {
            Self::BadRequest(_) => (400, "bad_request", "The request cannot be read"),
            Self::KeyRequired => (400, "key_required", "An Idempotency-Key header is needed"),
            Self::Unauthorized => (401, "unauthorized", "A valid bearer token is needed"),
            Self::Forbidden(_) => (403, "forbidden", "The caller may not do this"),
            Self::NotFound => (404, "not_found", "There is nothing at this path"),
            Self::MethodNotAllowed => (405, "method_not_allowed", "The path has no such method"),
            Self::UnknownCursor => (
                409,
                "unknown_cursor",
                "The cursor is too old, or from before a restore",
            ),
            Self::UnknownZone(_) => (409, "unknown_zone", "The firm's time zone is not known"),
            Self::TooLarge { .. } => (413, "too_large", "The body is too large"),
            Self::KeyReused => (422, "key_reused", "The key was used for another intent"),
            Self::Rejected(_) => (422, "rejected", "The intent was rejected"),
            Self::RateLimited { .. } => (
                429,
                "rate_limited",
                "Too many requests; wait for Retry-After",
            ),
            Self::Unavailable => (503, "unavailable", "The request may work later"),
        };
        let (detail, rejection) = match self {
            Self::BadRequest(detail) => (Some(detail), None),
            Self::Forbidden(detail) => (Some(detail.into()), None),
            Self::TooLarge { max_bytes } => (Some(format!("the limit is {max_bytes} bytes")), None),
            Self::UnknownZone(zone) => (Some(zone.to_string()), None),
            Self::Rejected(rejection) => (None, Some(rejection)),
            _ => (None, None),
        };
        ProblemDetails {
            r#type: format!("{ROOT}/problems/{name}"),
            title,
            status,
            detail,
            rejection,
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let advice = AppendHeaders(match self {
            Self::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer".into())),
            Self::RateLimited { wait_s } => Some((header::RETRY_AFTER, wait_s.to_string())),
            _ => None,
        });
        let details = self.details();
        let status = StatusCode::from_u16(details.status).expect("each status is a real one");
        let media_type = [(header::CONTENT_TYPE, PROBLEM_JSON)];
        (status, media_type, advice, Json(details)).into_response()
    }
}

impl<E: Into<Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        match error.into() {
            Error::Refused(ApiError::BadRequest { detail }) => Self::BadRequest(detail),
            Error::Refused(ApiError::BodyTooLarge { max_bytes }) => Self::TooLarge { max_bytes },
            Error::Refused(ApiError::NotFound) => Self::NotFound,
            Error::Refused(ApiError::RateLimited { .. }) => Self::Unavailable,
            error => {
                tracing::error!(%error, "a request failed");
                Self::Unavailable
            }
        }
    }
}
