//! Between the template editor's text and the items that it stands for.

use crate::{
    pages::records::{RecordForm, lines, verdict},
    state::changes::ITEMS,
    words,
};
use jobsheet_client::ActError;
use jobsheet_domain::{
    Action, Edit, Item, ItemKind, NewRecord, Properties, Property, Quantity, RecordId, Scale,
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

const TICK: &str = "Tick";
const VERDICT: &str = "Pass or fail";
pub const CHOICE: &str = "Choice";
const TEXT: &str = "Text";
const PHOTO: &str = "Photo";
pub const NUMBER: &str = "Number";
pub const KINDS: [&str; 6] = [TICK, VERDICT, CHOICE, TEXT, PHOTO, NUMBER];
pub const MINIMUM: &str = "Minimum";
pub const MAXIMUM: &str = "Maximum";

/// An item as typed. It keeps the inputs of every kind, so trying another kind loses nothing.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Stays with the row as it moves, so that its inputs are not drawn again.
    pub key: usize,
    pub label: String,
    /// One of [`KINDS`]. Empty is a tick.
    pub kind: String,
    pub is_required: bool,
    /// One on each line.
    pub choices: String,
    pub unit: String,
    pub min: String,
    pub max: String,
}

/// The part of a template's form that holds its items.
#[derive(Clone, Copy)]
pub struct ItemsForm(pub RecordForm);

impl ItemsForm {
    pub fn rows(self) -> Vec<Row> {
        let typed = self.0.changes.chosen(ITEMS);
        typed.unwrap_or_else(|| Row::all(&self.saved()))
    }

    pub fn update(self, change: &dyn Fn(&mut Vec<Row>)) {
        let (saved, mut rows) = untrack(|| (self.saved(), self.rows()));
        change(&mut rows);
        self.0.changes.touch(ITEMS, &saved);
        self.0.changes.choose(ITEMS, &rows);
    }

    /// The items, or what is wrong with the first that cannot be saved.
    pub fn items(self) -> Result<Vec<Item>, String> {
        let item = |(at, row): (usize, &Row)| {
            let item = row.item().and_then(|item| self.checked(item));
            item.map_err(|problem| words::record::item_problem(at, &row.label, &problem))
        };
        self.rows().iter().enumerate().map(item).collect()
    }

    pub fn edit(self) -> Result<Option<Edit>, String> {
        if self.0.changes.draft.typed(ITEMS).is_none() {
            return Ok(None);
        }
        let swap = self.0.changes.swap(ITEMS, self.items()?);
        Ok(swap.map(|swap| Edit::Items { swap }))
    }

    /// A new template begins with one blank item.
    fn saved(self) -> Vec<Item> {
        let session = self.0.changes.session;
        let saved = session.read(|state| state.record(self.0.record?)?.form());
        saved.map_or_else(|| vec![Item::default()], |form| form.items)
    }

    /// A rejection does not say which item it is about, so the reducer is shown each by itself.
    fn checked(self, item: Item) -> Result<Item, String> {
        let session = self.0.changes.session;
        let items = vec![item.clone()];
        let trial = Action::CreateRecord {
            record: NewRecord::Template { items },
            properties: Properties::from_iter([(Property::Name, "Trial")]),
        };
        let id = RecordId(session.new_id());
        match session.peek(|state| verdict(state, id, trial)) {
            Ok(()) => Ok(item),
            Err(rejection) => Err(session.explain(&ActError::Refused(rejection))),
        }
    }
}

impl Row {
    pub fn all(items: &[Item]) -> Vec<Self> {
        items.iter().enumerate().map(Self::of).collect()
    }

    fn of((key, item): (usize, &Item)) -> Self {
        let mut row = Self {
            key,
            label: item.label.clone(),
            is_required: item.is_required,
            ..Self::default()
        };
        let kind = match &item.kind {
            ItemKind::Tick => TICK,
            ItemKind::Verdict => VERDICT,
            ItemKind::Text => TEXT,
            ItemKind::Photo => PHOTO,
            ItemKind::Choice(choices) => {
                row.choices = choices.join("\n");
                CHOICE
            }
            ItemKind::Number(scale) => {
                row.unit = scale.unit.clone();
                row.min = scale.min.map(Quantity::to_input).unwrap_or_default();
                row.max = scale.max.map(Quantity::to_input).unwrap_or_default();
                NUMBER
            }
        };
        row.kind = kind.into();
        row
    }

    fn item(&self) -> Result<Item, String> {
        let kind = match self.kind.as_str() {
            VERDICT => ItemKind::Verdict,
            TEXT => ItemKind::Text,
            PHOTO => ItemKind::Photo,
            CHOICE => ItemKind::Choice(lines(&self.choices).map(String::from).collect()),
            NUMBER => ItemKind::Number(Box::new(self.scale()?)),
            _ => ItemKind::Tick,
        };
        Ok(Item {
            label: self.label.trim().into(),
            kind,
            is_required: self.is_required,
        })
    }

    fn scale(&self) -> Result<Scale, String> {
        let open = Scale {
            unit: self.unit.trim().into(),
            ..Scale::default()
        };
        let end = |name: &str, typed: &str| match open.read(typed) {
            _ if typed.trim().is_empty() => Ok(None),
            Ok(end) => Ok(Some(end)),
            Err(error) => Err(format!("{name}: {}", words::quantity(error, typed))),
        };
        let (min, max) = (end(MINIMUM, &self.min)?, end(MAXIMUM, &self.max)?);
        Ok(Scale { min, max, ..open })
    }
}
