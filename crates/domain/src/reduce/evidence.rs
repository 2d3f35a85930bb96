//! Notes, ticks and parts. None is refused because the job moved: it is flagged instead.

use super::{Actor, Reducer, merge};
use crate::{
    Details, Edit, Event, Flag, Intent, Job, Life, NoteId, Quantity, Rejection, Stamp, Swap, Tick,
    Visit, VisitId, limits,
};

/// What stands in for a job that has not been created.
pub(super) fn placeholder(intent: &Intent, actor: Actor) -> Job {
    Job {
        id: intent.job,
        life: Life::Missing,
        created: Stamp {
            by: actor.user,
            done_ms: intent.done_ms,
            flag: None,
        },
        details: Details::default(),
        visits: vec![Visit::blank(intent.job.first_visit())],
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
            Life::Live => (!self.is_in_charge()).then_some(Flag::Reassigned),
        }
    }

    pub(super) fn edit_note(&mut self, note: NoteId, swap: &Swap<String>) -> Result<(), Rejection> {
        let flag = self.flag();
        let at = self.own_note(note)?.ok_or(Rejection::Gone)?;
        let record = &mut self.job.timeline[at];
        if let Event::Note { text } = &mut record.event {
            merge(text, swap, |swap| Edit::Note { note, swap })?;
        }
        record.stamp.flag = record.stamp.flag.or(flag);
        Ok(())
    }

    pub(super) fn delete_note(&mut self, note: NoteId) -> Result<(), Rejection> {
        if let Some(at) = self.own_note(note)? {
            self.job.timeline.remove(at);
        }
        Ok(())
    }

    pub(super) fn tick(&mut self, visit: VisitId, item: u16, done: bool) -> Result<(), Rejection> {
        let stamp = self.stamp();
        let is_missing = self.job.life == Life::Missing;
        let mut visits = self.job.visits.iter_mut();
        let visit = visits.find(|v| v.id == visit).ok_or(Rejection::Gone)?;
        // A missing job's checklist is unknown, so any item might be on it.
        let items = if is_missing {
            limits::CHECKLIST_ITEMS
        } else {
            visit.checklist.len()
        };
        if usize::from(item) >= items {
            return Err(Rejection::Gone);
        }
        let tick = Tick { item, done, stamp };
        match visit.ticks.binary_search_by_key(&item, |tick| tick.item) {
            Ok(at) => visit.ticks[at] = tick,
            Err(at) => visit.ticks.insert(at, tick),
        }
        Ok(())
    }

    pub(super) fn add_part(&mut self, name: &str, quantity: Quantity) -> Result<(), Rejection> {
        let takes_back = quantity < Quantity::ZERO && self.job.life != Life::Missing;
        if takes_back && self.job.quantity_of(name) + quantity < Quantity::ZERO {
            return Err(Rejection::BelowZero);
        }
        let name = name.to_owned();
        self.record(Event::Part { name, quantity })
    }

    /// Where a note is in the timeline. Only its author may change it.
    fn own_note(&self, note: NoteId) -> Result<Option<usize>, Rejection> {
        let timeline = &self.job.timeline;
        let at = timeline.iter().rposition(|record| {
            NoteId::from(record.id) == note && matches!(record.event, Event::Note { .. })
        });
        match at {
            Some(at) if timeline[at].stamp.by != self.actor.user => Err(Rejection::NotAllowed),
            _ => Ok(at),
        }
    }
}
