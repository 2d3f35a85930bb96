//! Finding the operations whose owners have gone, and giving each a new one.

use crate::{Handle, Host, Log, Operation, Records, State, Step, Task, Trouble, Wal};

const RECOVERY_LOCK: &str = "recovery";

/// Whether the caller has a handler that could move this task on from this step now.
pub type CanAdvance<'a> = &'a dyn Fn(&Task, Step) -> bool;

enum Remedy {
    Adopt(Task),
    GiveUp(Trouble),
}

impl<H: Host> Wal<H> {
    /// Takes over each operation that has no running owner and that the caller can advance. The
    /// caller then runs their handlers, outside the recovery lock, as some wait for the network.
    ///
    /// `records` is a recent read. If it shows nothing to do, this does no I/O at all.
    pub async fn recover(
        &self,
        records: &Records,
        can_advance: CanAdvance<'_>,
    ) -> Result<Vec<Handle<H>>, H::Error> {
        let mut due = Vec::new();
        for operation in records.unfinished() {
            let now_ms = self.0.now_ms();
            if remedy(&operation, can_advance, now_ms).is_none() {
                continue;
            }
            // No screen may come before a critical operation, even one that another tab has.
            let name = operation.lock_name();
            let lock = match operation.is_critical() {
                true => Some(self.0.lock(&name).await),
                false => self.0.try_lock(&name).await,
            };
            if lock.is_some() || operation.task().is_none() || operation.is_overdue(now_ms) {
                due.push((operation.id, name, lock));
            }
        }
        let mut handles = Vec::new();
        if due.is_empty() {
            return Ok(handles);
        }
        let _recovering = self.0.lock(RECOVERY_LOCK).await;
        let token = self.update(|log| Ok(log.claim_recovery())).await?;
        for (id, name, lock) in due {
            let treat = |log: &mut Log| {
                log.check_recovery(token)?;
                // Decide afresh: it may have moved on while this waited for a lock.
                let mut unfinished = log.records.unfinished().into_iter();
                let found = unfinished.find(|it| it.id == id && it.lock_name() == name);
                let Some(mut it) = found else { return Ok(None) };
                match remedy(&it, can_advance, log.now_ms) {
                    Some(Remedy::Adopt(task)) => log.adopt(&mut it).map(|()| Some((task, it))),
                    Some(Remedy::GiveUp(why)) => log.fail(&mut it, why).map(|()| None),
                    None => Ok(None),
                }
            };
            let adopted = self.update(treat).await?;
            handles.extend(adopted.map(|(task, operation)| self.handle(task, operation, lock)));
        }
        Ok(handles)
    }
}

/// A handler gets its turn however late it is, as a phone may have been off for days.
fn remedy(operation: &Operation, can_advance: CanAdvance, now_ms: i64) -> Option<Remedy> {
    if operation.state != State::Open || operation.is_newer() {
        return None;
    }
    let Some(task) = operation.task() else {
        return Some(Remedy::GiveUp(Trouble::Unknown));
    };
    if can_advance(&task, operation.step) {
        return Some(Remedy::Adopt(task));
    }
    // Asking for repair is left to whoever has the handler, and has tried it.
    let is_abandoned = task.kind().deadlines().given_up_as == State::Aborted;
    (is_abandoned && operation.is_expired(now_ms)).then_some(Remedy::GiveUp(Trouble::Expired))
}
