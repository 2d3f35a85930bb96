//! The ids of imported things. They come from the content, so that a repeat adds nothing.
//!
//! Any change to how they are derived would make every file that has been imported look new.

use crate::{Field, Survey, cells::Fault, date, table::Record, text};
use jobsheet_domain::JobId;
use std::collections::HashMap;
use uuid::{Uuid, uuid};

const NAMESPACE: Uuid = uuid!("5d0c7a3e-91b4-4f6a-8c27-e3b85f1d604a");

pub fn derive(parts: &[&str]) -> Uuid {
    Uuid::new_v5(&NAMESPACE, parts.join("\n").as_bytes())
}

/// Blind to the leading zeros that a spreadsheet drops from a number.
pub fn of_reference(reference: &str) -> Uuid {
    let folded = text::fold(reference);
    let bare = match folded.bytes().all(|byte| byte.is_ascii_digit()) {
        true => folded.trim_start_matches('0'),
        false => &folded,
    };
    derive(&["reference", bare])
}

/// The rows so far, which is what tells a second copy of a row from the first.
#[derive(Default)]
pub struct Identities(HashMap<Uuid, Seen>);

struct Seen {
    line: u64,
    content: Uuid,
    copies: u32,
}

impl Identities {
    pub fn of(&mut self, record: &Record, survey: &Survey) -> Result<JobId, Fault> {
        let content = content(record, survey);
        let get = |field| record.get(&survey.columns, field);
        let (field, id) = match (get(Field::Id), get(Field::Reference)) {
            (Some(id), _) => {
                let fault = |_| Fault::new(Field::Id, format!("{id:?} is not an exported id"));
                (Some(Field::Id), id.parse().map_err(fault)?)
            }
            (_, Some(reference)) => (Some(Field::Reference), of_reference(reference)),
            _ => (None, content),
        };
        let name = field.and_then(get).unwrap_or_default();
        let shared = format!("has the same one, for a different job; change {name:?}");
        if record.was_refused_for(&shared) {
            return Err(Fault::new(field, format!("an earlier row {shared}")));
        }
        let seen = self.0.entry(id).or_insert(Seen {
            line: record.line,
            content,
            copies: 0,
        });
        if seen.content != content {
            let cause = format!("line {} {shared}", seen.line);
            return Err(Fault::new(field, cause));
        }
        seen.copies += 1;
        Ok(JobId(match seen.copies {
            1 => id,
            copy => derive(&["copy", &id.to_string(), &copy.to_string()]),
        }))
    }
}

/// Blind to the order of the columns, and to how a spreadsheet respells numbers and dates.
fn content(record: &Record, survey: &Survey) -> Uuid {
    let is_time = |field| Field::STARTS.contains(&field) || Field::ENDS.contains(&field);
    let named = survey.columns.names().iter().zip(&record.cells).enumerate();
    let filled = named.filter(|(_, (_, cell))| !cell.is_empty());
    let mut pairs = Vec::from_iter(filled.map(|(at, (name, cell))| {
        let is_moment = date::is_evident(cell) || survey.columns.fields_at(at).any(is_time);
        let moment = is_moment.then(|| survey.moment(cell));
        let value = match (moment.flatten(), cell.replace(',', ".").parse::<f64>()) {
            (Some(moment), _) => moment.to_string(),
            (_, Ok(number)) if number.abs() < 1e15 => number.to_string(),
            _ => text::fold(cell),
        };
        format!("{}\t{value}", text::fold(name))
    }));
    pairs.sort_unstable();
    derive(&["row", &pairs.join("\n")])
}
