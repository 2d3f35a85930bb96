//! The one reducer.

mod evidence;
mod plan;
mod status;
mod validate;

use crate::{
    Action, Edit, Event, Intent, Job, Life, People, Record, Rejection, Role, Stamp, Subject, Swap,
    UserId, Visit, VisitId, limits,
};

/// Who is acting, as judged now.
#[derive(Clone, Copy, Debug)]
pub struct Actor<'a> {
    pub user: UserId,
    pub role: Role,
    /// Whether the job has ever been on this engineer's list. Ignored for the office.
    pub has_held_job: bool,
    pub people: &'a People,
}

/// Applies `intent` to the job that it names, which is `None` if there is no such job yet.
///
/// # Errors
/// A rejection leaves `slot` exactly as it was.
pub fn apply(slot: &mut Option<Job>, intent: &Intent, actor: Actor) -> Result<(), Rejection> {
    validate::intent(intent, actor.people)?;
    let mut placeholder = None;
    let job = match slot.as_mut() {
        Some(job) => job,
        None => placeholder.insert(evidence::placeholder(intent, actor)),
    };
    Reducer { job, intent, actor }.run()?;
    if placeholder.is_some() {
        *slot = placeholder;
    }
    Ok(())
}

/// One intent meeting one job. Each method checks everything before it changes anything.
struct Reducer<'a> {
    job: &'a mut Job,
    intent: &'a Intent,
    actor: Actor<'a>,
}

impl Reducer<'_> {
    fn run(mut self) -> Result<(), Rejection> {
        let intent = self.intent;
        if !matches!(intent.action, Action::Create(_)) {
            self.admit()?;
        }
        match &intent.action {
            Action::Create(new) => self.create(new),
            Action::Edit(Edit::Detail { field, swap }) => self.edit_detail(*field, swap),
            Action::Edit(Edit::Assign { visit, swap }) => self.assign(*visit, swap),
            Action::Edit(Edit::Reschedule { visit, swap }) => self.reschedule(*visit, swap),
            Action::Edit(Edit::Note { note, swap }) => self.edit_note(*note, swap),
            Action::Cancel { reason } => self.cancel(reason),
            Action::Delete => self.delete(),
            Action::Step { visit, step } => self.step(*visit, *step),
            Action::AddNote { text } => self.record(Event::Note { text: text.clone() }),
            Action::DeleteNote { note } => self.delete_note(*note),
            Action::Tick { visit, item, done } => self.tick(*visit, *item, *done),
            Action::AddPart { name, quantity } => self.add_part(name, *quantity),
        }
    }

    /// Refuses strangers, and anything but evidence once the job has moved.
    fn admit(&self) -> Result<(), Rejection> {
        let is_stranger = !self.is_in_charge() && !self.actor.has_held_job;
        if is_stranger && self.job.life != Life::Missing {
            return Err(Rejection::NotYours);
        }
        match (&self.job.life, &self.intent.action) {
            (_, action) if action.is_evidence() => Ok(()),
            (Life::Missing, _) => Err(Rejection::UnknownJob),
            (Life::Deleted, Action::Delete) => Ok(()),
            (Life::Deleted, _) => Err(Rejection::Deleted),
            _ if self.is_in_charge() => Ok(()),
            _ => Err(Rejection::Reassigned {
                to: self.job.current_visit().and_then(|visit| visit.engineer),
            }),
        }
    }

    fn is_in_charge(&self) -> bool {
        self.actor.role.is_office() || self.job.has_engineer(self.actor.user)
    }

    fn require_office(&self) -> Result<(), Rejection> {
        let is_office = self.actor.role.is_office();
        is_office.then_some(()).ok_or(Rejection::NotAllowed)
    }

    fn require_not_cancelled(&self) -> Result<(), Rejection> {
        match &self.job.life {
            Life::Cancelled { reason } => Err(Rejection::Cancelled {
                because: reason.clone(),
            }),
            _ => Ok(()),
        }
    }

    /// A visit that the actor may move or plan.
    fn own_visit(&mut self, id: VisitId) -> Result<&mut Visit, Rejection> {
        let mut visits = self.job.visits.iter_mut();
        let visit = visits.find(|visit| visit.id == id).ok_or(Rejection::Gone)?;
        if self.actor.role.is_office() || visit.engineer == Some(self.actor.user) {
            Ok(visit)
        } else {
            Err(Rejection::Reassigned { to: visit.engineer })
        }
    }

    fn stamp(&self) -> Stamp {
        Stamp {
            by: self.actor.user,
            done_ms: self.intent.done_ms,
            flag: self.flag(),
        }
    }

    fn record(&mut self, event: Event) -> Result<(), Rejection> {
        // A full job can still be closed.
        let closes = matches!(
            event,
            Event::Cancelled { .. }
                | Event::Step {
                    step: crate::Step::Complete,
                    ..
                }
        );
        if self.job.timeline.len() >= limits::TIMELINE_RECORDS && !closes {
            return Err(Rejection::TooMany {
                subject: Subject::Timeline,
                max: limits::TIMELINE_RECORDS,
            });
        }
        self.job.timeline.push(Record {
            id: self.intent.id,
            stamp: self.stamp(),
            event,
        });
        Ok(())
    }
}

/// Sets `value` unless someone else has given it a third value. Says whether it changed.
fn merge<T: Clone + PartialEq>(
    value: &mut T,
    swap: &Swap<T>,
    edit: impl FnOnce(Swap<T>) -> Edit,
) -> Result<bool, Rejection> {
    if *value == swap.to {
        return Ok(false);
    }
    if *value != swap.from {
        let (from, to) = (value.clone(), swap.to.clone());
        let retry = Box::new(edit(Swap { from, to }));
        return Err(Rejection::Clash { retry });
    }
    value.clone_from(&swap.to);
    Ok(true)
}
