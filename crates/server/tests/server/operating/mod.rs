//! The flags of `serve` that whoever runs it sets.

mod flags;
mod metrics;
mod rate;
mod retention;
mod tls;
mod wire;

pub use retention::{pass_days, retaining};
