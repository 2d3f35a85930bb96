//! A job, which is stored and synced as one unit with everything done on it.

use crate::{Action, AssetId, Checklist, Happening, JobId, RecordId, Stamp, Visit, limits};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Job {
    pub id: JobId,
    pub life: Life,
    pub created: Stamp,
    pub details: Details,
    pub place: Option<Place>,
    pub is_urgent: bool,
    /// The columns of an imported file that map to nothing, each with its name and its value.
    pub extras: Vec<(String, String)>,
    /// Never empty.
    pub visits: Vec<Visit>,
    pub checklists: Vec<Checklist>,
    /// In the order of commit, whatever the devices' clocks said.
    pub timeline: Vec<Happening>,
}

/// The site that a job is at, and what it is for there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Place {
    pub site: RecordId,
    pub asset: Option<AssetId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Life {
    Live,
    Cancelled {
        reason: String,
    },
    Deleted,
    /// Evidence arrived for a job that the server does not know. This holds it until the job
    /// is created.
    Missing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Details {
    pub title: String,
    pub customer: String,
    pub phone: String,
    pub address: String,
    pub access_notes: String,
    pub description: String,
    /// What the customer or another system calls the job.
    pub reference: String,
}

/// One of a job's [`Details`]. Edits merge field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Title,
    Customer,
    Phone,
    Address,
    AccessNotes,
    Description,
    Reference,
}

impl Job {
    pub fn site(&self) -> Option<RecordId> {
        self.place.map(|place| place.site)
    }

    /// Whether any evidence arrived after the job had moved, and has not been accepted since.
    pub fn is_flagged(&self) -> bool {
        self.stamps().any(Stamp::awaits_office)
    }

    /// What accepts the flagged evidence that is on the job now, and none that arrives later.
    pub fn acceptance(&self) -> Action {
        let flagged = self.stamps().filter(|stamp| stamp.awaits_office());
        let stamps = flagged.take(limits::ACCEPTED_STAMPS).copied().collect();
        Action::AcceptEvidence { stamps }
    }

    /// Who did what when, for everything recorded since the job was raised.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        let answers = self.checklists.iter().flat_map(|list| &list.answers);
        let timeline = self.timeline.iter().map(|happening| &happening.stamp);
        timeline.chain(answers.map(|answer| &answer.stamp))
    }
}

impl Details {
    pub fn get(&self, field: Field) -> &str {
        match field {
            Field::Title => &self.title,
            Field::Customer => &self.customer,
            Field::Phone => &self.phone,
            Field::Address => &self.address,
            Field::AccessNotes => &self.access_notes,
            Field::Description => &self.description,
            Field::Reference => &self.reference,
        }
    }

    pub fn get_mut(&mut self, field: Field) -> &mut String {
        match field {
            Field::Title => &mut self.title,
            Field::Customer => &mut self.customer,
            Field::Phone => &mut self.phone,
            Field::Address => &mut self.address,
            Field::AccessNotes => &mut self.access_notes,
            Field::Description => &mut self.description,
            Field::Reference => &mut self.reference,
        }
    }
}

impl Field {
    pub const ALL: [Self; 7] = [
        Self::Title,
        Self::Customer,
        Self::Phone,
        Self::Address,
        Self::AccessNotes,
        Self::Description,
        Self::Reference,
    ];

    pub fn max_chars(self) -> usize {
        match self {
            Self::Title => limits::TITLE_CHARS,
            Self::Customer => limits::CUSTOMER_CHARS,
            Self::Phone => limits::PHONE_CHARS,
            Self::Address => limits::ADDRESS_CHARS,
            Self::AccessNotes | Self::Description => limits::PROSE_CHARS,
            Self::Reference => limits::REFERENCE_CHARS,
        }
    }
}
