//! Sorting the outcome of an exchange by what to do next. None of them rejects an intent.

use crate::StorageError;
use jobsheet_domain::DeviceId;
use jobsheet_protocol::{ApiError, SyncReply};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// A longer `Retry-After` is taken for a mistake.
const MAX_RETRY_AFTER_MS: u32 = 60 * 60 * 1_000;
const DEFAULT_RETRY_AFTER_MS: u32 = 10_000;

/// An HTTP response, which may be from anything between here and the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub status: u16,
    pub retry_after_ms: Option<u32>,
    pub body: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SyncFailure {
    /// No answer, or one from a captive portal. Retry with back-off.
    Unreachable,
    /// The server or a proxy failed, for the whole request or from one intent on. Retry with
    /// back-off.
    Transient,
    /// Send nothing for this long.
    RateLimited { wait_ms: u32 },
    /// Keep the queue and ask for sign-in.
    SignedOut,
    /// Keep the queue, drop the jobs and sign out.
    Revoked,
    /// The same, and offer the queue as a file, as the user cannot sign in again.
    Disabled,
    /// The address leads to another firm's server. Keep the queue, and send none of it.
    OtherFirm,
    /// Send a smaller batch.
    TooLarge,
    /// The server no longer talks to this build. Offer the update.
    Outdated,
    /// The server was restored. Resend the history.
    Restored,
    /// The reply could not be stored. Retry with back-off.
    Storage(StorageError),
}

impl SyncFailure {
    /// Whether it could be the fault of either the link or what was sent.
    pub(crate) fn is_vague(&self) -> bool {
        matches!(self, Self::Unreachable | Self::Transient)
    }
}

impl Answer {
    /// The server's own refusal, if that is what this is.
    pub fn api_error(&self) -> Option<ApiError> {
        let error: ApiError = serde_json::from_str(&self.body).ok()?;
        (error.status() == self.status).then_some(error)
    }

    /// The reply to `device`, or what to do about there being none.
    pub fn into_reply(self, device: DeviceId) -> Result<SyncReply, SyncFailure> {
        let ours = self
            .json()
            .filter(|reply: &SyncReply| reply.device == device);
        ours.ok_or_else(|| self.failure())
    }

    /// The body of a success. A captive portal's does not decode.
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Option<T> {
        let body = (self.status == 200).then_some(&self.body)?;
        serde_json::from_str(body).ok()
    }

    /// What to do about an answer that is not the one asked for.
    pub(crate) fn failure(&self) -> SyncFailure {
        let rate_limited = |wait_ms: u32| SyncFailure::RateLimited {
            wait_ms: wait_ms.min(MAX_RETRY_AFTER_MS),
        };
        match (self.api_error(), self.status, self.retry_after_ms) {
            (Some(ApiError::SignedOut | ApiError::WrongIdentity), ..) => SyncFailure::SignedOut,
            (Some(ApiError::OtherFirm), ..) => SyncFailure::OtherFirm,
            (Some(ApiError::Revoked), ..) => SyncFailure::Revoked,
            (Some(ApiError::Disabled), ..) => SyncFailure::Disabled,
            (Some(ApiError::UnknownCursor), ..) => SyncFailure::Restored,
            (_, 413, _) => SyncFailure::TooLarge,
            (_, 426, _) => SyncFailure::Outdated,
            (_, 429, wait_ms) => rate_limited(wait_ms.unwrap_or(DEFAULT_RETRY_AFTER_MS)),
            (_, 503, Some(wait_ms)) => rate_limited(wait_ms),
            (_, ..400 | 511, _) => SyncFailure::Unreachable,
            _ => SyncFailure::Transient,
        }
    }
}
