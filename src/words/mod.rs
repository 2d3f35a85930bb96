//! Every sentence that is put together from data. Fixed labels stay with their controls.

mod evidence;
pub mod health;
mod intent;
mod job;
mod moving;
pub mod record;
mod rejection;
mod sync;

pub use evidence::{
    activity, coverage, defect, item_label, length, part, range, signer, span, unusable, value,
};
pub use intent::{address, deed, own_words, place, refusal, texts};
pub use job::{
    assignee, assignees, day_of, duration, event, field, flag, moment, person, schedule, slot,
    step, title, visit_status,
};
pub use moving::{moved, remains};
pub use rejection::{not_accepted, quantity, reason};
pub use sync::{Tone, account, aside, banner, notice, storage};

pub const DOWNLOAD_REFUSED: &str = "The browser did not allow the download.";

/// How much of a long text is quoted in a sentence.
const QUOTE_CHARS: usize = 80;

/// "1 change", "6 changes".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// For text that begins with one of the app's own words.
pub fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTE_CHARS) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None if text.is_empty() => "nothing".into(),
        None => format!("“{text}”"),
    }
}
