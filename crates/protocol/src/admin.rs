//! Looking after the firm's accounts.

use jobsheet_domain::{DeviceId, Person, Role, UserId};
use serde::{Deserialize, Serialize};

/// Both in order of email.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staff {
    pub members: Vec<Member>,
    pub invitations: Vec<Invitation>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub person: Person,
    pub email: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitee {
    pub name: String,
    pub email: String,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    pub invitee: Invitee,
    pub expires_ms: i64,
}

/// The only time that an invitation's token is told.
#[derive(Clone, Serialize, Deserialize)]
pub struct Invited {
    pub invitation: Invitation,
    pub token: String,
}

/// The form behind the link `/join#TOKEN`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Joining {
    pub token: String,
    pub password: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AccessChange {
    SetRole { user: UserId, role: Role },
    SetDisabled { user: UserId, is_disabled: bool },
    WithdrawInvitation { email: String },
    RevokeDevice { device: DeviceId },
}

/// What became of a file of unsent work, in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedWork {
    /// For each change in order: its number, its job's title, its kind, the result and why.
    pub rows: Vec<[String; 5]>,
    pub summary: String,
}
