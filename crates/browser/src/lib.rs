//! Browser adapters. `JsValue` goes no further than this crate.

pub mod account;
mod channel;
pub mod database;
pub mod device;
mod freezing;
mod http;
mod lock;
pub mod page;
pub mod panic;
pub mod shell;
pub mod store;
pub mod sync;
pub mod time;
