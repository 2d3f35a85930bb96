//! Browser adapters. `JsValue` goes no further than this crate.

pub mod database;
pub mod device;
pub mod shell;
