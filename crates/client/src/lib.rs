//! The device's side of sync.

mod error;

pub use error::StorageError;
