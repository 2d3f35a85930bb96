//! The body of every refusal under `/api`. None of these rejects an intent: only a receipt does.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApiError {
    /// The body is not what the route takes.
    BadRequest {
        detail: String,
    },
    /// A form's value is unacceptable. `message` is a sentence for the user.
    Invalid {
        message: String,
    },
    SignedOut,
    /// The office ended this sign-in, so the device must drop its copy of the jobs.
    Revoked,
    /// The same, and the account cannot sign in again.
    Disabled,
    /// The email and password do not match, or the set-up link is not valid.
    WrongCredentials,
    /// The firm, user or device that the exchange names is not the sign-in's.
    WrongIdentity,
    /// [`USER_HEADER`](crate::USER_HEADER) names a firm that is not this server's.
    OtherFirm,
    /// The request lacks [`CSRF_HEADER`](crate::CSRF_HEADER), or came from another site.
    CrossSite,
    /// The route is not for the role that the user holds now.
    NotAllowed,
    NotFound,
    /// The cursor is not from this database's history, so it was restored. Nothing was applied.
    UnknownCursor,
    BodyTooLarge {
        max_bytes: usize,
    },
    IntentTooLarge {
        max_bytes: usize,
    },
    BatchTooLarge {
        max_items: usize,
    },
    /// Sent with a `Retry-After` header of the same value.
    RateLimited {
        retry_after_s: u32,
    },
    /// Something failed on the server. The same request may work later.
    Unavailable,
}

impl ApiError {
    /// The HTTP status that it is sent with.
    pub fn status(&self) -> u16 {
        match self {
            Self::BadRequest { .. } => 400,
            Self::SignedOut | Self::Revoked | Self::Disabled | Self::WrongCredentials => 401,
            Self::WrongIdentity | Self::OtherFirm | Self::CrossSite | Self::NotAllowed => 403,
            Self::NotFound => 404,
            Self::UnknownCursor => 409,
            Self::BodyTooLarge { .. }
            | Self::IntentTooLarge { .. }
            | Self::BatchTooLarge { .. } => 413,
            Self::Invalid { .. } => 422,
            Self::RateLimited { .. } => 429,
            Self::Unavailable => 503,
        }
    }
}
