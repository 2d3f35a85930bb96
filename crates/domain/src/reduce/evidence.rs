//! Notes, parts and photos. None is refused because the job moved: it is flagged instead.

use super::{Actor, Checked, Reducer, merge};
use crate::{
    Details, Edit, Event, EvidenceId, Flag, Images, Intent, Job, Life, Part, Photo, Quantity,
    Rejection, Stamp, Swap, Visit, VisitId,
};

/// What stands in for a job that has not been created.
pub(super) fn placeholder(intent: &Intent, actor: Actor) -> Job {
    let id = intent.unit.job();
    Job {
        id,
        life: Life::Missing,
        created: Stamp {
            by: actor.user,
            done_ms: intent.done_ms,
            flag: None,
            is_accepted: false,
        },
        details: Details::default(),
        place: None,
        is_urgent: false,
        extras: Vec::new(),
        visits: vec![Visit::blank(id.first_visit())],
        checklists: Vec::new(),
        timeline: Vec::new(),
    }
}

impl Reducer<'_> {
    pub(super) fn flag(&self) -> Option<Flag> {
        if !self.intent.action.is_evidence() {
            return None;
        }
        match self.job.life {
            Life::Missing => Some(Flag::UnknownJob),
            Life::Deleted => Some(Flag::Deleted),
            _ if self.actor.role.is_office() => None,
            Life::Cancelled { .. } => Some(Flag::Cancelled),
            Life::Live => {
                (!self.is_in_charge() || self.has_handed_over()).then_some(Flag::Reassigned)
            }
        }
    }

    /// Whether the return that followed the actor's last visit is now someone else's. It may have
    /// been theirs, and they keep the job for the sake of that earlier visit.
    fn has_handed_over(&self) -> bool {
        let mut visits = self.job.visits.iter();
        let last = visits.rfind(|visit| visit.engineer == Some(self.actor.user));
        let ending = last.and_then(|last| self.job.ending(last.id));
        let next = ending.and_then(|ending| self.job.visit(VisitId(ending.id.0)));
        next.is_some_and(|next| next.engineer.is_some())
    }

    pub(super) fn add_note(&mut self, text: &str) -> Checked {
        let Actor { user, role, .. } = self.actor;
        self.record(Event::Note {
            text: text.into(),
            is_internal: role.is_office() && !self.job.has_engineer(user),
        })
    }

    pub(super) fn edit_note(&mut self, note: EvidenceId, swap: &Swap<String>) -> Checked {
        self.amend(note, &|event| match event {
            Event::Note { text, .. } => {
                merge(text, swap, |swap| Edit::Note { note, swap }).map(drop)
            }
            _ => Err(Rejection::Gone),
        })
    }

    pub(super) fn edit_caption(&mut self, photo: EvidenceId, swap: &Swap<String>) -> Checked {
        let edit = |swap| Edit::Caption { photo, swap };
        self.amend(photo, &|event| match event {
            Event::Photo { photo, .. } => merge(&mut photo.caption, swap, edit).map(drop),
            _ => Err(Rejection::Gone),
        })
    }

    pub(super) fn remove(&mut self, evidence: EvidenceId) -> Checked {
        if let Some(at) = self.changeable(evidence)? {
            self.job.timeline.remove(at);
        }
        Ok(())
    }

    pub(super) fn add_part(&mut self, part: &Part, quantity: Quantity) -> Checked {
        let takes_back = quantity < Quantity::ZERO && self.job.life != Life::Missing;
        if takes_back && self.job.quantity_of(part) + quantity < Quantity::ZERO {
            return Err(Rejection::BelowZero);
        }
        let part = part.clone();
        self.record(Event::Part { part, quantity })
    }

    pub(super) fn add_photo(&mut self, photo: &Photo) -> Checked {
        self.record(Event::Photo {
            photo: Box::new(photo.clone()),
            is_stored: false,
        })?;
        if let Some(at) = photo.item {
            self.revive(at.checklist);
        }
        Ok(())
    }

    /// The photo may have been removed meanwhile, which is no fault of this intent's.
    pub(super) fn mark_stored(&mut self, images: &Images) -> Checked {
        for happening in &mut self.job.timeline {
            if let Event::Photo { photo, is_stored } = &mut happening.event {
                *is_stored |= photo.images == *images;
            }
        }
        Ok(())
    }

    pub(super) fn accept(&mut self, seen: &[Stamp]) -> Checked {
        if self.job.life == Life::Missing && self.job.stamps().next().is_none() {
            return Err(Rejection::UnknownJob);
        }
        let Job {
            timeline,
            checklists,
            ..
        } = &mut *self.job;
        let answers = checklists.iter_mut().flat_map(|list| &mut list.answers);
        let happenings = timeline.iter_mut().map(|happening| &mut happening.stamp);
        for stamp in happenings.chain(answers.map(|answer| &mut answer.stamp)) {
            stamp.is_accepted |= stamp.awaits_office() && seen.contains(stamp);
        }
        Ok(())
    }

    /// Changes a piece of evidence, and flags it if the job has moved.
    pub(super) fn amend(
        &mut self,
        evidence: EvidenceId,
        change: &dyn Fn(&mut Event) -> Checked,
    ) -> Checked {
        let flag = self.flag();
        let at = self.changeable(evidence)?.ok_or(Rejection::Gone)?;
        let happening = &mut self.job.timeline[at];
        change(&mut happening.event)?;
        happening.stamp.flag = happening.stamp.flag.or(flag);
        happening.stamp.is_accepted &= flag.is_none();
        Ok(())
    }

    /// Where it is in the timeline. Notes and photos are their author's. The office may also put
    /// time right. Nothing else changes, and least of all a signature.
    fn changeable(&self, evidence: EvidenceId) -> Result<Option<usize>, Rejection> {
        let timeline = &self.job.timeline;
        let Some(at) = timeline.iter().rposition(|it| it.id == evidence) else {
            return Ok(None);
        };
        let is_own = timeline[at].stamp.by == self.actor.user;
        let may_change = match timeline[at].event {
            Event::Note { .. } | Event::Photo { .. } => is_own,
            Event::Time(_) => is_own || self.actor.role.is_office(),
            _ => false,
        };
        may_change.then_some(Some(at)).ok_or(Rejection::NotAllowed)
    }
}
