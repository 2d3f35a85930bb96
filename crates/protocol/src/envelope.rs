//! An intent as it is stored and sent.

use jobsheet_domain::{Action, Intent, IntentId, UnitId};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

/// An intent's place in its device's order. Starts at 1, and has gaps where intents coalesced.
pub type Counter = u32;

/// The arguments stay undecoded until [opened](Self::open), so one intent that a build cannot
/// read does not spoil those around it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Envelope {
    pub id: IntentId,
    pub counter: Counter,
    pub unit: UnitId,
    pub done_ms: i64,
    pub version: u16,
    pub action: Box<RawValue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unopened {
    /// A later build wrote it. It must wait, not be rejected.
    TooNew,
    Malformed,
}

impl Envelope {
    pub fn new(counter: Counter, intent: &Intent) -> Self {
        Self {
            id: intent.id,
            counter,
            unit: intent.unit,
            done_ms: intent.done_ms,
            version: Action::VERSION,
            action: to_raw_value(&intent.action).expect("an action is plain data"),
        }
    }

    /// Decodes the intent. When [`Action::VERSION`] rises, older versions are upgraded here.
    pub fn open(&self) -> Result<Intent, Unopened> {
        let action = match self.version {
            Action::VERSION => serde_json::from_str(self.action.get()).ok(),
            version if version > Action::VERSION => return Err(Unopened::TooNew),
            _ => None,
        };
        Ok(Intent {
            id: self.id,
            unit: self.unit,
            done_ms: self.done_ms,
            action: action.ok_or(Unopened::Malformed)?,
        })
    }
}
