//! Sharing one transaction, and so one flush, among the writes that wait for the lock.

use super::Result;
use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tokio::sync::oneshot;

/// In one transaction, so that the first to arrive is not held up for long.
const MOST_TASKS: usize = 64;

pub struct Queue<Task, Answer>(Mutex<VecDeque<Waiting<Task, Answer>>>);

/// The sender is dropped if the group fails.
type Waiting<Task, Answer> = (Task, oneshot::Sender<Answer>);

impl<Task, Answer> Default for Queue<Task, Answer> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Task, Answer> Queue<Task, Answer> {
    /// Whoever gets the `lock` first has `run` commit the others' tasks too. Gives `None` if the
    /// group failed, whichever task was to blame, and an error if the lock could not be had.
    pub async fn share<Lock, Locking, Running>(
        &self,
        task: Task,
        lock: impl Fn() -> Locking,
        run: impl Fn(Lock, Vec<Task>) -> Running,
    ) -> Result<Option<Answer>>
    where
        Locking: Future<Output = Result<Lock>>,
        Running: Future<Output = Result<Vec<Answer>>>,
    {
        let (sender, mut answered) = oneshot::channel();
        self.wanted().push_back((task, sender));
        loop {
            let lock = tokio::select! {
                biased;
                answer = &mut answered => return Ok(answer.ok()),
                lock = lock() => lock?,
            };
            let (tasks, senders) = self.take_oldest();
            let answers = run(lock, tasks).await.unwrap_or_default();
            for (sender, answer) in senders.into_iter().zip(answers) {
                // Its request may have gone.
                let _ = sender.send(answer);
            }
        }
    }

    fn take_oldest(&self) -> (Vec<Task>, Vec<oneshot::Sender<Answer>>) {
        let mut queue = self.wanted();
        let count = queue.len().min(MOST_TASKS);
        let oldest = queue.drain(..count);
        oldest.filter(|(_, sender)| !sender.is_closed()).unzip()
    }

    /// Without those at the front that have given up, which would pile up while the lock is away.
    fn wanted(&self) -> MutexGuard<'_, VecDeque<Waiting<Task, Answer>>> {
        let mut queue = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while queue.pop_front_if(|(_, it)| it.is_closed()).is_some() {}
        queue
    }
}
