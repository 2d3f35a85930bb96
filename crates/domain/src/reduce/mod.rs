//! The one reducer.

mod checklist;
mod evidence;
mod plan;
mod record;
mod service;
mod status;
mod time;
mod validate;

pub use record::apply_to_record;

use crate::{
    Action, Edit, Event, Happening, Intent, Job, Life, People, Rejection, Role, Stamp, Step,
    Subject, Swap, UserId, Visit, VisitId, limits,
};

/// Who is acting, as judged now.
#[derive(Clone, Copy, Debug)]
pub struct Actor<'a> {
    pub user: UserId,
    pub role: Role,
    /// Whether the intent's job or site has ever been this engineer's. Ignored for the office.
    pub has_held_unit: bool,
    /// The same, of [the site that the action names](Action::site).
    pub has_held_site: bool,
    pub people: &'a People,
}

type Checked = Result<(), Rejection>;

/// Applies `intent` to the job that it names, which is `None` if there is no such job yet.
///
/// # Errors
/// A rejection leaves `slot` exactly as it was.
pub fn apply(slot: &mut Option<Job>, intent: &Intent, actor: Actor) -> Checked {
    validate::intent(intent, actor)?;
    if record::is_reserved(intent.unit.record(), actor.people) {
        return Err(Rejection::IdReused);
    }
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

/// The job that an applied creation by `user` made, if nothing had reached it before. It checks
/// nothing, so a device and the server agree on it whatever each knows of roles and people.
pub fn as_raised(intent: &Intent, user: UserId) -> Option<Job> {
    let Action::Create(new) = &intent.action else {
        return None;
    };
    let actor = Actor {
        user,
        role: Role::Dispatcher,
        has_held_unit: true,
        has_held_site: true,
        people: &People::default(),
    };
    let mut raised = evidence::placeholder(intent, actor);
    let job = &mut raised;
    Reducer { job, intent, actor }.create(new).ok()?;
    Some(raised)
}

/// One intent meeting one job. Each method checks everything before it changes anything.
struct Reducer<'a> {
    job: &'a mut Job,
    intent: &'a Intent,
    actor: Actor<'a>,
}

impl Reducer<'_> {
    fn run(mut self) -> Checked {
        let intent = self.intent;
        if !matches!(intent.action, Action::Create(_)) {
            self.admit()?;
        }
        match &intent.action {
            Action::Create(new) => self.create(new),
            Action::Edit(Edit::Detail { field, swap }) => self.edit_detail(*field, swap),
            Action::Edit(Edit::Place { swap }) => self.edit_place(swap),
            Action::Edit(Edit::Urgent { swap }) => self.edit_urgency(swap),
            Action::Edit(Edit::Assign { visit, swap }) => self.assign(*visit, swap),
            Action::Edit(Edit::Reschedule { visit, swap }) => self.reschedule(*visit, swap),
            Action::Edit(Edit::Note { note, swap }) => self.edit_note(*note, swap),
            Action::Edit(Edit::Caption { photo, swap }) => self.edit_caption(*photo, swap),
            Action::Edit(Edit::Time { block, swap }) => self.correct_time(*block, swap),
            Action::Cancel { reason } => self.cancel(reason),
            Action::Delete => self.delete(),
            Action::Step { visit, step } => self.step(*visit, *step),
            Action::AddVisit { engineer, schedule } => self.add_visit(*engineer, *schedule),
            Action::DropVisit { visit } => self.drop_visit(*visit),
            Action::AddNote { text } => self.add_note(text),
            Action::Remove { evidence } => self.remove(*evidence),
            Action::AddChecklist { visit, form } => self.add_checklist(*visit, form),
            Action::DropChecklist { checklist } => self.drop_checklist(*checklist),
            Action::Answer { at, value } => self.answer(*at, value.as_ref()),
            Action::AddPart { part, quantity } => self.add_part(part, *quantity),
            Action::Clock { activity } => self.clock(*activity),
            Action::AddTime { activity, span } => self.add_time(*activity, *span),
            Action::AddPhoto(photo) => self.add_photo(photo),
            Action::PhotoStored(images) => self.mark_stored(images),
            Action::Sign(signature) => self.record(Event::Signature(signature.clone())),
            Action::AcceptEvidence { stamps } => self.accept(stamps),
            Action::Resolve { completion, .. } => {
                completion.map_or(Ok(()), |it| self.complete_after_all(it))
            }
            Action::CreateRecord { .. }
            | Action::Edit(
                Edit::Property { .. }
                | Edit::Customer { .. }
                | Edit::Items { .. }
                | Edit::Service { .. },
            )
            | Action::AddAsset { .. }
            | Action::Archive { .. } => Err(Rejection::Malformed),
        }
    }

    /// Refuses strangers, and anything but evidence once the job has moved.
    fn admit(&self) -> Checked {
        let is_stranger = !self.is_in_charge() && !self.actor.has_held_unit;
        if is_stranger && self.job.life != Life::Missing {
            return Err(Rejection::NotYours);
        }
        match (&self.job.life, &self.intent.action) {
            (_, action) if action.is_evidence() => Ok(()),
            (_, Action::AcceptEvidence { .. } | Action::Resolve { .. }) => {
                self.actor.require_office()
            }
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

    fn require_not_cancelled(&self) -> Checked {
        match &self.job.life {
            Life::Cancelled { reason } => Err(Rejection::Cancelled {
                because: reason.clone(),
            }),
            _ => Ok(()),
        }
    }

    fn visit_mut(&mut self, id: VisitId) -> Result<&mut Visit, Rejection> {
        let mut visits = self.job.visits.iter_mut();
        visits.find(|visit| visit.id == id).ok_or(Rejection::Gone)
    }

    /// A visit that the actor may move or plan.
    fn own_visit(&mut self, id: VisitId) -> Result<&mut Visit, Rejection> {
        let actor = self.actor;
        let visit = self.visit_mut(id)?;
        if actor.role.is_office() || visit.engineer == Some(actor.user) {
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
            is_accepted: false,
        }
    }

    fn record(&mut self, event: Event) -> Checked {
        // A full job can still be closed.
        let closes = matches!(
            event,
            Event::Cancelled { .. }
                | Event::Step {
                    step: Step::Complete,
                    ..
                }
        );
        if !closes {
            let count = self.job.timeline.len();
            has_room(Subject::Timeline, count, limits::TIMELINE_HAPPENINGS)?;
        }
        self.job.timeline.push(Happening {
            id: self.intent.id.into(),
            stamp: self.stamp(),
            event,
        });
        Ok(())
    }
}

impl Actor<'_> {
    fn require_office(&self) -> Checked {
        let is_office = self.role.is_office();
        is_office.then_some(()).ok_or(Rejection::NotAllowed)
    }
}

/// Whether there is room for one more.
fn has_room(subject: Subject, count: usize, max: usize) -> Checked {
    let has_room = count < max;
    has_room
        .then_some(())
        .ok_or(Rejection::TooMany { subject, max })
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
