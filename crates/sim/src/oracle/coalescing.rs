//! The rules by which one intent may stand for another.

use jobsheet_domain::{Action, Edit, Intent, Swap};

/// What `earlier` may become by taking in `later`.
pub fn folded(earlier: &Intent, later: &Intent) -> Option<Intent> {
    let mut folded = earlier.clone();
    let Action::Edit(edit) = &later.action else {
        return None;
    };
    let follows = match (&mut folded.action, edit) {
        (Action::Create(new), Edit::Detail { field, swap }) => {
            carry(new.details.get_mut(*field), swap)
        }
        (Action::Create(new), Edit::Assign { swap, .. }) => carry(&mut new.engineer, swap),
        (Action::AddNote { text }, Edit::Note { note, swap }) => {
            note.0 == earlier.id.0 && carry(text, swap)
        }
        (Action::Edit(first), _) => match (first, edit) {
            (
                Edit::Detail {
                    field: one,
                    swap: first,
                },
                Edit::Detail { field, swap },
            ) => one == field && carry(&mut first.to, swap),
            (
                Edit::Note {
                    note: one,
                    swap: first,
                },
                Edit::Note { note, swap },
            ) => one == note && carry(&mut first.to, swap),
            (Edit::Assign { swap: first, .. }, Edit::Assign { swap, .. }) => {
                carry(&mut first.to, swap)
            }
            _ => false,
        },
        _ => false,
    };
    (follows && earlier.unit == later.unit).then_some(folded)
}

fn carry<T: Clone + PartialEq>(value: &mut T, swap: &Swap<T>) -> bool {
    std::mem::replace(value, swap.to.clone()) == swap.from
}

/// Whether `later` deletes the job or the note that `earlier` makes.
pub fn undoes(later: &Intent, earlier: &Intent) -> bool {
    match (&later.action, &earlier.action) {
        (Action::Delete, Action::Create(_)) => later.unit == earlier.unit,
        (Action::Remove { evidence }, Action::AddNote { .. }) => evidence.0 == earlier.id.0,
        _ => false,
    }
}

/// Whether `later` makes `earlier` pointless. `vanishes` is whether it also undoes a creation.
pub fn supersedes(later: &Intent, earlier: &Intent, vanishes: bool) -> bool {
    let is_pointless = match (&later.action, &earlier.action) {
        (Action::Delete, Action::Edit(Edit::Detail { .. } | Edit::Assign { .. })) => true,
        (Action::Delete, _) => vanishes,
        (Action::Remove { evidence }, Action::Edit(Edit::Note { note, .. })) => evidence == note,
        // The check on photos sees to it that this was not the upload of a photo that stays.
        (Action::Remove { .. }, Action::PhotoStored(_)) => true,
        _ => undoes(later, earlier),
    };
    is_pointless && later.unit == earlier.unit
}
