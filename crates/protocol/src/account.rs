//! Signing in.

use jobsheet_domain::{FirmId, Person, Role};
use serde::{Deserialize, Serialize};

/// What the sign-in page shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    /// So that a device can tell whose server this is before it sends anything.
    pub firm: FirmId,
    /// Whether the first admin has yet to be created.
    pub needs_setup: bool,
    /// Empty unless the server runs the demo.
    pub demo_accounts: Vec<DemoAccount>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DemoAccount {
    pub email: String,
    pub password: String,
    pub role: Role,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub email: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PasswordChange {
    pub current: String,
    pub new: String,
}

/// The form behind the link `/setup#TOKEN`, which a first start prints.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    pub token: String,
    pub firm_name: String,
    pub name: String,
    pub email: String,
    pub password: String,
}

/// Who is signed in. It holds no credential: that is an HttpOnly cookie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub firm: FirmId,
    pub firm_name: String,
    pub user: Person,
    pub email: String,
}

impl Profile {
    /// The value of [`USER_HEADER`](crate::USER_HEADER).
    pub fn identity(&self) -> String {
        format!("{}/{}", self.firm, self.user.id)
    }
}
