//! Web Locks that a visible tab can take from a hidden or frozen one.
//!
//! A frozen tab keeps its locks, and a hidden one has its timers slowed. So a visible waiter
//! keeps asking whether the holder is there, and steals the lock when no answer comes. The loser
//! runs on when it thaws: the client's fencing token is what makes that safe.

use crate::{channel::Channel, page};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, LocalBoxFuture, Shared, select},
};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Object, Promise, Reflect};
use serde::{Deserialize, Serialize};
use std::{cell::Cell, pin::pin, rc::Rc};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::AbortController;

/// A holder is replaced one to two of these after it stops answering.
const PATIENCE_MS: u32 = 2_000;

#[wasm_bindgen]
extern "C" {
    /// `LockManager` is not in stable `web-sys`.
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, options: &Object, granted: &JsValue) -> Promise;
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Call {
    AnyoneThere,
    Here,
}

/// Held until it is dropped or stolen.
pub(crate) struct Lock {
    grant: Grant,
    _answers: EventListener,
}

struct Grant {
    ended: Shared<LocalBoxFuture<'static, ()>>,
    _release: oneshot::Sender<()>,
}

impl Lock {
    pub async fn acquire(name: &str) -> Self {
        let channel = Rc::new(Channel::new(name));
        let withdraw = AbortController::new().unwrap_throw();
        let in_turn = pin!(request(name, "signal", withdraw.signal().into()));
        let grant = match select(in_turn, pin!(silence(&channel))).await {
            Either::Left((grant, _)) => grant,
            Either::Right(_) => {
                withdraw.abort();
                request(name, "steal", JsValue::TRUE).await
            }
        };
        let replies = Rc::clone(&channel);
        let answers = channel.listen(move |call| {
            if call == Call::AnyoneThere && page::is_visible() {
                replies.send(&Call::Here);
            }
        });
        Self {
            grant,
            _answers: answers,
        }
    }

    /// Resolves when another tab steals the lock.
    pub fn stolen(&self) -> impl Future<Output = ()> + Unpin + use<> {
        self.grant.ended.clone()
    }

    pub fn is_stolen(&self) -> bool {
        self.stolen().now_or_never().is_some()
    }
}

async fn request(name: &str, option: &str, value: JsValue) -> Grant {
    let (grant, granted) = oneshot::channel();
    let (release, released) = oneshot::channel::<()>();
    let hold = Closure::once_into_js(move || {
        let _ = grant.send(());
        future_to_promise(released.map(|_| Ok(JsValue::UNDEFINED)))
    });
    let options = Object::new();
    Reflect::set(&options, &option.into(), &value).unwrap_throw();
    let ended = JsFuture::from(request_lock(name, &options, &hold));
    let _ = granted.await;
    Grant {
        ended: ended.map(drop).boxed_local().shared(),
        _release: release,
    }
}

/// Resolves once this tab, being visible, has called and had no answer.
async fn silence(channel: &Channel<Call>) {
    let is_answered = Rc::new(Cell::new(false));
    let answer = Rc::clone(&is_answered);
    let _listening = channel.listen(move |call| answer.set(answer.get() || call == Call::Here));
    loop {
        let calls = page::is_visible();
        is_answered.set(false);
        if calls {
            channel.send(&Call::AnyoneThere);
        }
        TimeoutFuture::new(PATIENCE_MS).await;
        if calls && !is_answered.get() && page::is_visible() {
            return;
        }
    }
}
