//! What people and other products call a job's status.

use crate::{Field, cells::Cells, row::Standing, text};
use std::{cmp::Reverse, collections::BTreeMap};

/// The [keys](text::key) that say only the standing, then those that say more and so are kept.
const WORDS: [(Standing, &str, &str); 3] = [
    (
        Standing::Open,
        "open",
        "new active pending scheduled unscheduled needsscheduling booked assigned unassigned
         dispatched inprogress started onhold todo upcoming today late overdue workorder",
    ),
    (
        Standing::Completed,
        "completed complete done finished closed",
        "archived invoiced billed paid resolved fixed signedoff requiresinvoicing completerated
         completeunrated",
    ),
    (
        Standing::Cancelled,
        "cancelled canceled",
        "unsuccessful procanceled procancelled usercanceled usercancelled void voided declined
         rejected abandoned",
    ),
];

/// With whether the word says nothing more.
fn recognise(cell: &str) -> Option<(Standing, bool)> {
    let key = text::key(cell);
    let is_in = |words: &str| words.split_whitespace().any(|word| word == key);
    let mut known = WORDS.iter();
    let (standing, plain, _) = known.find(|(_, plain, more)| is_in(plain) || is_in(more))?;
    Some((*standing, is_in(plain)))
}

pub fn read(cells: &mut Cells) -> Standing {
    let known = cells.peek(Field::Status).and_then(recognise);
    let (standing, is_plain) = known.unwrap_or((Standing::Open, false));
    if is_plain {
        cells.take(Field::Status);
    }
    standing
}

/// By folded text, the first spelling and the number of rows.
#[derive(Default)]
pub struct UnknownStatuses(BTreeMap<String, (String, usize)>);

impl UnknownStatuses {
    pub fn take_in(&mut self, cell: &str) {
        if recognise(cell).is_none() {
            let entry = self.0.entry(text::fold(cell));
            entry.or_insert_with(|| (cell.to_owned(), 0)).1 += 1;
        }
    }

    pub fn commonest_first(self) -> Vec<(String, usize)> {
        let mut counts = Vec::from_iter(self.0.into_values());
        counts.sort_by_key(|(_, rows)| Reverse(*rows));
        counts
    }
}
