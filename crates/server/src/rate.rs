//! An allowance of requests for each sign-in and each token, and for all of a user's sign-ins.
//!
//! A sign-in stands for its device, as a device's id is whatever a request's body says it is.

use crate::{Clock, clock::HOUR_MS};
use governor::{
    Quota, RateLimiter, clock::Clock as _, middleware::NoOpMiddleware,
    state::keyed::HashMapStateStore,
};
use jobsheet_domain::UserId;
use std::{
    hash::Hash,
    num::NonZeroU32,
    sync::{Mutex, PoisonError},
    time::Duration,
};

/// A refused caller is told to wait until this many will pass. With only one, an app would spend
/// it on its probe each time, and never deliver.
const RESUMING_REQUESTS: u32 = 10;

/// A user's sign-ins share this many allowances, or each new one would bring more.
const USER_ALLOWANCES: NonZeroU32 = NonZeroU32::new(10).unwrap();

pub struct Rate {
    callers: Allowances<String>,
    users: Allowances<UserId>,
}

impl Rate {
    /// A whole minute's allowance may be spent at once.
    pub fn new(per_minute: NonZeroU32, clock: Clock) -> Self {
        Self {
            callers: Allowances::new(per_minute, clock.clone()),
            users: Allowances::new(per_minute.saturating_mul(USER_ALLOWANCES), clock),
        }
    }

    /// Gives the seconds to wait, if it must. `secret_hash` must be one that the database holds,
    /// which is what bounds the memory. `user` is a sign-in's.
    pub fn charge(&self, secret_hash: &String, user: Option<UserId>) -> Result<(), u32> {
        // First, so that one runaway device cannot spend what the user's others need.
        self.callers.charge(secret_hash)?;
        user.map_or(Ok(()), |user| self.users.charge(&user))
    }

    /// Forgets each allowance that is whole again.
    pub fn tidy(&self) {
        self.callers.tidy();
        self.users.tidy();
    }
}

struct Allowances<K: Clone + Eq + Hash> {
    allowances: RateLimiter<K, HashMapStateStore<K>, Steady, NoOpMiddleware<Duration>>,
    interval: Duration,
}

impl<K: Clone + Eq + Hash> Allowances<K> {
    fn new(per_minute: NonZeroU32, clock: Clock) -> Self {
        let quota = Quota::per_minute(per_minute);
        let readings = Mutex::new((clock.now_ms(), Duration::ZERO));
        Self {
            allowances: RateLimiter::hashmap_with_clock(quota, Steady { clock, readings }),
            interval: quota.replenish_interval(),
        }
    }

    /// A refusal takes nothing from the allowance.
    fn charge(&self, key: &K) -> Result<(), u32> {
        self.allowances.check_key(key).map_err(|refusal| {
            let wait = refusal.wait_time_from(self.allowances.clock().now());
            let wait = wait + self.interval * (RESUMING_REQUESTS - 1);
            wait.as_secs_f64().ceil() as u32
        })
    }

    fn tidy(&self) {
        self.allowances.retain_recent();
        self.allowances.shrink_to_fit();
    }
}

/// Counts only the clock's forward steps, so that setting it back locks no one out.
struct Steady {
    clock: Clock,
    /// The clock's last reading, and the time counted up to it.
    readings: Mutex<(i64, Duration)>,
}

impl governor::clock::Clock for Steady {
    type Instant = Duration;

    fn now(&self) -> Duration {
        let mut readings = self.readings.lock().unwrap_or_else(PoisonError::into_inner);
        let (now_ms, (last_ms, counted)) = (self.clock.now_ms(), *readings);
        let step_ms = now_ms.saturating_sub(last_ms).clamp(0, HOUR_MS);
        let counted = counted + Duration::from_millis(step_ms.unsigned_abs());
        *readings = (now_ms, counted);
        counted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    };

    #[test]
    fn tidying_forgets_idle_callers_and_forgives_no_busy_one() {
        let now_ms = Arc::new(AtomicI64::new(0));
        let read = now_ms.clone();
        let rate = Rate::new(NonZeroU32::MIN, Clock::new(move || read.load(Relaxed)));
        let (idle, busy) = ("idle".into(), "busy".into());
        assert_eq!(rate.charge(&idle, None), Ok(()));
        now_ms.store(HOUR_MS, Relaxed);
        assert_eq!(rate.charge(&busy, None), Ok(()));
        rate.tidy();
        assert_eq!(rate.callers.allowances.len(), 1);
        assert!(rate.charge(&busy, None).is_err());
    }
}
