//! Changes that name the value that they replace.

use crate::{
    AssetId, EvidenceId, Field, Item, Place, Property, RecordId, Schedule, Service, Span, UserId,
    VisitId,
};
use serde::{Deserialize, Serialize};

/// A change to one value, which clashes if someone else changed that value first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Detail {
        field: Field,
        swap: Swap<String>,
    },
    Place {
        swap: Swap<Option<Place>>,
    },
    Urgent {
        swap: Swap<bool>,
    },
    Assign {
        visit: VisitId,
        swap: Swap<Option<UserId>>,
    },
    Reschedule {
        visit: VisitId,
        swap: Swap<Option<Schedule>>,
    },
    Note {
        note: EvidenceId,
        swap: Swap<String>,
    },
    Caption {
        photo: EvidenceId,
        swap: Swap<String>,
    },
    Time {
        block: EvidenceId,
        swap: Swap<Span>,
    },
    /// Of the record, or of one of a site's assets.
    Property {
        asset: Option<AssetId>,
        property: Property,
        swap: Swap<String>,
    },
    /// Whose a site is.
    Customer {
        swap: Swap<Option<RecordId>>,
    },
    /// A template's next version.
    Items {
        swap: Swap<Vec<Item>>,
    },
    /// Only the fields that differ between the two sides are changed.
    Service {
        swap: Box<Swap<Service>>,
    },
}

/// A new value and the one that the user saw it replace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "{T}Swap"))]
pub struct Swap<T> {
    pub from: T,
    pub to: T,
}
