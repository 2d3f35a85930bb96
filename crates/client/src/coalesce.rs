//! Merging a new intent with those of its job that have never been sent.
//!
//! Only answers, notes and edits of the plan merge. Everything else is queued as it is.

use crate::Target;
use jobsheet_domain::{Action, Edit, Intent, Swap};

/// What to do with a new intent. Positions are in the slice given to [`coalesce`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coalesced {
    /// Queue it, and drop the intents that it supersedes.
    Queue { dropping: Vec<usize> },
    /// Give an earlier intent these arguments instead.
    Fold { into: usize, action: Action },
    /// It and the intents that it undoes leave no trace.
    Vanish { dropping: Vec<usize> },
}

/// `unsealed` is the job's unsealed intents, oldest first. The reducer has accepted `new` on top
/// of them.
pub fn coalesce(unsealed: &[&Intent], new: &Intent) -> Coalesced {
    let target = Target::of(new);
    let same_target = || {
        let first = horizon(unsealed, target);
        positions(unsealed, &|at, it| at >= first && Target::of(it) == target)
    };
    let queue = |dropping| Coalesced::Queue { dropping };
    match &new.action {
        Action::Edit(edit) => fold(unsealed, edit, target).unwrap_or(queue(Vec::new())),
        Action::Answer { .. } => queue(same_target()),
        Action::Remove { .. } => {
            let dropping = same_target();
            match dropping.first().map(|at| &unsealed[*at].action) {
                Some(Action::AddNote { .. }) => Coalesced::Vanish { dropping },
                Some(Action::Edit(Edit::Note { .. })) => queue(dropping),
                _ => queue(Vec::new()),
            }
        }
        Action::Delete => match unsealed.first().map(|intent| &intent.action) {
            Some(Action::Create(_)) if horizon(unsealed, target) == 0 => Coalesced::Vanish {
                dropping: (0..unsealed.len()).collect(),
            },
            _ => queue(edits_of_plan(unsealed)),
        },
        _ => queue(Vec::new()),
    }
}

fn positions(intents: &[&Intent], test: &dyn Fn(usize, &Intent) -> bool) -> Vec<usize> {
    (0..intents.len())
        .filter(|at| test(*at, intents[*at]))
        .collect()
}

/// The first position that an edit of `target` may move back to, or be dropped from.
fn horizon(unsealed: &[&Intent], target: Target) -> usize {
    let is_answer = matches!(target, Target::Item(_));
    let is_plan_of_visit = matches!(target, Target::Engineer(_) | Target::Schedule(_));
    let is_barrier = |intent: &&Intent| match intent.action {
        // The office must get what was signed, and each later change apart from it.
        Action::Sign(_) | Action::Delete => true,
        // A step needs its answers. Replanning depends on the status, and assigning resets it.
        Action::Step { .. } | Action::Cancel { .. } => is_answer || is_plan_of_visit,
        // These spare a checklist that has been begun.
        Action::DropChecklist { .. } | Action::DropVisit { .. } => is_answer,
        // Whether a note is for the customer depends on whose the job is.
        Action::AddNote { .. } => matches!(target, Target::Engineer(_)),
        _ => false,
    };
    unsealed.iter().rposition(is_barrier).map_or(0, |at| at + 1)
}

/// The edits that deleting the job makes pointless. Evidence is never among them.
fn edits_of_plan(unsealed: &[&Intent]) -> Vec<usize> {
    positions(unsealed, &|at, intent| match Target::of(intent) {
        target @ (Target::Detail(_) | Target::Engineer(_) | Target::Schedule(_)) => {
            at >= horizon(unsealed, target)
        }
        _ => false,
    })
}

/// Folds `edit` into the latest intent that set the same value.
fn fold(unsealed: &[&Intent], edit: &Edit, target: Target) -> Option<Coalesced> {
    let into = unsealed.iter().rposition(|intent| {
        Target::of(intent) == target || matches!(intent.action, Action::Create(_))
    })?;
    if into < horizon(unsealed, target) {
        return None;
    }
    let mut action = unsealed[into].action.clone();
    let first_visit = unsealed[into].unit.job().first_visit();
    match (&mut action, edit) {
        (Action::Create(job), Edit::Detail { field, swap }) => {
            extend(job.details.get_mut(*field), swap)
        }
        (Action::Create(job), Edit::Assign { visit, swap }) if *visit == first_visit => {
            extend(&mut job.engineer, swap)
        }
        (Action::Create(job), Edit::Reschedule { visit, swap }) if *visit == first_visit => {
            extend(&mut job.schedule, swap)
        }
        (Action::AddNote { text }, Edit::Note { swap, .. }) => extend(text, swap),
        (Action::Edit(first), _) => extend_edit(first, edit),
        _ => None,
    }?;
    Some(Coalesced::Fold { into, action })
}

/// The merged edit keeps the first replaced value, so that it still notices a clash.
fn extend_edit(first: &mut Edit, next: &Edit) -> Option<()> {
    match (first, next) {
        (Edit::Detail { swap: first, .. }, Edit::Detail { swap, .. })
        | (Edit::Note { swap: first, .. }, Edit::Note { swap, .. }) => extend(&mut first.to, swap),
        (Edit::Reschedule { swap: first, .. }, Edit::Reschedule { swap, .. }) => {
            extend(&mut first.to, swap)
        }
        // There and back again resets the status, which one edit that changes nothing would not.
        (Edit::Assign { swap: first, .. }, Edit::Assign { swap, .. }) if first.from != swap.to => {
            extend(&mut first.to, swap)
        }
        _ => None,
    }
}

/// Fails if the new edit replaced some other value, which a sync brought in meanwhile.
fn extend<T: Clone + PartialEq>(value: &mut T, swap: &Swap<T>) -> Option<()> {
    (*value == swap.from).then(|| value.clone_from(&swap.to))
}
