//! Dates as people write them.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: [&str; 2] = ["at", "of"];
const ORDINALS: [&str; 4] = ["st", "nd", "rd", "th"];

/// How to read a date such as 03/04/2027.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub const BOTH: [Self; 2] = [Self::DayFirst, Self::MonthFirst];
}

/// Whether a cell in any column starts like a date, as a code such as 10-11-12 does not.
pub fn is_evident(cell: &str) -> bool {
    let word = cell.split([' ', 'T']).next().unwrap_or_default();
    let parts = || word.split(['/', '-', '.']);
    let is_telling = |part: &str| part.len() == 4 || part.starts_with(char::is_alphabetic);
    word.starts_with(|c: char| c.is_ascii_digit())
        && parts().count() == 3
        && (word.contains('/') || parts().any(is_telling))
}

/// `text` is in lower case.
pub fn parse(text: &str, order: DateOrder) -> Option<Date> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let is_noise =
        |word: &str| word.is_empty() || FILLERS.contains(&word) || named(WEEKDAYS, word).is_some();
    let (year, month, day) = match Vec::from_iter(words.filter(|word| !is_noise(word)))[..] {
        [all] if all.len() == 8 && all.is_ascii() => (&all[..4], &all[4..6], &all[6..]),
        [month, day, year] if named(MONTHS, month).is_some() => (year, month, day),
        [year, month, day] if year.len() == 4 && year.parse::<i16>().is_ok() => (year, month, day),
        [day, month, year] if named(MONTHS, month).is_some() => (year, month, day),
        [day, month, year] if order == DateOrder::DayFirst => (year, month, day),
        [month, day, year] => (year, month, day),
        _ => return None,
    };
    let year = match year.len() {
        2 => 2000 + year.parse::<i16>().ok()?,
        4 => year.parse().ok()?,
        _ => return None,
    };
    let month = named(MONTHS, month).or_else(|| month.parse().ok())?;
    let bare_day = ORDINALS.iter().find_map(|suffix| day.strip_suffix(suffix));
    Date::new(year, month, bare_day.unwrap_or(day).parse().ok()?).ok()
}

/// The place, from 1, of the name that `word` is or abbreviates.
fn named(names: &str, word: &str) -> Option<i8> {
    if word.len() < 3 || word.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut numbered = names.split(' ').zip(1..);
    numbered.find_map(|(name, n)| name.starts_with(word).then_some(n))
}
