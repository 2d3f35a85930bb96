//! Keeps the log bounded. Only finished operations are ever touched.

use crate::{Log, State, lease, task::DAY_MS};

/// These keep their trails, for the trace.
const WHOLE: Retention = Retention {
    operations: 10,
    age_ms: 7 * DAY_MS,
};
/// These keep at least their keys, so that a late duplicate is still refused.
const REMEMBERED: Retention = Retention {
    operations: 50,
    age_ms: 30 * DAY_MS,
};

struct Retention {
    operations: usize,
    age_ms: u64,
}

impl Log<'_> {
    /// Runs whenever an operation finishes, so the bound holds after every transaction.
    pub fn compact(&mut self) {
        for (later, mut operation) in self.records.finished().into_iter().rev().enumerate() {
            let age_ms = self.now_ms.abs_diff(operation.touched_ms);
            let is_past = |kept: Retention| later >= kept.operations || age_ms > kept.age_ms;
            if operation.is_newer() {
                continue;
            } else if is_past(REMEMBERED) {
                operation.erase(self.records);
            } else if is_past(WHOLE) && operation.state.may_become(State::Compacted) {
                operation.compact();
                operation.store(self.records);
            }
        }
        lease::drop_expired(self.records, self.now_ms);
    }
}
