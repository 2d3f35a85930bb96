//! Leases in the device-wide database, for browsers with no Web Locks.

use super::Grant;
use crate::{database::Access, device, time};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, LocalBoxFuture, select},
};
use gloo_timers::future::TimeoutFuture;
use jobsheet_wal::{
    Records,
    lease::{Lease, RENEW_MS},
};
use std::cell::Cell;
use wasm_bindgen_futures::spawn_local;

const POLL_MS: u32 = 200;

/// Waits its turn until `silence`, and then steals.
pub(super) async fn acquire(name: &str, mut silence: LocalBoxFuture<'_, ()>) -> Grant {
    let lease = claim(name);
    while !store(&|records| lease.take(records, time::now_ms())).await {
        if let Either::Right(_) = select(TimeoutFuture::new(POLL_MS), &mut silence).await {
            store(&|records| lease.steal(records, time::now_ms())).await;
            break;
        }
    }
    hold(lease)
}

pub(super) async fn try_acquire(name: &str) -> Option<Grant> {
    let lease = claim(name);
    let is_taken = store(&|records| lease.take(records, time::now_ms())).await;
    is_taken.then(|| hold(lease))
}

fn claim(name: &str) -> Lease {
    Lease::new(name, (js_sys::Math::random().to_bits()).to_string())
}

fn hold(lease: Lease) -> Grant {
    let (release, mut released) = oneshot::channel::<()>();
    let (end, ended) = oneshot::channel::<()>();
    spawn_local(async move {
        while let Either::Left(_) = select(TimeoutFuture::new(RENEW_MS), &mut released).await
            && store(&|records| lease.renew(records, time::now_ms())).await
        {}
        drop(end);
        store(&|records| lease.release(records)).await;
    });
    Grant {
        ended: ended.map(drop).boxed_local().shared(),
        _release: release,
    }
}

/// A lease that cannot be stored counts as held. Its holder then meets the same failure in its
/// own work, and can say so.
async fn store(change: &dyn Fn(&mut Records) -> bool) -> bool {
    let outcome = Cell::new(true);
    let change = |records: &mut Records| {
        outcome.set(change(records));
        Ok(())
    };
    let stored = device::write(Access::WriteRelaxed, &change).await;
    stored.is_err() || outcome.get()
}
