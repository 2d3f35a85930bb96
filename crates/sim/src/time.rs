//! Simulated time, which moves only when every task is waiting.

use futures::future::select;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    future::poll_fn,
    pin::pin,
    task::{Poll, Waker},
};

pub const DAY_MS: i64 = 24 * 60 * 60 * 1_000;
/// 2027-03-01T08:00:00Z.
pub const START_MS: i64 = 1_803_888_000_000;

#[derive(Default)]
pub struct Time {
    elapsed_ms: Cell<i64>,
    /// Days that have passed on the calendar, with no timer running.
    skipped_ms: Cell<i64>,
    timers: RefCell<BTreeMap<i64, Vec<Waker>>>,
}

/// Wakes one task. A ring with nobody waiting is kept.
#[derive(Default)]
pub struct Bell {
    is_rung: Cell<bool>,
    waiter: Cell<Option<Waker>>,
}

impl Time {
    pub fn elapsed_ms(&self) -> i64 {
        self.elapsed_ms.get()
    }

    /// The true date and time.
    pub fn now_ms(&self) -> i64 {
        START_MS + self.elapsed_ms() + self.skipped_ms.get()
    }

    pub fn skip(&self, ms: i64) {
        self.skipped_ms.update(|skipped_ms| skipped_ms + ms);
    }

    pub async fn sleep(&self, ms: i64) {
        let (due_ms, mut is_set) = (self.elapsed_ms() + ms, false);
        poll_fn(|context| {
            if self.elapsed_ms() >= due_ms {
                return Poll::Ready(());
            }
            if !std::mem::replace(&mut is_set, true) {
                let mut timers = self.timers.borrow_mut();
                let wakers = timers.entry(due_ms).or_default();
                wakers.push(context.waker().clone());
            }
            Poll::Pending
        })
        .await;
    }

    /// Waits for the bell, but no longer than `ms`.
    pub async fn wait(&self, bell: &Bell, ms: i64) {
        select(pin!(bell.rung()), pin!(self.sleep(ms))).await;
    }

    /// Moves to the next timer, if there is one, and fires it.
    pub fn advance(&self) {
        if let Some((due_ms, wakers)) = self.timers.borrow_mut().pop_first() {
            self.elapsed_ms.set(due_ms);
            wakers.into_iter().for_each(Waker::wake);
        }
    }
}

impl Bell {
    pub fn ring(&self) {
        self.is_rung.set(true);
        self.waiter.take().into_iter().for_each(Waker::wake);
    }

    pub fn silence(&self) {
        self.is_rung.set(false);
    }

    pub async fn rung(&self) {
        poll_fn(|context| {
            if self.is_rung.take() {
                return Poll::Ready(());
            }
            self.waiter.set(Some(context.waker().clone()));
            Poll::Pending
        })
        .await;
    }
}
