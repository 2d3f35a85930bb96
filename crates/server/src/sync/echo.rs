//! Not sending a device the jobs that it has just sent.

use crate::commit::Submission;
use jobsheet_domain::{IntentId, UserId, as_raised};
use jobsheet_protocol::{Outcome, Receipt};
use serde_json::value::RawValue;
use std::collections::{BTreeSet, HashSet};

/// Drops each job that is, to the byte, what the device will make of an applied creation in
/// `batch`. So it does not matter who else has touched the job, or whether this is a repeat.
pub fn omit(
    jobs: &mut Vec<Box<RawValue>>,
    user: UserId,
    batch: &[Submission],
    receipts: &[Receipt],
) {
    let applied = receipts.iter().filter(|it| it.outcome == Outcome::Applied);
    let applied: HashSet<IntentId> = applied.map(|it| it.id).collect();
    let intents = batch.iter().filter_map(Submission::intent);
    let intents = intents.filter(|it| applied.contains(&it.id));
    let raised = intents.filter_map(|it| as_raised(it, user));
    // Two jobs differ at their ids, which come first. A hash would read each to its end.
    let known: BTreeSet<String> = raised.flat_map(|it| serde_json::to_string(&it)).collect();
    jobs.retain(|job| !known.contains(job.get()));
}
