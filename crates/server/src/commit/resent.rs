//! After a restore, devices resend in any order, so an intent can overtake someone else's.

use super::decide::Facts;
use jobsheet_domain::{
    Action, Actor, Intent, IntentId, Job, Life, Quantity, Rejection, UserId, apply,
};

/// The intent whose evidence `action` removes.
pub fn removed_by(action: &Action) -> Option<IntentId> {
    match action {
        Action::Remove { evidence } => Some(IntentId(evidence.0)),
        _ => None,
    }
}

/// The reducer, with what only the server knows of the history.
pub fn apply_in_any_order(
    slot: &mut Option<Job>,
    intent: &Intent,
    mut actor: Actor,
    facts: &Facts,
) -> Result<(), Rejection> {
    // The assignment that made the job theirs may be still to come.
    let is_excused = facts.is_recovering
        && !actor.has_held_unit
        && (slot.as_ref()).is_some_and(|job| suits_stranger(job, actor.user, &intent.action));
    actor.has_held_unit |= is_excused;
    let result = match removed_by(&intent.action) {
        // The evidence may be still to come, and would then stay with no one told.
        Some(added) if !facts.entries.contains_key(&added) => {
            apply(&mut slot.clone(), intent, actor).and(Err(Rejection::Gone))
        }
        _ => apply(slot, intent, actor),
    };
    // Any other reason would tell a stranger something about the job.
    result.map_err(|why| if is_excused { Rejection::NotYours } else { why })
}

/// They may take back only their own parts, or the answer would show what others had used.
fn suits_stranger(job: &Job, user: UserId, action: &Action) -> bool {
    match action {
        _ if job.life == Life::Missing => false,
        Action::AddPart { part, quantity } if *quantity < Quantity::ZERO => {
            let mut own = job.clone();
            own.timeline.retain(|it| it.stamp.by == user);
            own.quantity_of(part) + *quantity >= Quantity::ZERO
        }
        _ => action.is_evidence(),
    }
}
