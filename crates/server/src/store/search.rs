//! Finding jobs by their text. Case is folded here, as the two databases do it differently.

use super::Query;
use jobsheet_domain::{Event, Field, Job};
use std::borrow::Cow;

/// What a job can be found by. `None` keeps it out of every list.
pub fn words_of(job: &Job) -> Option<String> {
    let details = Field::ALL.map(|field| job.details.get(field)).into_iter();
    let extras = job.extras.iter().map(|(_, value)| value.as_str());
    let notes = job.timeline.iter().filter_map(|it| match &it.event {
        Event::Note { text, .. } => Some(text.as_str()),
        _ => None,
    });
    let mut all = String::new();
    for word in details.chain(extras).chain(notes).flat_map(words) {
        if !all.is_empty() {
            all.push(' ');
        }
        all.push_str(&word);
    }
    job.exists().then_some(all)
}

pub fn push_conditions(query: &mut Query, text: &str) {
    for word in words(text) {
        let literal = word.replace('!', "!!").replace('%', "!%");
        let pattern = format!("%{}%", literal.replace('_', "!_"));
        query.push(" AND words LIKE ").bind(pattern);
        query.push(" ESCAPE '!'");
    }
}

/// Control characters only separate, as a NUL would cut a pattern short.
fn words(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let is_folded = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
    let words = words.filter(|word| !word.is_empty());
    words.map(move |word| match word.bytes().all(is_folded) {
        true => word.into(),
        false => word.to_lowercase().into(),
    })
}
