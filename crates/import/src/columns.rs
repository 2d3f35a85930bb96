//! Which column holds which field.

use crate::{Error, Field, text};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashMap},
    str::FromStr,
};

/// Marks an exported column that a job had kept, so that it is never taken for a field.
pub(crate) const EXTRA_PREFIX: &str = "extra: ";

/// The user's word on one field, which overrides the guess.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub field: Field,
    /// Empty for none.
    pub column: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Columns {
    /// Distinct, and never empty.
    names: Vec<String>,
    fields: BTreeMap<Field, usize>,
}

impl Columns {
    pub(crate) fn new(header: &[String], choices: &[Choice]) -> Result<Self, Error> {
        let columns = || header.to_vec();
        let is_lost = |it: &&Choice| !it.column.is_empty() && it.position(header).is_none();
        if let Some(choice) = choices.iter().find(is_lost) {
            let (name, columns) = (choice.column.clone(), columns());
            return Err(Error::NoSuchColumn { name, columns });
        }
        let fields = assign(header, choices);
        if !has_title(&fields) {
            return Err(Error::NoTitle { columns: columns() });
        }
        let names = distinct_names(header);
        Ok(Self { names, fields })
    }

    /// Greater for a row that is more like a header.
    pub(crate) fn likeness(cells: &[String], choices: &[Choice]) -> (bool, usize, usize) {
        let fields = assign(cells, choices);
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        (has_title(&fields), fields.len(), filled.count())
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.fields.get(&field).copied()
    }

    pub fn name(&self, field: Field) -> Option<&str> {
        Some(&self.names[self.position(field)?])
    }

    /// The fields that the column at `position` fills.
    pub fn fields_at(&self, position: usize) -> impl Iterator<Item = Field> {
        let here = self.fields.iter().filter(move |(_, at)| **at == position);
        here.map(|(field, _)| *field)
    }
}

fn assign(header: &[String], choices: &[Choice]) -> BTreeMap<Field, usize> {
    let chosen = BTreeMap::from_iter(choices.iter().map(|it| (it.field, it.position(header))));
    let keys = Vec::from_iter(header.iter().map(|name| text::key(name)));
    let is_free = |at: &usize| !chosen.values().any(|taken| *taken == Some(*at));
    let guess = |field: Field| {
        let position = |alias| keys.iter().position(|key| key == alias);
        field.aliases().filter_map(position).find(is_free)
    };
    let fields = Field::ALL.iter().filter_map(|&field| {
        let at = chosen.get(&field).copied().unwrap_or_else(|| guess(field));
        Some((field, at?))
    });
    fields.collect()
}

/// A description will do, as some products have no title.
fn has_title(fields: &BTreeMap<Field, usize>) -> bool {
    fields.contains_key(&Field::Title) || fields.contains_key(&Field::Description)
}

fn distinct_names(header: &[String]) -> Vec<String> {
    let mut uses = HashMap::new();
    let names = header.iter().zip(1..).map(|(name, n)| {
        let name = match name.strip_prefix(EXTRA_PREFIX) {
            Some(kept) => return kept.to_owned(),
            None if name.is_empty() => format!("Column {n}"),
            None => name.clone(),
        };
        match uses
            .entry(name.clone())
            .and_modify(|n| *n += 1)
            .or_insert(1)
        {
            1 => name,
            count => format!("{name} ({count})"),
        }
    });
    names.collect()
}

impl Choice {
    fn position(&self, header: &[String]) -> Option<usize> {
        let as_shown = distinct_names(header)
            .iter()
            .position(|it| *it == self.column);
        as_shown.or_else(|| {
            [text::tidy, text::fold, text::key].iter().find_map(|form| {
                let wanted = Some(form(&self.column)).filter(|wanted| !wanted.is_empty())?;
                header.iter().position(|name| form(name) == wanted)
            })
        })
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, column) = text.split_once('=').ok_or("expected FIELD=COLUMN")?;
        Ok(Self {
            field: field.parse()?,
            column: column.trim().to_owned(),
        })
    }
}
