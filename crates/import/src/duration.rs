//! How long a visit lasts, and what a column's bare numbers count.

use crate::{Columns, Field, text};
use jiff::SignedDuration;
use jobsheet_domain::{Quantity, QuantityError};

/// A bare number below this is an unlikely count of minutes.
const FEW: f64 = 10.0;
/// And one from this up is an unlikely count of hours.
const MANY: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Minutes,
    Hours,
    Doubtful,
}

#[derive(Default)]
pub struct UnitEvidence {
    has_small_fraction: bool,
    largest: f64,
}

impl UnitEvidence {
    pub fn take_in(&mut self, cell: &str) {
        if let Some(number) = cell.parse().ok().and_then(number) {
            self.has_small_fraction |= number < MANY && number.fract() != 0.0;
            self.largest = self.largest.max(number);
        }
    }

    pub fn unit(&self, columns: &Columns) -> Unit {
        let name = text::key(columns.name(Field::Duration).unwrap_or_default());
        let is_exported = columns.position(Field::Id).is_some();
        match (self.has_small_fraction, self.largest) {
            _ if name.contains("hour") || name.contains("hrs") => Unit::Hours,
            _ if name.contains("min") || is_exported => Unit::Minutes,
            (true, ..MANY) => Unit::Hours,
            (false, FEW..) => Unit::Minutes,
            _ => Unit::Doubtful,
        }
    }
}

/// The error follows the cell's text in a sentence.
pub fn parse(cell: &str, unit: Unit) -> Result<SignedDuration, &'static str> {
    let text = text::fold(cell);
    let length = match text.parse::<Quantity>() {
        Err(QuantityError::NotANumber) => spelt_out(&text),
        _ if unit == Unit::Hours => (text.replace(',', ".").parse::<f64>().ok())
            .and_then(|hours| SignedDuration::try_from_secs_f64(hours * 3_600.0).ok()),
        bare => match bare.ok().and_then(number) {
            Some(count) if unit == Unit::Doubtful && count > 0.0 => {
                return Err(
                    "could be hours or minutes; add h or m, or name the column Hours or Minutes",
                );
            }
            minutes => (minutes.filter(|minutes| minutes.fract() == 0.0))
                .and_then(|minutes| SignedDuration::try_from_secs_f64(minutes * 60.0).ok()),
        },
    };
    length.ok_or("is not a duration such as 90, 1:30 or 1.5 hours")
}

fn number(quantity: Quantity) -> Option<f64> {
    quantity.to_string().parse().ok()
}

/// The library reads "1h 30m" and "01:30:00", but not "1h30" or "1:30".
fn spelt_out(text: &str) -> Option<SignedDuration> {
    let spellings = [text.to_owned(), format!("{text}m"), format!("{text}:00")];
    spellings.iter().find_map(|text| text.parse().ok())
}
