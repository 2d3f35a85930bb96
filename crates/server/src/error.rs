//! Why a request or a command did not succeed.

use crate::store;
use jobsheet_protocol::ApiError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller's doing, and so for the caller to read.
    #[error("{}", describe(.0))]
    Refused(ApiError),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Files(#[from] object_store::Error),
    #[error(transparent)]
    Hashing(#[from] argon2::password_hash::Error),
    #[error(transparent)]
    Task(#[from] tokio::task::JoinError),
}

impl Error {
    /// `message` is a sentence for the user.
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        let message = message.into();
        Self::Refused(ApiError::Invalid { message })
    }
}

impl From<ApiError> for Error {
    fn from(refusal: ApiError) -> Self {
        Self::Refused(refusal)
    }
}

fn describe(refusal: &ApiError) -> String {
    match refusal {
        ApiError::Invalid { message } => message.clone(),
        other => format!("refused: {other:?}"),
    }
}
