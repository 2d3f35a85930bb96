//! Raising, editing, planning and deleting jobs and their visits.

use super::{Checked, Reducer, has_room, merge};
use crate::{
    Edit, Event, Field, Life, NewJob, Place, Rejection, Schedule, Status, Subject, Swap, UserId,
    Visit, VisitId, limits,
};

impl Reducer<'_> {
    /// Fills in the placeholder, keeping any evidence that got here first.
    pub(super) fn create(&mut self, new: &NewJob) -> Checked {
        if self.job.life != Life::Missing {
            return Err(Rejection::IdReused);
        }
        if new.engineer != Some(self.actor.user) || new.is_urgent {
            self.actor.require_office()?;
        }
        self.require_site()?;
        let id = self.job.id;
        self.job.visits = vec![Visit {
            engineer: new.engineer,
            schedule: new.schedule,
            ..Visit::blank(id.first_visit())
        }];
        if let Some(form) = &new.checklist {
            self.put_checklist(id.first_checklist(), id.first_visit(), form.clone());
        }
        self.job.life = Life::Live;
        self.job.created = self.stamp();
        self.job.details = new.details.clone();
        self.job.place = new.place;
        self.job.is_urgent = new.is_urgent;
        self.job.extras = new.extras.clone();
        Ok(())
    }

    pub(super) fn edit_detail(&mut self, field: Field, swap: &Swap<String>) -> Checked {
        let value = self.job.details.get_mut(field);
        merge(value, swap, |swap| Edit::Detail { field, swap }).map(drop)
    }

    pub(super) fn edit_place(&mut self, swap: &Swap<Option<Place>>) -> Checked {
        self.require_site()?;
        merge(&mut self.job.place, swap, |swap| Edit::Place { swap }).map(drop)
    }

    pub(super) fn edit_urgency(&mut self, swap: &Swap<bool>) -> Checked {
        self.actor.require_office()?;
        merge(&mut self.job.is_urgent, swap, |swap| Edit::Urgent { swap }).map(drop)
    }

    /// A job brings its site to the engineer's phone, so they cannot name just any.
    fn require_site(&self) -> Checked {
        let site = self.intent.action.site();
        if site.is_none() || site == self.job.site() || self.actor.has_held_site {
            return Ok(());
        }
        self.actor.require_office()
    }

    pub(super) fn assign(&mut self, visit: VisitId, swap: &Swap<Option<UserId>>) -> Checked {
        // An engineer may take on their job's return visit, if no one else has.
        if (swap.from, swap.to) != (None, Some(self.actor.user)) {
            self.actor.require_office()?;
        }
        self.require_open(visit)?;
        let open = self.visit_mut(visit)?;
        if merge(&mut open.engineer, swap, |swap| Edit::Assign {
            visit,
            swap,
        })? {
            // The new engineer is not on site just because the last one was.
            open.status = Status::Scheduled;
        }
        Ok(())
    }

    pub(super) fn reschedule(&mut self, visit: VisitId, swap: &Swap<Option<Schedule>>) -> Checked {
        self.require_open(visit)?;
        let schedule = &mut self.own_visit(visit)?.schedule;
        merge(schedule, swap, |swap| Edit::Reschedule { visit, swap }).map(drop)
    }

    pub(super) fn add_visit(
        &mut self,
        engineer: Option<UserId>,
        schedule: Option<Schedule>,
    ) -> Checked {
        self.actor.require_office()?;
        self.require_not_cancelled()?;
        self.has_room_for_visit()?;
        self.job.visits.push(Visit {
            engineer,
            schedule,
            ..Visit::blank(self.intent.id.into())
        });
        Ok(())
    }

    /// Its checklists go with it, apart from any that someone has begun.
    pub(super) fn drop_visit(&mut self, id: VisitId) -> Checked {
        self.actor.require_office()?;
        self.require_open(id)?;
        let mut events = self.job.timeline.iter().map(|it| &it.event);
        if self.job.visits.len() == 1
            || events.any(|event| matches!(event, Event::Step { visit, .. } if *visit == id))
        {
            return Err(Rejection::InUse);
        }
        self.job.visits.retain(|visit| visit.id != id);
        for at in 0..self.job.checklists.len() {
            let list = &self.job.checklists[at];
            let goes = list.visit == id && !self.job.has_begun(list);
            self.job.checklists[at].is_dropped |= goes;
        }
        Ok(())
    }

    /// Deleting is for mistakes, so it never hides another person's work.
    pub(super) fn delete(&mut self) -> Checked {
        let user = self.actor.user;
        if self.job.created.by != user {
            self.actor.require_office()?;
        }
        if self.job.life != Life::Deleted && self.job.stamps().any(|stamp| stamp.by != user) {
            return Err(Rejection::WorkedOn);
        }
        self.job.life = Life::Deleted;
        Ok(())
    }

    pub(super) fn has_room_for_visit(&self) -> Checked {
        has_room(Subject::Visits, self.job.visits.len(), limits::JOB_VISITS)
    }

    fn require_open(&self, id: VisitId) -> Checked {
        self.require_not_cancelled()?;
        match self.job.visit(id).ok_or(Rejection::Gone)?.status {
            status if status.is_over() => Err(Rejection::WrongStatus { status }),
            _ => Ok(()),
        }
    }
}
