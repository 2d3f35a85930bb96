//! The client's ports, in memory.

use crate::support::START_MS;
use jobsheet_client::ports::Environment;
pub use jobsheet_testing::MemoryStore;
use uuid::Uuid;

/// A stopped clock, and jitter at its middle.
pub struct Still;

impl Environment for Still {
    fn now_ms(&self) -> i64 {
        START_MS
    }

    fn random_id(&self) -> Uuid {
        Uuid::new_v4()
    }

    fn random_fraction(&self) -> f64 {
        0.5
    }

    fn claims_offline(&self) -> bool {
        false
    }
}
