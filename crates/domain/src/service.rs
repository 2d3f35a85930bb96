//! Work that comes round again. The server raises its jobs.

use crate::{Place, RecordId, Schedule, UserId};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Service {
    /// Required.
    pub place: Option<Place>,
    pub template: Option<RecordId>,
    pub engineer: Option<UserId>,
    /// Each later occurrence is at the same time by the firm's clocks.
    pub first: Schedule,
    pub every: Interval,
    /// How long before an occurrence its job is raised.
    pub lead_days: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Interval {
    Weeks(u32),
    Months(u32),
}

impl Interval {
    pub fn count(self) -> u32 {
        let (Self::Weeks(count) | Self::Months(count)) = self;
        count
    }
}
