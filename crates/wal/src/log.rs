//! The changes that can be made to the log, each inside the caller's transaction.

use crate::{Operation, Outcome, Record, Records, State, Step, Task, Trace, Trouble};
use serde::{Deserialize, Serialize};

/// An operation that is retried for a week keeps only its latest records.
const TRAIL_RECORDS: usize = 12;

/// Why the log would not take a change. The transaction must then write nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Another operation has this idempotency key.
    Duplicate,
    /// Someone else has taken over, or finished it.
    Stale,
    /// The state or step cannot follow the current one.
    InvalidTransition,
    /// It is a newer build's.
    Newer,
}

#[derive(Default, Serialize, Deserialize)]
struct Head {
    last_id: u32,
    /// The fencing token of recovery itself.
    recovery: u32,
}

impl Record for Head {
    const KEY: &'static str = "wal/head";
}

/// The log as one owner changes it at one moment.
pub struct Log<'a> {
    pub records: &'a mut Records,
    pub owner: &'a str,
    pub now_ms: i64,
}

impl Log<'_> {
    pub(crate) fn begin(&mut self, task: &Task) -> Result<Operation, Refusal> {
        let key = task.key();
        let mut holders = self.records.unfinished();
        if !task.kind().is_repeatable() {
            holders.extend(self.records.finished());
        }
        // An aborted operation had no lasting effect, so its key is free again.
        let holds = |it: &Operation| !it.state.is_finished() || it.trouble.is_none();
        if holders.iter().any(|it| it.key == key && holds(it)) {
            return Err(Refusal::Duplicate);
        }
        let highest = self.records.highest_id();
        let id = self.records.edit(|head: &mut Head| {
            head.last_id = head.last_id.max(highest).wrapping_add(1);
            head.last_id
        });
        let mut operation = Operation::new(id, task, self.now_ms);
        operation.fence = 1;
        operation.owner = self.owner.into();
        self.reach(&mut operation, Step::Begun)?;
        Ok(operation)
    }

    /// The operation as it is stored, if `held` is still its owner's copy.
    pub(crate) fn check(&self, held: &Operation) -> Result<Operation, Refusal> {
        // The key too, as ids begin again if the database is cleared.
        let token = |it: &Operation| (it.id, it.fence, it.state);
        let mut stored = self.records.unfinished().into_iter();
        let found = stored.find(|it| token(it) == token(held) && it.key == held.key);
        found.ok_or(Refusal::Stale)
    }

    /// Records the next step.
    pub(crate) fn step(&mut self, operation: &mut Operation, step: Step) -> Result<(), Refusal> {
        let steps = operation.task().map_or(&[][..], |task| task.kind().steps());
        let follows = steps.windows(2).any(|pair| pair == [operation.step, step]);
        if !follows || operation.state != State::Open {
            return Err(Refusal::InvalidTransition);
        }
        self.reach(operation, step)
    }

    /// Becomes its owner, whoever was before.
    pub(crate) fn adopt(&mut self, operation: &mut Operation) -> Result<(), Refusal> {
        if operation.state != State::Open {
            return Err(Refusal::InvalidTransition);
        }
        operation.fence = operation.fence.wrapping_add(1);
        operation.owner = self.owner.into();
        self.note(operation, "taken over")
    }

    /// Only an operation that has taken all its steps can commit.
    pub fn finish(&mut self, operation: &mut Operation, outcome: Outcome) -> Result<(), Refusal> {
        let last = operation.task().and_then(|task| task.kind().steps().last());
        match outcome {
            Outcome::Committed if last != Some(&operation.step) => Err(Refusal::InvalidTransition),
            Outcome::Committed => self.transition(operation, State::Committed, None),
            Outcome::Aborted(why) => self.transition(operation, State::Aborted, Some(why)),
        }
    }

    /// It stays open, as its steps may have taken effect, unless trying again cannot help.
    pub(crate) fn fail(&mut self, operation: &mut Operation, why: Trouble) -> Result<(), Refusal> {
        let given_up_as = operation.task().map(|t| t.kind().deadlines().given_up_as);
        let state = match given_up_as {
            Some(_) if why == Trouble::Damaged => State::RepairRequired,
            Some(state) if operation.is_expired(self.now_ms) => state,
            Some(_) => {
                operation.trouble = Some(why);
                return self.note(operation, "failed");
            }
            None => State::RepairRequired,
        };
        self.transition(operation, state, Some(why))
    }

    /// Gives a repair-required operation back to recovery.
    pub fn reopen(&mut self, operation: &mut Operation) -> Result<(), Refusal> {
        self.transition(operation, State::Open, None)
    }

    /// Voids whoever was recovering before, and gives the new token.
    pub(crate) fn claim_recovery(&mut self) -> u32 {
        self.records.edit(|head: &mut Head| {
            head.recovery = head.recovery.wrapping_add(1);
            head.recovery
        })
    }

    pub(crate) fn check_recovery(&self, token: u32) -> Result<(), Refusal> {
        let holds = self
            .records
            .get()
            .is_some_and(|head: Head| head.recovery == token);
        holds.then_some(()).ok_or(Refusal::Stale)
    }

    fn reach(&mut self, operation: &mut Operation, step: Step) -> Result<(), Refusal> {
        (operation.step, operation.trouble) = (step, None);
        self.note(operation, step.name())?;
        if !operation.task().is_some_and(|t| t.kind().supersedes()) {
            return Ok(());
        }
        for mut other in self.records.unfinished() {
            let is_rival = other.type_name() == operation.type_name() && other.step == step;
            if is_rival && other.id != operation.id && !other.is_newer() {
                self.finish(&mut other, Outcome::Aborted(Trouble::Superseded))?;
            }
        }
        Ok(())
    }

    fn transition(
        &mut self,
        operation: &mut Operation,
        state: State,
        trouble: Option<Trouble>,
    ) -> Result<(), Refusal> {
        if !operation.state.may_become(state) {
            return Err(Refusal::InvalidTransition);
        }
        // A handle from before a repair must not come back to life with it.
        operation.fence += u32::from(state == State::Open);
        (operation.state, operation.trouble) = (state, trouble);
        self.note(operation, state.name())?;
        if state.is_finished() {
            self.compact();
        }
        Ok(())
    }

    fn note(&mut self, operation: &mut Operation, event: &str) -> Result<(), Refusal> {
        if operation.is_newer() {
            return Err(Refusal::Newer);
        }
        operation.touched_ms = self.now_ms;
        if operation.trail.len() >= TRAIL_RECORDS {
            operation.trail.remove(0);
        }
        operation.trail.push(Trace {
            event: event.into(),
            at_ms: self.now_ms,
            owner: self.owner.into(),
            fence: operation.fence,
        });
        operation.store(self.records);
        Ok(())
    }
}
