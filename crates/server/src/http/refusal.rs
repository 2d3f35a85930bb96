//! Every failure as a typed reply.

use crate::Error;
use axum::{
    Json,
    http::{StatusCode, header::RETRY_AFTER},
    response::{IntoResponse, Response},
};
use jobsheet_protocol::ApiError;

const STORAGE_RETRY_S: u32 = 15;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let retry_after_s = match &self {
            Self::Refused(ApiError::RateLimited { retry_after_s }) => Some(*retry_after_s),
            // Told to wait, a device blames no photo for the storage being down or full.
            Self::Files(_) => Some(STORAGE_RETRY_S),
            _ => None,
        };
        let refusal = match self {
            Self::Refused(refusal) => refusal,
            error => {
                tracing::error!(%error, "a request failed");
                ApiError::Unavailable
            }
        };
        let status = StatusCode::from_u16(refusal.status());
        let status = status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, Json(&refusal)).into_response();
        if let Some(retry_after_s) = retry_after_s {
            let headers = response.headers_mut();
            headers.insert(RETRY_AFTER, retry_after_s.into());
        }
        response
    }
}
