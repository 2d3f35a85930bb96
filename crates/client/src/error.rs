//! What can go wrong on the device itself.

/// The device's storage failed, and nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StorageError {
    #[error("the device's storage is full")]
    Full,
    /// A later build has upgraded the database.
    #[error("the stored data belongs to a newer version of the app")]
    Outdated,
    #[error("{0}")]
    Failed(String),
}
