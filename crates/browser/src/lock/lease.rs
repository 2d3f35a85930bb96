//! Leases in the device-wide database, for browsers with no Web Locks.

use super::{Grant, silence};
use crate::{channel::Channel, database::Access, device, time};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, select},
};
use gloo_timers::future::TimeoutFuture;
use jobsheet_wal::{
    Records,
    lease::{Lease, RENEW_MS},
};
use std::{cell::Cell, pin::pin};
use wasm_bindgen_futures::spawn_local;

const POLL_MS: u32 = 200;

/// Waits its turn until the holder is silent, and then steals.
pub(super) async fn acquire(name: &str, channel: &Channel<bool>) -> Grant {
    let lease = claim(name);
    let take = |records: &mut Records| lease.take(records, time::now_ms());
    while !store(&take).await {
        let holder = device::read().await.ok().and_then(|now| lease.holder(&now));
        let mut silence = pin!(silence(channel));
        while let Either::Left(_) = select(TimeoutFuture::new(POLL_MS), &mut silence).await {
            if store(&take).await {
                return hold(lease);
            }
        }
        // Only from the one that was called: another waiter may have got there first.
        if store(&|records| lease.take_from(holder.as_deref(), records, time::now_ms())).await {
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
