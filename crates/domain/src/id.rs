//! Identifiers. Whatever an intent creates takes that intent's id, so a repeat creates nothing new.

use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};
use uuid::Uuid;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(Encode, Decode)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(transparent)]
        pub struct $name(pub Uuid);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

ids! {
    /// One installation's database.
    FirmId,
    /// An account.
    UserId,
    /// One user's local database in one browser.
    DeviceId,
    /// An intent's idempotency key.
    IntentId,
    /// A job or a record: what an intent is about, and what syncs as a whole.
    UnitId,
    /// The id of the intent that first tried to create the job.
    JobId,
    /// One of the firm's [records](crate::Record).
    RecordId,
    /// Chosen by whoever adds the asset, so that a job can name it at once.
    AssetId,
    /// The id of the intent that created the visit.
    VisitId,
    /// The id of the intent that added the checklist.
    ChecklistId,
    /// The id of the intent that added the note, part, time, photo or signature.
    EvidenceId,
}

macro_rules! same_uuid {
    ($($from:ident => $to:ident,)*) => {$(
        impl From<$from> for $to {
            fn from(id: $from) -> Self {
                Self(id.0)
            }
        }
    )*};
}

same_uuid! {
    IntentId => JobId,
    IntentId => UnitId,
    IntentId => VisitId,
    IntentId => ChecklistId,
    IntentId => EvidenceId,
    JobId => UnitId,
    RecordId => UnitId,
}

impl UnitId {
    pub fn job(self) -> JobId {
        JobId(self.0)
    }

    pub fn record(self) -> RecordId {
        RecordId(self.0)
    }
}

impl JobId {
    /// The visit that was created with the job.
    pub fn first_visit(self) -> VisitId {
        VisitId(self.0)
    }

    /// The checklist that was created with the job.
    pub fn first_checklist(self) -> ChecklistId {
        ChecklistId(self.0)
    }
}

impl ChecklistId {
    /// The id of this checklist's copy for a return visit: an [offshoot](IntentId::offshoot) of
    /// the intent that raised it. It does not depend on the checklist's position, so a device that
    /// has yet to see a colleague's work comes to the same id as the server.
    pub(crate) fn copy_for(self, visit: VisitId, attempt: u16) -> Self {
        let n = (self.0.as_u128() as u16).wrapping_add(attempt);
        // The top bit keeps it from being 0, which is the visit's own id.
        IntentId(visit.0).offshoot(n | 0x8000).into()
    }
}

impl RecordId {
    pub const LETTERHEAD: Self = Self(Uuid::from_u128(1));

    /// The record that holds a person's registration number.
    pub fn registration(user: UserId) -> Self {
        Self(user.0)
    }
}

impl IntentId {
    /// An id for the `n`th further thing that this intent gives rise to, counting from 1.
    pub fn offshoot(self, n: u16) -> Self {
        Self(Uuid::from_u128(self.0.as_u128() ^ u128::from(n)))
    }

    /// Which [offshoot](Self::offshoot) of this intent `id` is, or 0 if it is the intent's own.
    pub fn which_offshoot(self, id: Uuid) -> Option<u16> {
        u16::try_from(self.0.as_u128() ^ id.as_u128()).ok()
    }
}
