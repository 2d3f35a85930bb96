//! A cell's text: as it is kept, as it is compared, and as a spreadsheet may be given it.

use std::borrow::Cow;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A spreadsheet shows a longer number with an exponent.
const SHOWN_DIGITS: usize = 11;

/// Trimmed, with composed accents and one kind of line break.
pub fn tidy(text: &str) -> String {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    match !text.contains('\r') && (text.is_ascii() || is_nfc(text)) {
        true => text.to_owned(),
        false => text
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .nfc()
            .collect(),
    }
}

/// Equal for texts that differ only in letter case, spacing or width.
pub fn fold(text: &str) -> String {
    let lower = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => String::from_iter(text.nfkc()).to_lowercase(),
    };
    Vec::from_iter(lower.split_whitespace()).join(" ")
}

/// A name or a keyword without its punctuation either: `Job #` is `jobnumber`.
pub fn key(text: &str) -> String {
    let mut key = fold(text).replace('#', "number");
    key.retain(char::is_alphanumeric);
    key
}

/// The first line, cut to `max_chars`.
pub fn headline(text: &str, max_chars: usize) -> String {
    let line = text.lines().next().unwrap_or_default().trim_end();
    match line.chars().nth(max_chars) {
        Some(_) => line.chars().take(max_chars - 1).chain(['…']).collect(),
        None => line.to_owned(),
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula or lose digits from.
pub fn guard(text: &str) -> Cow<'_, str> {
    match needs_guard(text) {
        true => format!("'{text}").into(),
        false => text.into(),
    }
}

/// Takes off our guard, or the `="…"` that other products use.
pub fn unguard(text: &str) -> &str {
    let ours = text.strip_prefix('\'').filter(|rest| needs_guard(rest));
    let theirs = || text.strip_prefix("=\"")?.strip_suffix('"');
    ours.or_else(theirs).unwrap_or(text)
}

/// Looks past apostrophes, so that a text which only seems to be guarded comes back whole.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let loses_digits = (text.starts_with('0') && text.len() > 1) || text.len() > SHOWN_DIGITS;
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || (loses_digits && text.bytes().all(|byte| byte.is_ascii_digit()))
}
