//! Reads JSON on the device. `serde_json` still writes it.
//!
//! `serde_json` compiles its parser and its error messages into every type that it reads, twice
//! for a struct. Here the parser is compiled once, and a struct gets its fields as a sequence.
//!
//! It reads what `serde_json` reads, with these exceptions:
//!
//! - An error has no message.
//! - A struct with an `alias` is always refused, and `deny_unknown_fields` has no effect.
//! - An absent `Option` is `None`, whatever its `default`.
//! - A value that is passed over must also be within the limit on depth, and be valid Unicode.

mod access;
mod reader;
mod scan;

use serde::{
    Deserialize,
    de::{self, Expected, Unexpected},
};
use std::fmt;

type Result<T> = std::result::Result<T, Unreadable>;

pub fn from_str<'de, T: Deserialize<'de>>(text: &'de str) -> Result<T> {
    let mut reader = scan::Reader::new(text);
    let value = T::deserialize(&mut reader)?;
    reader.end()?;
    Ok(value)
}

/// The text is not JSON, or not of the type asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unreadable;

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("unreadable JSON")
    }
}

impl std::error::Error for Unreadable {}

/// The default methods format a message, which links each type's description and float printing.
impl de::Error for Unreadable {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }

    fn invalid_type(_: Unexpected, _: &dyn Expected) -> Self {
        Self
    }

    fn invalid_value(_: Unexpected, _: &dyn Expected) -> Self {
        Self
    }

    fn invalid_length(_: usize, _: &dyn Expected) -> Self {
        Self
    }

    fn unknown_variant(_: &str, _: &'static [&'static str]) -> Self {
        Self
    }
}

fn require(holds: bool) -> Result<()> {
    holds.then_some(()).ok_or(Unreadable)
}
