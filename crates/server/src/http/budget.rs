//! The memory that the bodies of requests in progress, and streams of pages, may take between them.

use jobsheet_domain::UserId;
use jobsheet_protocol::limits;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

const TOTAL_BYTES: usize = 128 << 20;
/// So that no one user can crowd out the rest.
pub const USER_BYTES: usize = 32 << 20;
/// A request that needs no more than this is not counted, so it is served however busy we are.
const FREE_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct Budgets {
    pub(super) requests: Arc<Budget>,
    /// Apart, as one file of unsent work can be larger than all the rest.
    pub(super) files: Arc<Budget>,
    /// Apart, as a slow reader holds its share for minutes.
    pub(super) streams: Arc<Budget>,
}

pub struct Budget {
    total_bytes: usize,
    user_bytes: usize,
    held_bytes: Mutex<HashMap<UserId, usize>>,
}

/// One request's part of a budget, until it is dropped. Keep it for as long as the body.
pub struct Claim {
    budget: Arc<Budget>,
    user: UserId,
    bytes: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            requests: Budget::new(TOTAL_BYTES, USER_BYTES),
            files: Budget::new(limits::UNSENT_FILE_BYTES, limits::UNSENT_FILE_BYTES),
            streams: Budget::new(TOTAL_BYTES, USER_BYTES),
        }
    }
}

impl Budget {
    fn new(total_bytes: usize, user_bytes: usize) -> Arc<Self> {
        Arc::new(Self {
            total_bytes,
            user_bytes,
            held_bytes: Mutex::default(),
        })
    }

    /// An empty one.
    pub fn claim(self: &Arc<Self>, user: UserId) -> Claim {
        Claim {
            budget: self.clone(),
            user,
            bytes: 0,
        }
    }

    fn held(&self) -> MutexGuard<'_, HashMap<UserId, usize>> {
        self.held_bytes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Claim {
    /// Says whether there is room. It never waits, as two that wait could each hold what the
    /// other needs.
    pub fn grow_to(&mut self, bytes: usize) -> bool {
        if bytes <= FREE_BYTES.max(self.bytes) {
            return true;
        }
        let (more, mut held) = (bytes - self.bytes, self.budget.held());
        let total: usize = held.values().sum();
        let own = held.entry(self.user).or_default();
        let has_room =
            total + more <= self.budget.total_bytes && *own + more <= self.budget.user_bytes;
        if has_room {
            *own += more;
            self.bytes = bytes;
        }
        has_room
    }

    pub fn release(&mut self) {
        if let Some(own) = self.budget.held().get_mut(&self.user) {
            *own -= std::mem::take(&mut self.bytes);
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.release();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use uuid::Uuid;

    #[test]
    fn each_user_has_a_share_of_the_total_and_small_requests_always_pass() {
        let budget = Budgets::default().requests;
        let claim = |user: usize, bytes| {
            let mut claim = budget.claim(UserId(Uuid::from_u128(user as u128)));
            claim.grow_to(bytes).then_some(claim)
        };
        let users = TOTAL_BYTES / USER_BYTES;
        let mut held = vec![claim(0, USER_BYTES).unwrap()];
        assert!(claim(0, FREE_BYTES + 1).is_none());
        held.extend((1..users).map(|user| claim(user, USER_BYTES).unwrap()));
        assert!(claim(users, FREE_BYTES + 1).is_none());
        assert!(claim(users, FREE_BYTES).is_some());
        held.pop();
        assert!(claim(users, USER_BYTES).is_some());
    }
}
