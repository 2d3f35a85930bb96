//! Checklists and their answers.

use super::{Checked, Reducer, has_room};
use crate::{
    Answer, Checklist, ChecklistId, Flag, Form, ItemRef, Rejection, Subject, Value, VisitId, limits,
};

impl Reducer<'_> {
    /// Evidence, so that the answers which follow it keep their questions.
    pub(super) fn add_checklist(&mut self, visit: VisitId, form: &Form) -> Checked {
        let id = self.intent.id.into();
        if self.job.checklist(id).is_none() {
            self.has_room_for_checklist()?;
        }
        self.put_checklist(id, visit, form.clone());
        Ok(())
    }

    /// Keeps any answers that got here first.
    pub(super) fn put_checklist(&mut self, id: ChecklistId, visit: VisitId, form: Form) {
        let lists = &mut self.job.checklists;
        let early = lists.iter().position(|list| list.id == id);
        let answers = early.map(|at| lists.remove(at).answers);
        lists.push(Checklist {
            id,
            visit,
            added_by: self.actor.user,
            form,
            answers: answers.unwrap_or_default(),
            is_dropped: false,
        });
    }

    /// An engineer who could drop the office's checklist could skip its required items.
    pub(super) fn drop_checklist(&mut self, id: ChecklistId) -> Checked {
        let list = self.job.checklist(id).ok_or(Rejection::Gone)?;
        if list.added_by != self.actor.user {
            self.actor.require_office()?;
        }
        if self.job.has_begun(list) {
            return Err(Rejection::InUse);
        }
        self.checklist_mut(id)?.is_dropped = true;
        Ok(())
    }

    pub(super) fn answer(&mut self, at: ItemRef, value: Option<&Value>) -> Checked {
        let mut stamp = self.stamp();
        match self.job.checklist(at.checklist) {
            Some(list) if !list.form.items.is_empty() => {
                let item = self.job.item(at).ok_or(Rejection::Gone)?;
                if value.is_some_and(|value| !item.takes(value)) {
                    let subject = Subject::Answer;
                    return Err(Rejection::OutOfRange { subject });
                }
            }
            // The questions are unknown, so any item might be among them.
            known => {
                if known.is_none() {
                    self.has_room_for_checklist()?;
                    self.put_checklist(at.checklist, self.job.id.first_visit(), Form::default());
                }
                stamp.flag = stamp.flag.or(Some(Flag::UnknownChecklist));
            }
        }
        let (item, value) = (at.item, value.cloned());
        let list = self.checklist_mut(at.checklist)?;
        list.is_dropped &= value.is_none();
        list.answers
            .retain(|it| (it.item, it.stamp.by) != (item, stamp.by));
        list.answers.push(Answer { item, value, stamp });
        Ok(())
    }

    pub(super) fn revive(&mut self, id: ChecklistId) {
        if let Ok(list) = self.checklist_mut(id) {
            list.is_dropped = false;
        }
    }

    pub(super) fn require_answers(&self, visit: VisitId) -> Checked {
        let lists = self.job.live_checklists().filter(|it| it.visit == visit);
        let missing = lists.flat_map(|list| self.job.missing(list));
        let named = missing.take(limits::INCOMPLETE_LABELS);
        let items = Vec::from_iter(named.map(|item| item.label.clone()));
        match items.is_empty() {
            true => Ok(()),
            false => Err(Rejection::Incomplete { items }),
        }
    }

    /// Gives a return visit what the earlier one did not finish or pass. A checklist that was
    /// begun stays as the record of that visit, and the return gets a blank copy.
    pub(super) fn carry_over(&mut self, from: VisitId, to: VisitId) {
        for at in 0..self.job.checklists.len() {
            let list = &self.job.checklists[at];
            if list.visit != from || list.is_dropped {
                continue;
            }
            if !self.job.has_begun(list) {
                self.job.checklists[at].visit = to;
            } else if (self.job.missing(list).next().is_some() || list.has_defect())
                && self.has_room_for_checklist().is_ok()
                && let Some(id) = (0..=u16::MAX)
                    .map(|attempt| list.id.copy_for(to, attempt))
                    .find(|id| self.job.checklist(*id).is_none())
            {
                let copy = Checklist {
                    id,
                    visit: to,
                    answers: Vec::new(),
                    ..list.clone()
                };
                self.job.checklists.push(copy);
            }
        }
    }

    fn has_room_for_checklist(&self) -> Checked {
        let count = self.job.checklists.len();
        has_room(Subject::Checklists, count, limits::JOB_CHECKLISTS)
    }

    fn checklist_mut(&mut self, id: ChecklistId) -> Result<&mut Checklist, Rejection> {
        let mut lists = self.job.checklists.iter_mut();
        lists.find(|list| list.id == id).ok_or(Rejection::Gone)
    }
}
