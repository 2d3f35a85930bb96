//! Finding jobs by their text. Case is folded here, as the two databases do it differently.

use super::Query;
use jobsheet_domain::{Event, Field, Job};

/// What a job can be found by. `None` keeps it out of every list.
pub fn words_of(job: &Job) -> Option<String> {
    let details = Field::ALL.map(|field| job.details.get(field)).into_iter();
    let extras = job.extras.iter().map(|(_, value)| value.as_str());
    let notes = job.timeline.iter().filter_map(|it| match &it.event {
        Event::Note { text, .. } => Some(text.as_str()),
        _ => None,
    });
    let words = details.chain(extras).chain(notes).flat_map(words);
    job.exists().then(|| Vec::from_iter(words).join(" "))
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
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
