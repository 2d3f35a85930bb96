//! Status changes: a visit's steps, and cancelling a job.

use super::Reducer;
use crate::{Event, Life, Rejection, Status, Step, VisitId};

impl Reducer<'_> {
    pub(super) fn step(&mut self, visit: VisitId, step: Step) -> Result<(), Rejection> {
        let status = self.own_visit(visit)?.status;
        let undoes_cancel =
            step == Step::Reopen && self.job.life != Life::Live && self.actor.role.is_office();
        let next = if undoes_cancel {
            Status::Scheduled
        } else {
            self.require_not_cancelled()?;
            let next = step.after(status);
            next.ok_or(Rejection::WrongStatus { status })?
        };
        self.record(Event::Step { visit, step })?;
        self.job.life = Life::Live;
        self.own_visit(visit)?.status = next;
        Ok(())
    }

    pub(super) fn cancel(&mut self, reason: &str) -> Result<(), Rejection> {
        self.require_office()?;
        self.require_not_cancelled()?;
        if !self.job.is_open() {
            let status = Status::Completed;
            return Err(Rejection::WrongStatus { status });
        }
        let reason = reason.to_owned();
        self.record(Event::Cancelled {
            reason: reason.clone(),
        })?;
        self.job.life = Life::Cancelled { reason };
        Ok(())
    }
}
