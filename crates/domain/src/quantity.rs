//! Exact part quantities.

use crate::limits;
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    ops::{Add, Neg},
    str::FromStr,
};

const PLACES: usize = 3;
const PER_UNIT: i64 = 1_000;

/// A count of thousandths. A negative quantity takes parts back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    Ambiguous,
}

impl Quantity {
    pub const ZERO: Self = Self(0);

    pub const fn units(units: i64) -> Self {
        Self(units * PER_UNIT)
    }

    /// Whether one intent may add this much.
    pub(crate) fn is_in_range(self) -> bool {
        let most = Self::units(limits::PART_UNITS).0;
        self != Self::ZERO && (-most..=most).contains(&self.0)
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

    /// Reads a number as people type it, with a point or a comma before the decimals.
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let text = text.trim();
        let (sign, digits) = match text.strip_prefix(['-', '−']) {
            Some(rest) => (-1, rest),
            None => (1, text.strip_prefix('+').unwrap_or(text)),
        };
        let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
        let mut all = whole.chars().chain(fraction.chars());
        if (whole.is_empty() && fraction.is_empty()) || !all.all(|c| c.is_ascii_digit()) {
            return Err(QuantityError::NotANumber);
        }
        if fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            return Err(QuantityError::Ambiguous);
        }
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > PLACES {
            return Err(QuantityError::TooPrecise);
        }
        // Only overflow can fail here, and the reducer refuses that by naming the limit.
        let thousandths = format!("{whole}{fraction:0<PLACES$}").parse();
        Ok(Self(sign * thousandths.unwrap_or(i64::MAX)))
    }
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
            ("1,500", QuantityError::Ambiguous),
            ("12.500", QuantityError::Ambiguous),
            ("0.0001", QuantityError::TooPrecise),
        ] {
            assert_eq!(typed.parse::<Quantity>(), Err(error), "{typed}");
        }
    }

    #[test]
    fn a_number_too_long_to_hold_is_out_of_range() {
        assert!(!"9".repeat(40).parse::<Quantity>().unwrap().is_in_range());
    }
}
