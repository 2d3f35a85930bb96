mod actions;
mod device;
mod firm;
mod http;
mod process;

pub use actions::*;
pub use device::Device;
pub use firm::{Firm, PASSWORD};
pub use http::Browser;
pub use process::{Process, jobsheet};

pub const DAY_MS: i64 = 24 * 60 * 60 * 1_000;
/// Where a firm's clock starts.
pub const START_MS: i64 = 1_800_000_000_000;
