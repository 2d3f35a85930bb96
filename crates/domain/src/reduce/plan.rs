//! Raising, editing, assigning, rescheduling and deleting jobs.

use super::{Reducer, merge};
use crate::{Edit, Field, Life, NewJob, Rejection, Schedule, Status, Swap, UserId, Visit, VisitId};

impl Reducer<'_> {
    /// Fills in the placeholder, keeping any evidence that got here first.
    pub(super) fn create(&mut self, new: &NewJob) -> Result<(), Rejection> {
        if self.job.life != Life::Missing {
            return Err(Rejection::IdReused);
        }
        if new.engineer != Some(self.actor.user) {
            self.require_office()?;
        }
        let id = self.job.id.first_visit();
        let early = self.job.visits.drain(..).find(|visit| visit.id == id);
        self.job.visits.push(Visit {
            engineer: new.engineer,
            schedule: new.schedule,
            checklist: new.checklist.clone(),
            ..early.unwrap_or_else(|| Visit::blank(id))
        });
        self.job.life = Life::Live;
        self.job.created = self.stamp();
        self.job.details = new.details.clone();
        Ok(())
    }

    pub(super) fn edit_detail(
        &mut self,
        field: Field,
        swap: &Swap<String>,
    ) -> Result<(), Rejection> {
        let value = self.job.details.get_mut(field);
        merge(value, swap, |swap| Edit::Detail { field, swap }).map(drop)
    }

    pub(super) fn assign(
        &mut self,
        visit: VisitId,
        swap: &Swap<Option<UserId>>,
    ) -> Result<(), Rejection> {
        self.require_office()?;
        let open = self.open_visit(visit)?;
        if merge(&mut open.engineer, swap, |swap| Edit::Assign {
            visit,
            swap,
        })? {
            // The new engineer is not on site just because the last one was.
            open.status = Status::Scheduled;
        }
        Ok(())
    }

    pub(super) fn reschedule(
        &mut self,
        visit: VisitId,
        swap: &Swap<Option<Schedule>>,
    ) -> Result<(), Rejection> {
        let schedule = &mut self.open_visit(visit)?.schedule;
        merge(schedule, swap, |swap| Edit::Reschedule { visit, swap }).map(drop)
    }

    /// Deleting is for mistakes, so it never hides another person's work.
    pub(super) fn delete(&mut self) -> Result<(), Rejection> {
        let user = self.actor.user;
        if self.job.created.by != user {
            self.require_office()?;
        }
        if self.job.life != Life::Deleted && self.job.stamps().any(|stamp| stamp.by != user) {
            return Err(Rejection::WorkedOn);
        }
        self.job.life = Life::Deleted;
        Ok(())
    }

    fn open_visit(&mut self, id: VisitId) -> Result<&mut Visit, Rejection> {
        self.require_not_cancelled()?;
        let visit = self.own_visit(id)?;
        match visit.status {
            status @ Status::Completed => Err(Rejection::WrongStatus { status }),
            _ => Ok(visit),
        }
    }
}
