//! Why a step of an operation failed.

use crate::database::Failure;
use jobsheet_client::StorageError;
use jobsheet_wal::{Fault, Refusal, Trouble};
use wasm_bindgen::JsValue;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// Most often because someone else has taken the operation over.
    #[error("the log refused the change: {0:?}")]
    Refused(Refusal),
    #[error("the server did not answer")]
    Unreachable,
    /// Something answered, such as a captive portal, or the answer was cut short.
    #[error("the download is not the file that the manifest lists")]
    Mismatch,
    #[error("a stored file is not as it was written")]
    Damaged,
    #[error("this version has already failed to start here")]
    RolledBack,
    #[error("the outbox has not been delivered yet")]
    Undelivered,
}

impl Fault for Error {
    fn trouble(&self) -> Option<Trouble> {
        Some(match self {
            Self::Storage(StorageError::Full) => Trouble::StorageFull,
            Self::Storage(_) => Trouble::StorageFailed,
            Self::Refused(_) => return None,
            Self::RolledBack => Trouble::FailedToStart,
            Self::Unreachable | Self::Mismatch | Self::Undelivered => Trouble::Unreachable,
            Self::Damaged => Trouble::Damaged,
        })
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// From one of the browser's storage APIs.
impl From<JsValue> for Error {
    fn from(error: JsValue) -> Self {
        Self::Storage(Failure::from(error).0)
    }
}

impl From<Error> for StorageError {
    fn from(error: Error) -> Self {
        match error {
            Error::Storage(error) => error,
            other => Self::Failed(other.to_string()),
        }
    }
}
