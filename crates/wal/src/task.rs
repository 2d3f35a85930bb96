//! The types of operation: what each refers to, its steps and its deadlines.

use crate::State;
use serde::{Deserialize, Serialize};

const SECOND_MS: u64 = 1_000;
const MINUTE_MS: u64 = 60 * SECOND_MS;
pub(crate) const DAY_MS: u64 = 24 * 60 * MINUTE_MS;

/// What an operation is to do. It holds only names and numbers: never a credential, a
/// customer's text or a payload itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Download a version of the app, switch to it and see it start.
    Promotion { version: String },
    /// Take one sign-in's data off the device, and end it on the server.
    SignOut {
        database: String,
        epoch: String,
        /// The newest unsent work that the user chose to lose.
        discard_through: Option<u32>,
    },
    /// Download every job again.
    Rebuild {
        database: String,
        cause: RebuildCause,
    },
    /// Put a file in the origin's private file system.
    FileWrite { file: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RebuildCause {
    /// The server has begun sending everything again.
    Reset,
    Migration,
    Unreadable,
    Cleared,
    Asked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Promotion,
    SignOut,
    Rebuild,
    FileWrite,
}

/// Something that has been done, and need not be done again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Begun,
    /// Every file of the version is verified and in its cache.
    Staged,
    /// The version is active, and on trial.
    Switched,
    /// The user's database refuses the sign-in's tabs.
    Fenced,
    Purged,
    /// The next sync will ask for everything.
    Requested,
    /// The temporary file is flushed.
    Written,
    /// It has been read back, and its checksum is right.
    Verified,
    /// It has its lasting name.
    Moved,
}

pub(crate) struct Deadlines {
    /// After this long with no progress, an operation is taken from its owner.
    pub soft_ms: u64,
    /// This long after it began, one that cannot go on is given up.
    pub hard_ms: u64,
    pub given_up_as: State,
}

impl Task {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Promotion { .. } => Kind::Promotion,
            Self::SignOut { .. } => Kind::SignOut,
            Self::Rebuild { .. } => Kind::Rebuild,
            Self::FileWrite { .. } => Kind::FileWrite,
        }
    }

    /// The idempotency key.
    pub fn key(&self) -> String {
        self.kind().key(match self {
            Self::SignOut { epoch, .. } => epoch,
            _ => self.payload(),
        })
    }

    /// The name of the cache, database or file that the operation works on.
    pub fn payload(&self) -> &str {
        match self {
            Self::Promotion { version } => version,
            Self::SignOut { database, .. } | Self::Rebuild { database, .. } => database,
            Self::FileWrite { file } => file,
        }
    }
}

impl Kind {
    pub const ALL: [Self; 4] = [
        Self::Promotion,
        Self::SignOut,
        Self::Rebuild,
        Self::FileWrite,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Promotion => "promotion",
            Self::SignOut => "sign-out",
            Self::Rebuild => "rebuild",
            Self::FileWrite => "file-write",
        }
    }

    pub fn key(self, subject: &str) -> String {
        [self.name(), "/", subject].concat()
    }

    /// In order. The operation commits after the last.
    pub fn steps(self) -> &'static [Step] {
        match self {
            Self::Promotion => &[Step::Begun, Step::Staged, Step::Switched],
            Self::SignOut => &[Step::Begun, Step::Fenced, Step::Purged],
            Self::Rebuild => &[Step::Begun, Step::Requested],
            Self::FileWrite => &[Step::Begun, Step::Written, Step::Verified, Step::Moved],
        }
    }

    /// Whether the same thing may be done again once it is finished, as when a server goes back
    /// to an earlier version. Any other key is spent for as long as the log remembers it.
    pub(crate) fn is_repeatable(self) -> bool {
        matches!(self, Self::Promotion | Self::Rebuild)
    }

    /// Whether an operation makes pointless the earlier ones whose step it reaches.
    pub(crate) fn supersedes(self) -> bool {
        self == Self::Promotion
    }

    /// Whether no screen may be shown while an operation stands at `step`.
    pub(crate) fn is_critical(self, step: Step) -> bool {
        self == Self::SignOut && step != Step::Purged
    }

    pub(crate) fn deadlines(self) -> Deadlines {
        let (soft_ms, hard_ms, given_up_as) = match self {
            Self::Promotion => (10 * MINUTE_MS, 14 * DAY_MS, State::Aborted),
            Self::SignOut => (30 * SECOND_MS, MINUTE_MS, State::RepairRequired),
            Self::Rebuild => (MINUTE_MS, DAY_MS, State::RepairRequired),
            Self::FileWrite => (5 * MINUTE_MS, DAY_MS, State::RepairRequired),
        };
        Deadlines {
            soft_ms,
            hard_ms,
            given_up_as,
        }
    }
}

impl Step {
    pub fn name(self) -> &'static str {
        match self {
            Self::Begun => "begun",
            Self::Staged => "staged",
            Self::Switched => "switched",
            Self::Fenced => "fenced",
            Self::Purged => "purged",
            Self::Requested => "requested",
            Self::Written => "written",
            Self::Verified => "verified",
            Self::Moved => "moved",
        }
    }

    /// Whether what comes next needs signal, or the app to be opened. No length of such a wait
    /// is a fault.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Switched | Self::Purged | Self::Requested)
    }
}
