//! Looking after the firm's accounts.

use jobsheet_domain::{DeviceId, Person, Role, UserId};
use serde::{Deserialize, Serialize};

/// The lists are in order of email.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staff {
    pub members: Vec<Member>,
    pub invitations: Vec<Invitation>,
    /// Until an admin says that they have checked who has access.
    pub restore: Option<Restore>,
}

/// The database went back in time, which undid any later change to who has access.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Restore {
    pub noticed_ms: i64,
    /// The names of the API tokens that work now.
    pub tokens: Vec<String>,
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
    DismissRestore { noticed_ms: i64 },
}

/// What became of a file of unsent work, in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedWork {
    /// For each change in order: its number, its job's title, its kind, the result and why.
    pub rows: Vec<[String; 5]>,
    pub summary: String,
}
