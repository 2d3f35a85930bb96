//! Status changes: a visit's steps, and cancelling a job.

use super::{Checked, Reducer};
use crate::{Checklist, Completion, Event, Life, Rejection, Status, Step, Visit, VisitId};

impl Reducer<'_> {
    pub(super) fn step(&mut self, visit: VisitId, step: Step) -> Checked {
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
        match step {
            Step::Complete => self.require_answers(visit)?,
            Step::Stop(_) => self.has_room_for_visit()?,
            _ => {}
        }
        let ending = self.job.ending(visit).map(|ending| ending.id);
        self.record(Event::Step { visit, step })?;
        self.job.life = Life::Live;
        self.own_visit(visit)?.status = next;
        match (step, ending) {
            (Step::Stop(_), _) => self.raise_return(visit),
            (Step::Reopen, Some(ending)) => self.take_back_return(visit, VisitId(ending.0)),
            _ => {}
        }
        Ok(())
    }

    /// Undoes any cancellation, and gives the visit back to the engineer who did it.
    pub(super) fn complete_after_all(
        &mut self,
        Completion { visit, engineer }: Completion,
    ) -> Checked {
        match self.job.life {
            Life::Deleted => return Err(Rejection::Deleted),
            Life::Missing => return Err(Rejection::UnknownJob),
            Life::Live | Life::Cancelled { .. } => {}
        }
        (self.actor.people.get(engineer)).ok_or(Rejection::UnknownEngineer)?;
        let status = self.visit_mut(visit)?.status;
        if status.is_over() {
            return Err(Rejection::WrongStatus { status });
        }
        self.require_answers(visit)?;
        let step = Step::Complete;
        self.record(Event::Step { visit, step })?;
        self.job.life = Life::Live;
        let visit = self.visit_mut(visit)?;
        (visit.engineer, visit.status) = (Some(engineer), Status::Completed);
        Ok(())
    }

    /// In the same intent, so that unfinished work can never drop off the office's list.
    fn raise_return(&mut self, after: VisitId) {
        let id = self.intent.id.into();
        self.job.visits.push(Visit::blank(id));
        self.carry_over(after, id);
    }

    /// Undoes [`Self::raise_return`], unless someone has already planned the return.
    fn take_back_return(&mut self, reopened: VisitId, id: VisitId) {
        if self.job.visit(id) != Some(&Visit::blank(id)) {
            return;
        }
        self.job.visits.retain(|visit| visit.id != id);
        for at in 0..self.job.checklists.len() {
            let list = &self.job.checklists[at];
            if list.visit != id {
                continue;
            }
            let is_original = |it: &Checklist| it.id.copy_for(id, 0) == list.id;
            let is_copy = !self.job.has_begun(list) && self.job.live_checklists().any(is_original);
            let list = &mut self.job.checklists[at];
            (list.visit, list.is_dropped) = (reopened, list.is_dropped || is_copy);
        }
    }

    pub(super) fn cancel(&mut self, reason: &str) -> Checked {
        self.actor.require_office()?;
        self.require_not_cancelled()?;
        if let Some(&Visit { status, .. }) = self.job.current_visit()
            && status.is_over()
        {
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
