//! The Jobsheet server.
//!
//! A request enters at `http`. A sync exchange (`sync`) sends its intents down the one commit
//! path (`commit`), then reads its reply from one snapshot. All SQL is in `store`. The bytes of
//! photos travel apart (`images`).

mod accounts;
mod backup;
mod bucket;
pub mod cli;
mod clock;
mod commit;
mod crypto;
mod delivery;
mod demo;
mod error;
mod http;
mod images;
mod metrics;
mod notices;
mod policy;
mod rate;
mod serve;
mod server;
mod services;
mod shape;
mod storage;
mod store;
mod sweep;
mod sync;
mod transfer;
mod unsent;

pub use accounts::NewAccount;
pub use clock::Clock;
pub use error::Error;
pub use policy::{Origin, Policy};
pub use server::{Config, Server};
pub use storage::Storage;
