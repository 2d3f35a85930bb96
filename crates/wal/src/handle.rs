//! Running an operation: each call is one durable transaction.

use crate::{Fault, Host, Log, Operation, Outcome, Records, Refusal, State, Step, Task, Trouble};
use std::cell::Cell;

/// What else a transaction does to the device's records.
type Also<'a> = &'a dyn Fn(&mut Records);

/// Lets a test crash just before or just after an event is recorded.
macro_rules! crash_point {
    ($host:expr, $task:expr, $moment:literal, $event:expr) => {
        #[cfg(feature = "test-build")]
        $host
            .reach(&crate::crash::name($task.kind(), $moment, $event))
            .await;
    };
}

#[derive(Clone)]
pub struct Wal<H>(pub H);

/// The right to move one operation on, until someone takes it over.
pub struct Handle<H: Host> {
    wal: Wal<H>,
    task: Task,
    operation: Operation,
    /// Tells recovery that the owner is alive.
    _lock: Option<H::Lock>,
}

impl<H: Host> Wal<H> {
    /// Runs `change` in one transaction.
    pub async fn update<T>(
        &self,
        change: impl Fn(&mut Log) -> Result<T, Refusal>,
    ) -> Result<T, H::Error> {
        let (owner, value) = (self.0.owner(), Cell::new(None));
        let run = |records: &mut Records| {
            let (owner, now_ms) = (owner.as_str(), self.0.now_ms());
            value.set(Some(change(&mut Log {
                records,
                owner,
                now_ms,
            })?));
            Ok(())
        };
        self.0.update(&run).await?;
        Ok(value.take().expect("a transaction that commits has run"))
    }

    /// Records `task` before any of it is done. `also` may refuse it.
    pub async fn begin(
        &self,
        task: Task,
        also: &dyn Fn(&mut Records) -> Result<(), Refusal>,
    ) -> Result<Handle<H>, H::Error> {
        // First, so that recovery never sees the operation without a live owner.
        let lock_name = Operation::new(0, &task, 0).lock_name();
        let lock = self.0.try_lock(&lock_name).await;
        let begin = |log: &mut Log| also(log.records).and_then(|()| log.begin(&task));
        let operation = self.change(&begin).await?;
        crash_point!(self.0, task, "after", Step::Begun.name());
        Ok(self.handle(task, operation, lock))
    }

    /// Takes over the open operation with `task`'s key, even from a live owner, or begins one.
    pub async fn resume_or_begin(&self, task: Task) -> Result<Handle<H>, H::Error> {
        let key = task.key();
        let mut unfinished = self.0.read().await?.unfinished().into_iter();
        let Some(found) = unfinished.find(|it| it.key == key && it.state == State::Open) else {
            return self.begin(task, &|_| Ok(())).await;
        };
        let lock = self.0.try_lock(&found.lock_name()).await;
        let adopt = |log: &mut Log| {
            let mut operation = log.check(&found)?;
            log.adopt(&mut operation).map(|()| operation)
        };
        let operation = self.change(&adopt).await?;
        Ok(self.handle(task, operation, lock))
    }

    pub(crate) fn handle(
        &self,
        task: Task,
        operation: Operation,
        lock: Option<H::Lock>,
    ) -> Handle<H> {
        Handle {
            wal: self.clone(),
            task,
            operation,
            _lock: lock,
        }
    }

    /// [`Self::update`] for one operation, compiled once for all its callers.
    pub(crate) async fn change(
        &self,
        change: &dyn Fn(&mut Log) -> Result<Operation, Refusal>,
    ) -> Result<Operation, H::Error> {
        self.update(change).await
    }
}

impl<H: Host> Handle<H> {
    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn id(&self) -> u32 {
        self.operation.id
    }

    /// The last step that was recorded. The next may have taken effect too, so each step must
    /// be safe to do again.
    pub fn step(&self) -> Step {
        self.operation.step
    }

    pub fn is_critical(&self) -> bool {
        self.operation.is_critical()
    }

    pub async fn record(&mut self, step: Step) -> Result<(), H::Error> {
        self.record_with(step, &|_| ()).await
    }

    pub async fn record_with(&mut self, step: Step, also: Also<'_>) -> Result<(), H::Error> {
        crash_point!(self.wal.0, self.task, "before", step.name());
        self.write(&|log, it| log.step(it, step), also).await?;
        crash_point!(self.wal.0, self.task, "after", step.name());
        Ok(())
    }

    pub async fn commit_with(&mut self, also: Also<'_>) -> Result<(), H::Error> {
        crash_point!(self.wal.0, self.task, "before", State::Committed.name());
        let commit = |log: &mut Log, it: &mut _| log.finish(it, Outcome::Committed);
        self.write(&commit, also).await?;
        crash_point!(self.wal.0, self.task, "after", State::Committed.name());
        Ok(())
    }

    pub async fn commit(&mut self) -> Result<(), H::Error> {
        self.commit_with(&|_| ()).await
    }

    /// Only for an operation whose steps have been undone, or leave nothing but a payload.
    pub async fn abort(&mut self, why: Trouble) -> Result<(), H::Error> {
        let abort = |log: &mut Log, it: &mut _| log.finish(it, Outcome::Aborted(why));
        self.write(&abort, &|_| ()).await
    }

    /// Lets go of the operation. If `outcome` is a failure, notes it for the next owner.
    pub async fn release(mut self, outcome: Result<(), H::Error>) -> Result<(), H::Error> {
        if let Some(why) = outcome.as_ref().err().and_then(Fault::trouble) {
            // With no note, the operation is still open and is still recovered.
            let _ = self.write(&|log, it| log.fail(it, why), &|_| ()).await;
        }
        outcome
    }

    async fn write(
        &mut self,
        change: &dyn Fn(&mut Log, &mut Operation) -> Result<(), Refusal>,
        also: Also<'_>,
    ) -> Result<(), H::Error> {
        let fenced = |log: &mut Log| {
            let mut operation = log.check(&self.operation)?;
            change(log, &mut operation)?;
            also(log.records);
            Ok(operation)
        };
        self.operation = self.wal.change(&fenced).await?;
        Ok(())
    }
}
