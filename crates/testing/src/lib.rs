//! The device's storage ports in memory, for tests. No release links this crate.

pub mod device;
mod store;

pub use store::{Disk, MemoryStore};
