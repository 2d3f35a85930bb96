//! What a visit must check, and what was found.

use crate::{ChecklistId, Job, Quantity, QuantityError, Stamp, UserId, VisitId};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};

/// A job's own copy of a form, so that a later version of the template changes nothing here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Checklist {
    pub id: ChecklistId,
    pub visit: VisitId,
    pub added_by: UserId,
    /// Has no items if answers arrived for a checklist that the job does not have.
    pub form: Form,
    /// Each person's latest answer to each item, in the order of commit.
    pub answers: Vec<Answer>,
    /// Taken off the job. It stays, as an answer may be on its way, and that brings it back.
    pub is_dropped: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Form {
    /// Empty for a list typed for one job.
    #[serde(default)]
    pub name: String,
    /// Of the template that it was copied from.
    #[serde(default)]
    pub version: Option<u32>,
    /// An item is identified by its position.
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Item {
    pub label: String,
    #[serde(default)]
    pub kind: ItemKind,
    #[serde(default)]
    pub is_required: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    #[default]
    Tick,
    Verdict,
    Choice(Vec<String>),
    Text,
    /// Answered by a [photo](crate::Photo::item), and not by a [`Value`].
    Photo,
    Number(Box<Scale>),
}

/// A reading's unit, and the range that it should be in. Both ends are in the range.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Scale {
    pub unit: String,
    pub min: Option<Quantity>,
    pub max: Option<Quantity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Done,
    Verdict(Verdict),
    /// Also a choice, by its words.
    Text(String),
    Number(Quantity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
    NotApplicable,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Answer {
    pub item: u16,
    /// `None` if the person cleared the item.
    pub value: Option<Value>,
    pub stamp: Stamp,
}

/// One item of one checklist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ItemRef {
    pub checklist: ChecklistId,
    pub item: u16,
}

impl Checklist {
    /// The form's items, then nameless ones for answers that the form does not have.
    pub fn items(&self) -> Vec<(ItemRef, Item)> {
        let answered = self.answers.iter().map(|it| it.item.saturating_add(1));
        let count = answered.fold(self.form.items.len() as u16, u16::max);
        let at = |item: u16| {
            let (checklist, known) = (self.id, self.form.items.get(usize::from(item)));
            let unknown = || Item {
                label: format!("Item {}", item + 1),
                kind: ItemKind::Text,
                is_required: false,
            };
            let found = known.cloned().unwrap_or_else(unknown);
            (ItemRef { checklist, item }, found)
        };
        (0..count).map(at).collect()
    }

    pub fn answers_to(&self, item: u16) -> impl DoubleEndedIterator<Item = &Answer> {
        self.answers.iter().filter(move |it| it.item == item)
    }

    /// The answer that stands: the latest, though one that arrived after the job had moved never
    /// replaces one from whoever has it now.
    pub fn answer(&self, item: u16) -> Option<&Answer> {
        let unflagged = self.answers_to(item).rfind(|it| it.stamp.flag.is_none());
        unflagged.or_else(|| self.answers_to(item).next_back())
    }

    pub fn value(&self, item: u16) -> Option<&Value> {
        self.answer(item)?.value.as_ref()
    }

    pub(crate) fn has_defect(&self) -> bool {
        let mut items = self.form.items.iter().zip(0..=u16::MAX);
        items.any(|(item, at)| self.value(at).is_some_and(|value| item.is_defect(value)))
    }
}

impl Item {
    pub fn tick(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    /// Whether the value is a failed check or a reading outside its range.
    pub fn is_defect(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (ItemKind::Number(scale), Value::Number(reading)) => {
                scale.min.is_some_and(|min| *reading < min)
                    || scale.max.is_some_and(|max| *reading > max)
            }
            _ => *value == Value::Verdict(Verdict::Fail),
        }
    }

    pub(crate) fn takes(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (ItemKind::Choice(choices), Value::Text(text)) => choices.contains(text),
            (ItemKind::Tick, Value::Done)
            | (ItemKind::Verdict, Value::Verdict(_))
            | (ItemKind::Text, Value::Text(_))
            | (ItemKind::Number(_), Value::Number(_)) => true,
            _ => false,
        }
    }
}

impl Scale {
    /// Reads a number as typed, with or without this unit after it.
    pub fn read(&self, typed: &str) -> Result<Quantity, QuantityError> {
        let (typed, unit) = (typed.trim().to_lowercase(), self.unit.to_lowercase());
        typed.strip_suffix(&unit).unwrap_or(&typed).parse()
    }
}

impl Job {
    pub fn checklist(&self, id: ChecklistId) -> Option<&Checklist> {
        self.checklists.iter().find(|list| list.id == id)
    }

    /// Those that have not been dropped.
    pub fn live_checklists(&self) -> impl Iterator<Item = &Checklist> {
        self.checklists.iter().filter(|list| !list.is_dropped)
    }

    pub fn item(&self, at: ItemRef) -> Option<&Item> {
        let items = &self.checklist(at.checklist)?.form.items;
        items.get(usize::from(at.item))
    }

    /// A photo of a gauge does not stand in for its reading.
    pub fn is_answered(&self, at: ItemRef) -> bool {
        match self.item(at).map(|item| &item.kind) {
            Some(ItemKind::Photo) => self.photos().any(|(_, photo)| photo.item == Some(at)),
            _ => (self.checklist(at.checklist)).is_some_and(|list| list.value(at.item).is_some()),
        }
    }

    /// The required items of a checklist that [have no answer](Self::is_answered).
    pub fn missing<'a>(&'a self, list: &'a Checklist) -> impl Iterator<Item = &'a Item> {
        let mut has_photo = vec![false; list.form.items.len()];
        for item in self.photographed(list) {
            if let Some(has_photo) = has_photo.get_mut(usize::from(item)) {
                *has_photo = true;
            }
        }
        let items = list.form.items.iter().zip(has_photo).zip(0..=u16::MAX);
        items.filter_map(|((item, has_photo), at)| {
            let is_answered = || match item.kind {
                ItemKind::Photo => has_photo,
                _ => list.value(at).is_some(),
            };
            (item.is_required && !is_answered()).then_some(item)
        })
    }

    /// Whether anyone has answered any of a checklist.
    pub fn has_begun(&self, list: &Checklist) -> bool {
        list.answers.iter().any(|answer| answer.value.is_some())
            || self.photographed(list).next().is_some()
    }

    fn photographed(&self, list: &Checklist) -> impl Iterator<Item = u16> {
        let items = self.photos().filter_map(|(_, photo)| photo.item);
        items.filter_map(|at| (at.checklist == list.id).then_some(at.item))
    }
}
