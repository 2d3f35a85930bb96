//! Limits on failed sign-ins.
//!
//! An attempt is charged before its password is checked, so that parallel guesses all count, and
//! refunded if it was right. Nothing is ever locked: allowances refill within seconds.

use jobsheet_protocol::ApiError;
use std::{
    hash::{BuildHasher, RandomState},
    net::{IpAddr, Ipv6Addr},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Keys hash into this many allowances for each rule. Memory is fixed, and a flood of new keys
/// cannot evict an old one: at worst, two share an allowance.
const SLOTS: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Rule {
    AccountFromAddress,
    Account,
    Address,
    KnownBrowser,
}

impl Rule {
    const COUNT: usize = 4;

    /// How many failures may come at once, and how long each takes to be forgiven.
    fn burst_and_interval_ms(self) -> (i64, i64) {
        match self {
            Self::AccountFromAddress | Self::KnownBrowser => (5, 30_000),
            // Refills faster than one address can drain it.
            Self::Account => (20, 15_000),
            // Generous, as a whole firm may share an office router or a proxy.
            Self::Address => (100, 1_000),
        }
    }
}

pub struct Attempt<'a> {
    pub email: &'a str,
    pub address: IpAddr,
    /// A browser that has signed in to this account before has an allowance of its own, so that
    /// no stranger can keep its user out.
    pub is_known_browser: bool,
}

pub struct Throttle {
    hasher: RandomState,
    /// When each allowance will be whole again.
    whole_at_ms: Mutex<Vec<i64>>,
}

impl Default for Throttle {
    fn default() -> Self {
        Self {
            hasher: RandomState::new(),
            whole_at_ms: Mutex::new(vec![0; Rule::COUNT * SLOTS]),
        }
    }
}

impl Throttle {
    /// A refused attempt costs nothing, so trying again never lengthens the wait.
    pub fn charge(&self, attempt: &Attempt, now_ms: i64) -> Result<(), ApiError> {
        let mut whole_at_ms = self.allowances();
        let slots = self.slots(attempt);
        let mut wait_ms = 0;
        for &(rule, slot) in &slots {
            let (burst, interval_ms) = rule.burst_and_interval_ms();
            // The upper bound forgives a clock that has been set back.
            whole_at_ms[slot] = whole_at_ms[slot].clamp(now_ms, now_ms + burst * interval_ms);
            wait_ms = wait_ms.max(whole_at_ms[slot] - now_ms - (burst - 1) * interval_ms);
        }
        if wait_ms > 0 {
            let retry_after_s = u32::try_from(wait_ms).unwrap_or(u32::MAX).div_ceil(1_000);
            return Err(ApiError::RateLimited { retry_after_s });
        }
        for (rule, slot) in slots {
            whole_at_ms[slot] += rule.burst_and_interval_ms().1;
        }
        Ok(())
    }

    pub fn refund(&self, attempt: &Attempt) {
        let mut whole_at_ms = self.allowances();
        for (rule, slot) in self.slots(attempt) {
            whole_at_ms[slot] -= rule.burst_and_interval_ms().1;
        }
    }

    fn slots(&self, attempt: &Attempt) -> Vec<(Rule, usize)> {
        let slot = |rule: Rule, email: Option<&str>, network: Option<IpAddr>| {
            let hash = self.hasher.hash_one((email, network)) as usize;
            (rule, rule as usize * SLOTS + hash % SLOTS)
        };
        let (email, network) = (Some(attempt.email), Some(network(attempt.address)));
        if attempt.is_known_browser {
            return vec![slot(Rule::KnownBrowser, email, None)];
        }
        vec![
            slot(Rule::AccountFromAddress, email, network),
            slot(Rule::Account, email, None),
            slot(Rule::Address, None, network),
        ]
    }

    fn allowances(&self) -> MutexGuard<'_, Vec<i64>> {
        let allowances = self.whole_at_ms.lock();
        allowances.unwrap_or_else(PoisonError::into_inner)
    }
}

/// One IPv6 subscriber has a whole /64 to choose addresses from.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address @ IpAddr::V4(_) => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW_MS: i64 = 1_800_000_000_000;

    fn attempt<'a>(email: &'a str, address: &str) -> Attempt<'a> {
        Attempt {
            email,
            address: address.parse().unwrap(),
            is_known_browser: false,
        }
    }

    /// How many of a thousand attempts at one moment are let through.
    fn allowed(key: impl Fn(usize) -> (String, String)) -> usize {
        let throttle = Throttle::default();
        let keys = (0..1_000).map(key);
        keys.filter(|(email, address)| throttle.charge(&attempt(email, address), NOW_MS).is_ok())
            .count()
    }

    #[test]
    fn many_addresses_share_one_accounts_allowance() {
        let key = |n| ("a@example.com".into(), format!("2001:db8:{n:x}::1"));
        assert_eq!(allowed(key), 20);
    }

    #[test]
    fn many_accounts_share_one_addresss_allowance() {
        let key = |n| (format!("{n}@example.com"), "192.0.2.1".into());
        assert_eq!(allowed(key), 100);
    }

    #[test]
    fn addresses_in_one_ipv6_network_count_as_one() {
        let key = |n| ("a@example.com".into(), format!("2001:db8::{n:x}"));
        assert_eq!(allowed(key), 5);
    }

    #[test]
    fn setting_the_clock_back_does_not_lengthen_the_wait() {
        let (throttle, attempt) = (Throttle::default(), attempt("a@example.com", "192.0.2.1"));
        throttle.charge(&attempt, NOW_MS).unwrap();
        let refusal = ApiError::RateLimited { retry_after_s: 30 };
        assert_eq!(throttle.charge(&attempt, NOW_MS / 2), Err(refusal));
        assert_eq!(throttle.charge(&attempt, NOW_MS / 2 + 30_000), Ok(()));
    }
}
