//! Locks that a visible tab or a worker can take from a holder that is out of sight.
//!
//! A frozen tab keeps its locks, and a hidden one has its timers slowed. So a waiter
//! keeps asking whether the holder is there, and steals the lock when no answer comes. The loser
//! runs on when it thaws: fencing tokens are what make that safe.

mod lease;
mod web;

use crate::{channel::Channel, runtime};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{LocalBoxFuture, Shared},
};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use std::{cell::Cell, rc::Rc};

/// A holder is replaced one to two of these after it stops answering.
const PATIENCE_MS: u32 = 2_000;

/// What is said on a lock's channel.
const ANYONE_THERE: bool = false;
const HERE: bool = true;

/// Held until it is dropped or stolen.
pub struct Lock {
    grant: Grant,
    _answers: EventListener,
}

/// A Web Lock, or a lease where there are none.
struct Grant {
    ended: Shared<LocalBoxFuture<'static, ()>>,
    _release: oneshot::Sender<()>,
}

impl Lock {
    pub(crate) async fn acquire(name: &str) -> Self {
        let channel = Channel::new(name);
        let grant = match runtime::navigator("locks") {
            Some(locks) => web::acquire(&locks, name, &channel).await,
            None => lease::acquire(name, &channel).await,
        };
        Self::answering(grant, channel)
    }

    /// `None` if it is held.
    pub(crate) async fn try_acquire(name: &str) -> Option<Self> {
        let grant = match runtime::navigator("locks") {
            Some(locks) => web::try_acquire(&locks, name).await,
            None => lease::try_acquire(name).await,
        };
        Some(Self::answering(grant?, Channel::new(name)))
    }

    /// Resolves when another tab steals the lock.
    pub(crate) fn stolen(&self) -> impl Future<Output = ()> + Unpin + use<> {
        self.grant.ended.clone()
    }

    pub(crate) fn is_stolen(&self) -> bool {
        self.stolen().now_or_never().is_some()
    }

    fn answering(grant: Grant, channel: Channel<bool>) -> Self {
        // Another waiter's last call may have been to the holder before.
        channel.send(&HERE);
        let channel = Rc::new(channel);
        let replies = Rc::clone(&channel);
        let answers = channel.listen(move |call| {
            if call == ANYONE_THERE && runtime::is_visible() {
                replies.send(&HERE);
            }
        });
        Self {
            grant,
            _answers: answers,
        }
    }
}

/// Resolves once this worker or visible tab has called and had no answer.
async fn silence(channel: &Channel<bool>) {
    let is_answered = Rc::new(Cell::new(false));
    let answer = Rc::clone(&is_answered);
    let _listening = channel.listen(move |call| answer.set(answer.get() || call == HERE));
    loop {
        let calls = !runtime::is_hidden_tab();
        is_answered.set(false);
        if calls {
            channel.send(&ANYONE_THERE);
        }
        TimeoutFuture::new(PATIENCE_MS).await;
        if calls && !is_answered.get() && !runtime::is_hidden_tab() {
            return;
        }
    }
}
