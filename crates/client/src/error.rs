//! What can go wrong on the device itself.

use crate::SyncFailure;
use jobsheet_domain::Rejection;
use serde::{Deserialize, Serialize};

/// The device's storage failed, and nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum StorageError {
    #[error("the device's storage is full")]
    Full,
    /// A later build has upgraded the database.
    #[error("the stored data belongs to a newer version of the app")]
    Outdated,
    /// An earlier build's database, which this one has yet to upgrade.
    #[error("the stored data belongs to an older version of the app")]
    Unmigrated,
    /// The sign-in that this tab belongs to is over.
    #[error("the user has signed out")]
    SignedOut,
    /// The browser or the user has deleted the database.
    #[error("the stored data has been cleared")]
    Cleared,
    #[error("{0}")]
    Failed(String),
}

impl StorageError {
    /// Whether this tab can never use the database again.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Outdated | Self::SignedOut | Self::Cleared)
    }

    pub(crate) fn busy() -> Self {
        Self::Failed("other tabs kept the database busy".into())
    }
}

/// Why something that the user did was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActError {
    Refused(Rejection),
    NotStored(StorageError),
}

impl From<StorageError> for ActError {
    fn from(error: StorageError) -> Self {
        Self::NotStored(error)
    }
}

/// Why a drainer must stop short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// Another drainer has taken over, or the cursor has moved since the request was made.
    Deposed,
    Failed(SyncFailure),
}

impl From<StorageError> for Halt {
    fn from(error: StorageError) -> Self {
        Self::Failed(SyncFailure::Storage(error))
    }
}
