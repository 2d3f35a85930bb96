//! What has happened on a job.

use crate::{IntentId, Job, Quantity, Step, UserId, VisitId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The intent that made the record.
    pub id: IntentId,
    pub stamp: Stamp,
    pub event: Event,
}

/// Who did something, and when by their own clock. When it synced is in the audit trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub by: UserId,
    pub done_ms: i64,
    pub flag: Option<Flag>,
}

/// What had become of the job when a piece of evidence arrived. The office should look at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    Reassigned,
    Cancelled,
    Deleted,
    UnknownJob,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Step { visit: VisitId, step: Step },
    Cancelled { reason: String },
    Note { text: String },
    Part { name: String, quantity: Quantity },
}

/// The sum of a job's records of one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartTotal {
    pub name: String,
    pub quantity: Quantity,
}

impl Job {
    /// Parts in order of first use. Names that differ only in letter case are one part.
    pub fn parts(&self) -> Vec<PartTotal> {
        let mut totals: Vec<PartTotal> = Vec::new();
        let mut positions = std::collections::HashMap::new();
        for record in &self.timeline {
            if let Event::Part { name, quantity } = &record.event {
                let at = *positions.entry(name.to_lowercase()).or_insert(totals.len());
                match totals.get_mut(at) {
                    Some(total) => total.quantity = total.quantity + *quantity,
                    None => totals.push(PartTotal {
                        name: name.clone(),
                        quantity: *quantity,
                    }),
                }
            }
        }
        totals.retain(|total| total.quantity != Quantity::ZERO);
        totals
    }

    /// How much of one part the job has used.
    pub fn quantity_of(&self, name: &str) -> Quantity {
        let name = name.to_lowercase();
        let mut parts = self.parts().into_iter();
        parts
            .find(|part| part.name.to_lowercase() == name)
            .map_or(Quantity::ZERO, |part| part.quantity)
    }
}
