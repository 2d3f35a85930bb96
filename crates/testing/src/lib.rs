//! The device's storage ports in memory, and the suite that holds them and the browser's to one
//! contract. No release links this crate.

pub mod conformance;
pub mod device;
mod store;

pub use store::{Disk, MemoryStore};

use std::{future::poll_fn, mem, task::Poll};

/// Lets every other future have a turn.
pub async fn give_way() {
    let mut has_waited = false;
    poll_fn(|context| match mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => {
            context.waker().wake_by_ref();
            Poll::Pending
        }
    })
    .await;
}
