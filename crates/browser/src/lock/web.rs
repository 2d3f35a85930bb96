//! Web Locks, which the browser releases when their holder dies.

use super::{Grant, silence};
use crate::channel::Channel;
use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, select},
};
use js_sys::{Object, Promise, Reflect};
use std::pin::pin;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::AbortController;

#[wasm_bindgen]
extern "C" {
    /// Not in stable `web-sys`.
    pub(super) type LockManager;

    #[wasm_bindgen(method)]
    fn request(this: &LockManager, name: &str, options: &Object, granted: &JsValue) -> Promise;
}

/// Waits its turn until the holder is silent, and then steals.
pub(super) async fn acquire(locks: &LockManager, name: &str, channel: &Channel<bool>) -> Grant {
    let withdraw = AbortController::new().unwrap_throw();
    let in_turn = pin!(request(locks, name, "signal", withdraw.signal().into()));
    match select(in_turn, pin!(silence(channel))).await {
        Either::Left(((grant, _), _)) => grant,
        Either::Right(_) => {
            withdraw.abort();
            request(locks, name, "steal", JsValue::TRUE).await.0
        }
    }
}

pub(super) async fn try_acquire(locks: &LockManager, name: &str) -> Option<Grant> {
    let (grant, is_granted) = request(locks, name, "ifAvailable", JsValue::TRUE).await;
    is_granted.then_some(grant)
}

async fn request(locks: &LockManager, name: &str, option: &str, value: JsValue) -> (Grant, bool) {
    let (answer, answered) = oneshot::channel();
    let (release, released) = oneshot::channel::<()>();
    let hold = Closure::once_into_js(move |lock: JsValue| {
        let _ = answer.send(!lock.is_null());
        future_to_promise(released.map(|_| Ok(JsValue::UNDEFINED)))
    });
    let options = Object::new();
    Reflect::set(&options, &option.into(), &value).unwrap_throw();
    let ended = JsFuture::from(locks.request(name, &options, &hold));
    let is_granted = answered.await == Ok(true);
    let grant = Grant {
        ended: ended.map(drop).boxed_local().shared(),
        _release: release,
    };
    (grant, is_granted)
}
