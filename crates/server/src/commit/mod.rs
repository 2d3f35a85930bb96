//! The one path by which jobs and records change. An intent's effect, receipt and feed rows commit
//! together.

mod batch;
mod decide;
mod direct;
mod facts;
mod group;
mod old_imports;
mod resent;
mod sites;
mod submission;

pub use batch::Batch;
pub use decide::Decision;
pub use direct::commit_intents;
pub use sites::Sites;
pub use submission::{Author, Entry, Submission};

use crate::store::{self, Store};
use group::attempt;
use jobsheet_protocol::Outcome;

/// A larger batch gains little from sharing a transaction, and would keep the others waiting.
const MOST_SHARING: usize = 100;

/// Decides `batch` in order, and returns the outcomes of the longest prefix that is now durable.
/// It stops short at a submission that is too new, or that cannot be stored.
pub async fn commit(
    store: &Store,
    author: Author,
    batch: &[Submission],
    now_ms: i64,
) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    // No intent is to blame for this, so a smaller part would only wait as long again.
    if let Err(error) = commit_into(&mut outcomes, store, author, batch, now_ms).await {
        tracing::error!(%error, "cannot take the counter lock");
    }
    outcomes
}

async fn commit_into(
    outcomes: &mut Vec<Outcome>,
    store: &Store,
    author: Author,
    batch: &[Submission],
    now_ms: i64,
) -> store::Result<()> {
    let open = |part: &[Submission]| Batch::new(author, part, now_ms);
    if (1..=MOST_SHARING).contains(&batch.len()) {
        let shared = store.batches.share(open(batch), || store.write(), attempt);
        if let Some(decided) = shared.await? {
            *outcomes = decided;
            return Ok(());
        }
    }
    let mut stride = batch.len();
    while let rest @ [first, ..] = &batch[outcomes.len()..] {
        let part = &rest[..stride.min(rest.len())];
        let alone = vec![open(part)];
        match attempt(store.write().await?, alone).await {
            Ok(decided) => {
                let decided = decided.concat();
                let has_stopped = decided.len() < part.len();
                outcomes.extend(decided);
                if has_stopped {
                    break;
                }
            }
            Err(_) if part.len() > 1 => stride = part.len() / 2,
            Err(error) => {
                tracing::error!(%error, intent = %first.id(), "cannot store an intent");
                break;
            }
        }
    }
    Ok(())
}
