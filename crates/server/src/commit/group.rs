//! Sharing one transaction, and so one flush, among the small batches that wait for the lock.

use super::{Author, Submission, stage};
use crate::store::{self, Store, history::Writing};
use jobsheet_protocol::Outcome;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::oneshot;

/// A larger batch gains little from company, and would keep it waiting.
pub const MOST_SUBMISSIONS: usize = 100;
/// In one transaction, so that the first to arrive is not held up for long.
const MOST_BATCHES: usize = 64;

#[derive(Default)]
pub struct Queue(Mutex<Vec<Waiting>>);

struct Waiting {
    author: Author,
    batch: Vec<Submission>,
    now_ms: i64,
    /// Dropped if the group fails.
    answer: oneshot::Sender<Vec<Outcome>>,
}

/// Whoever gets the lock first commits for the others too. Gives `None` if the group could not be
/// stored, whichever batch was to blame, and an error if the lock could not be had.
pub async fn commit(
    store: &Store,
    author: Author,
    batch: &[Submission],
    now_ms: i64,
) -> store::Result<Option<Vec<Outcome>>> {
    let (answer, mut answered) = oneshot::channel();
    store.waiting.join(Waiting {
        author,
        batch: batch.to_vec(),
        now_ms,
        answer,
    });
    loop {
        let writing = tokio::select! {
            biased;
            outcomes = &mut answered => return Ok(outcomes.ok()),
            writing = store.write() => writing?,
        };
        let group = store.waiting.take_group();
        if let Ok(decided) = attempt(writing, &group).await {
            for (waiting, outcomes) in group.into_iter().zip(decided) {
                // If its request has gone, a repeat will get the receipts.
                let _ = waiting.answer.send(outcomes);
            }
        }
    }
}

async fn attempt(mut writing: Writing<'_>, group: &[Waiting]) -> store::Result<Vec<Vec<Outcome>>> {
    let mut decided = Vec::new();
    for it in group {
        decided.push(stage(&mut writing, it.author, &it.batch, it.now_ms).await?);
    }
    writing.finish().await?;
    Ok(decided)
}

impl Waiting {
    fn is_wanted(&self) -> bool {
        !self.answer.is_closed()
    }
}

impl Queue {
    fn join(&self, waiting: Waiting) {
        let mut queue = self.lock();
        // Or they would pile up for as long as the lock cannot be had.
        queue.retain(Waiting::is_wanted);
        queue.push(waiting);
    }

    /// The oldest batches whose senders still wait for them.
    fn take_group(&self) -> Vec<Waiting> {
        let mut queue = self.lock();
        queue.retain(Waiting::is_wanted);
        let count = queue.len().min(MOST_BATCHES);
        queue.drain(..count).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Waiting>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
