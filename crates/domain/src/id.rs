//! Identifiers. Whatever an intent creates takes that intent's id, so a repeat creates nothing new.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};
use uuid::Uuid;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    /// The id of the intent that first tried to create the job.
    JobId,
    /// The id of the intent that created the visit.
    VisitId,
    /// The id of the intent that added the note.
    NoteId,
}

impl From<IntentId> for JobId {
    fn from(intent: IntentId) -> Self {
        Self(intent.0)
    }
}

impl From<IntentId> for NoteId {
    fn from(intent: IntentId) -> Self {
        Self(intent.0)
    }
}

impl JobId {
    /// The visit that was created with the job.
    pub fn first_visit(self) -> VisitId {
        VisitId(self.0)
    }
}
