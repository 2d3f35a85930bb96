//! The parts that a job has used.

use crate::{Event, EvidenceId, Happening, Job, Quantity};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Part {
    pub name: String,
    /// The catalogue's. Empty for a part that was typed freely.
    #[serde(default)]
    pub code: String,
}

/// The sum of a job's uses of one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartTotal {
    pub part: Part,
    pub quantity: Quantity,
    pub uses: Vec<EvidenceId>,
}

impl Part {
    pub fn named(name: impl Into<String>) -> Self {
        let (name, code) = (name.into(), String::new());
        Self { name, code }
    }

    /// Equal for parts that differ only in letter case.
    pub fn key(&self) -> String {
        format!("{}\n{}", self.code, self.name).to_lowercase()
    }
}

impl Job {
    /// In order of first use.
    pub fn parts(&self) -> Vec<PartTotal> {
        let mut totals = sum(&self.timeline);
        totals.retain(|total| total.quantity != Quantity::ZERO);
        totals
    }

    /// How much of one part the job has used.
    pub fn quantity_of(&self, part: &Part) -> Quantity {
        let (key, mut totals) = (part.key(), self.parts().into_iter());
        let total = totals.find(|total| total.part.key() == key);
        total.map_or(Quantity::ZERO, |total| total.quantity)
    }
}

pub(crate) fn sum<'a>(happenings: impl IntoIterator<Item = &'a Happening>) -> Vec<PartTotal> {
    let mut totals: Vec<PartTotal> = Vec::new();
    let mut positions = HashMap::new();
    for happening in happenings {
        let Event::Part { part, quantity } = &happening.event else {
            continue;
        };
        let at = *positions.entry(part.key()).or_insert_with(|| {
            totals.push(PartTotal {
                part: part.clone(),
                quantity: Quantity::ZERO,
                uses: Vec::new(),
            });
            totals.len() - 1
        });
        totals[at].quantity = totals[at].quantity + *quantity;
        totals[at].uses.push(happening.id);
    }
    totals
}
