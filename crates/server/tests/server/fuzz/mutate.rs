//! Damaging a sample. Most changes are to whole words and numbers, as a changed byte seldom gets
//! past the syntax.

use fastrand::Rng;
use std::ops::Range;

const MOST_BYTES: usize = 64 << 10;
const NUMBERS: &str = "0 1 -1 2 12 13 24 31 60 127 255 256 9999 65535 65536 2147483647 4294967295 \
    4294967296 253402300799999 -62135596800000 9223372036854775807 -9223372036854775808 \
    18446744073709551615 99999999999999999999999 0.5 1e308 NaN inf";
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", " ", "\0", "\r", "\n", "\t", "\"", "'", "\\", ",", ";", ":", ".", "-", "+", "/", "=", "%",
    "[", "]", "{", "}", "[]", "{}", "null", "true", "false", "\\u0000", "\\ud800",
    "é", "İ", "ß", "\u{301}", "\u{a0}", "\u{feff}", "\u{fdfa}", "−", "٣", "½", "９", "🔧",
    "am", "pm", "T", "Z", "h", "m",
];

pub fn mutant(dice: &mut Rng, samples: &[&[u8]]) -> Vec<u8> {
    let mut bytes = dice.choice(samples).unwrap().to_vec();
    loop {
        let other = *dice.choice(samples).unwrap();
        change(dice, &mut bytes, other);
        bytes.truncate(MOST_BYTES);
        if dice.bool() {
            return bytes;
        }
    }
}

fn change(dice: &mut Rng, bytes: &mut Vec<u8>, other: &[u8]) {
    let at = dice.usize(..=bytes.len());
    let span = at..(at + dice.usize(..40)).min(bytes.len());
    let piece = dice.choice(PIECES).unwrap().as_bytes().to_vec();
    let word = run(bytes, at, u8::is_ascii_alphanumeric);
    let (range, new) = match dice.u8(..12) {
        0 => (at..(at + 1).min(bytes.len()), vec![dice.u8(..)]),
        1 => (at..bytes.len(), Vec::new()),
        2 => (span, Vec::new()),
        3 => (at..at, bytes[span].repeat(1 << dice.u8(..8))),
        4 => (at..at, piece),
        5 => (word, piece),
        6 => (word.clone(), bytes[word].repeat(1 << dice.u8(..12))),
        7 | 8 => {
            let theirs = run(other, dice.usize(..=other.len()), u8::is_ascii_alphanumeric);
            (word, other[theirs].to_vec())
        }
        _ => {
            let numbers = Vec::from_iter(NUMBERS.split(' '));
            let number = dice.choice(numbers).unwrap();
            (run(bytes, at, u8::is_ascii_digit), number.into())
        }
    };
    bytes.splice(range, new);
}

/// The run of such bytes that `at` is in, or else the next.
fn run(bytes: &[u8], at: usize, is_in: fn(&u8) -> bool) -> Range<usize> {
    let at = at + bytes[at..].iter().take_while(|it| !is_in(it)).count();
    let before = bytes[..at].iter().rev().take_while(|it| is_in(it)).count();
    at - before..at + bytes[at..].iter().take_while(|it| is_in(it)).count()
}
