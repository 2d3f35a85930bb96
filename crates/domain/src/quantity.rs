//! Exact decimal numbers, for parts and readings.

use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    ops::{Add, Neg},
    str::FromStr,
};

const PLACES: usize = 6;
const PER_UNIT: i64 = 1_000_000;

/// A count of millionths.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Encode, Decode,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Quantity(i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QuantityError {
    #[error("not a number")]
    NotANumber,
    #[error("more than {PLACES} decimal places")]
    TooPrecise,
    /// "1,500" is one and a half in Paris and fifteen hundred in London.
    #[error("the separator could mark thousands or decimals")]
    Ambiguous { decimal: Quantity, whole: Quantity },
}

impl Quantity {
    pub const ZERO: Self = Self(0);

    pub const fn units(units: i64) -> Self {
        Self(units * PER_UNIT)
    }

    /// Text that reads back as this number, and is never ambiguous.
    pub fn to_input(self) -> String {
        let text = self.to_string();
        match text.parse::<Self>() {
            Ok(_) => text,
            Err(_) => text + "0",
        }
    }

    pub(crate) fn is_within(self, units: i64) -> bool {
        (Self::units(-units)..=Self::units(units)).contains(&self)
    }

    fn from_digits(sign: i64, whole: &str, fraction: &str) -> Result<Self, QuantityError> {
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > PLACES {
            return Err(QuantityError::TooPrecise);
        }
        // Only overflow can fail here, and the reducer refuses that by naming the limit.
        let millionths = format!("{whole}{fraction:0<PLACES$}").parse();
        Ok(Self(sign * millionths.unwrap_or(i64::MAX)))
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Neg for Quantity {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl FromStr for Quantity {
    type Err = QuantityError;

    /// Reads a number as people type it, with a point or a comma before the decimals, and
    /// perhaps the other, a space or an apostrophe between the thousands.
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let text = text.trim();
        let (sign, digits) = match text.strip_prefix(['-', '−']) {
            Some(rest) => (-1, rest),
            None => (1, text.strip_prefix('+').unwrap_or(text)),
        };
        let mut marks = digits.matches(['.', ',']);
        let (whole, fraction) = match marks.next_back() {
            // A mark that comes twice cannot be the decimal one.
            Some(last) if marks.all(|mark| mark != last) => digits.split_once(last),
            _ => None,
        }
        .unwrap_or((digits, ""));
        let whole = ungrouped(whole).ok_or(QuantityError::NotANumber)?;
        if whole.len() + fraction.len() == 0 || !is_digits(fraction) {
            return Err(QuantityError::NotANumber);
        }
        let decimal = Self::from_digits(sign, &whole, fraction)?;
        if fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            let whole = Self(decimal.0 * 1_000);
            return Err(QuantityError::Ambiguous { decimal, whole });
        }
        Ok(decimal)
    }
}

/// The digits of a whole number, if any marks in it fall every third one.
fn ungrouped(whole: &str) -> Option<String> {
    let mut groups = whole.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let mut digits = groups.next()?.to_owned();
    let may_lead = (1..=3).contains(&digits.len()) && !digits.starts_with('0');
    for group in groups {
        digits.push_str(Some(group).filter(|group| may_lead && group.len() == 3)?);
    }
    is_digits(&digits).then_some(digits)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (whole, fraction) = ((self.0 / PER_UNIT).abs(), (self.0 % PER_UNIT).abs());
        let text = format!("{sign}{whole}.{fraction:0PLACES$}");
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_as_people_type_them() {
        for (typed, shown) in [
            ("1.5", "1.5"),
            (" 1,5 ", "1.5"),
            ("+100", "100"),
            ("-0,25", "-0.25"),
            (".5", "0.5"),
            ("0.125", "0.125"),
            ("1.1250", "1.125"),
            ("2.", "2"),
            ("0,0004", "0.0004"),
            ("1 500", "1500"),
            ("1,500.25", "1500.25"),
            ("1.500,250", "1500.25"),
            ("1,500,000", "1500000"),
        ] {
            assert_eq!(typed.parse::<Quantity>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn names_what_it_cannot_read() {
        for (typed, error) in [
            ("", QuantityError::NotANumber),
            ("two", QuantityError::NotANumber),
            ("1.2.3", QuantityError::NotANumber),
            ("1e3", QuantityError::NotANumber),
            ("1 5", QuantityError::NotANumber),
            ("1,5.2", QuantityError::NotANumber),
            ("0.0000001", QuantityError::TooPrecise),
        ] {
            assert_eq!(typed.parse::<Quantity>(), Err(error), "{typed}");
        }
    }

    #[test]
    fn offers_both_readings_of_an_ambiguous_number() {
        for typed in ["12,125", "12.125"] {
            let (decimal, whole) = (Quantity(12_125_000), Quantity::units(12_125));
            let both = QuantityError::Ambiguous { decimal, whole };
            assert_eq!(typed.parse::<Quantity>(), Err(both));
            assert_eq!(decimal.to_input().parse(), Ok(decimal));
        }
    }

    #[test]
    fn a_number_too_long_to_hold_is_out_of_range() {
        assert!(
            !"9".repeat(40)
                .parse::<Quantity>()
                .unwrap()
                .is_within(1 << 40)
        );
    }
}
