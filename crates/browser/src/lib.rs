//! Browser adapters, and the operations that the log protects.

/// Lets a test crash a test build here. A release has nothing in its place.
#[cfg(feature = "test-build")]
#[macro_export]
macro_rules! crash_point {
    ($name:literal) => {
        $crate::crash::reach($name).await
    };
}

#[cfg(not(feature = "test-build"))]
#[macro_export]
macro_rules! crash_point {
    ($name:literal) => {};
}

pub mod account;
pub mod boot_check;
mod channel;
#[cfg(feature = "test-build")]
pub mod crash;
mod database;
pub mod device;
mod error;
pub mod files;
mod freezing;
pub mod health;
mod http;
mod lock;
pub mod migration;
pub mod notice;
pub mod origin;
pub mod page;
pub mod panic;
pub mod photos;
pub mod recovery;
pub mod remote;
pub mod runtime;
pub mod shell;
pub mod store;
pub mod sync;
pub mod time;
pub mod worker;

pub use error::Error;

/// Loading the jobs is mostly allocation, and this is quicker than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
