//! The places at which a test can crash a test build. A release has none of this.

use crate::{Kind, State};

/// The points that are not beside a record of the log. Each begins with its scenario's name.
const WITHIN_STEPS: [&str; 9] = [
    "promotion.file-stored",
    "promotion.before-clean-up",
    "rollback.before-aborted",
    "rollback.after-aborted",
    "migration.before-upgrade",
    "migration.after-upgrade",
    "file-write.chunk-written",
    "send.after-sealed",
    "send.before-settled",
];

/// Every point: those above, and both sides of every step and commit of every operation.
pub fn points() -> Vec<String> {
    let mut points = Vec::from(WITHIN_STEPS.map(String::from));
    for kind in Kind::ALL {
        let steps = kind.steps().iter().map(|step| step.name());
        for (at, event) in steps.chain([State::Committed.name()]).enumerate() {
            // Before an operation has begun there is nothing to recover.
            points.extend((at > 0).then(|| name(kind, "before", event)));
            points.push(name(kind, "after", event));
        }
    }
    points
}

pub(crate) fn name(kind: Kind, moment: &str, event: &str) -> String {
    format!("{}.{moment}-{event}", kind.name())
}
