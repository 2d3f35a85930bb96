mod actions;
mod daemon;
mod database;
mod device;
mod firm;
mod http;
mod postgres;
mod process;
mod records;

pub use actions::*;
pub use daemon::{Daemon, free_port, program};
pub use database::{Database, Sql, attach, is_on_postgres, storage_at};
pub use device::Device;
pub use firm::{Firm, PASSWORD};
pub use http::{Answer, Browser, Link};
pub use postgres::{DATABASE_PASSWORD, Postgres};
pub use process::{Process, command, jobsheet};
pub use records::*;

pub const DAY_MS: i64 = 24 * 60 * 60 * 1_000;
/// Begins as a JPEG file does, and would shrink if it were gzipped.
pub const JPEG: &[u8] = b"\xff\xd8\xff\xe0 pixels pixels pixels pixels pixels pixels pixels";
/// Where a firm's clock starts.
pub const START_MS: i64 = 1_800_000_000_000;
