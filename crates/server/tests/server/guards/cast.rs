//! Every kind of caller, at one firm.

use crate::support::*;
use jobsheet_domain::Role;
use jobsheet_protocol::USER_HEADER;
use std::collections::BTreeMap;

/// In every text that the tables send. It would break a statement that it was pasted into, and
/// PostgreSQL refuses its NUL.
pub const SECRET: &str = "classified\0'); DROP TABLE jobs;-- \"$1%_\\<b>{{1}}";

/// Each who has lost their access was an admin, so that nothing else can be what stops them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Who {
    SignedOut,
    RevokedDevice,
    DisabledUser,
    RevokedToken,
    DisabledUsersToken,
    EngineersToken,
    ReadOnlyToken,
    Token,
    /// An engineer who has never had the job.
    Stranger,
    Engineer,
    Dispatcher,
    Admin,
}

pub struct Cast {
    pub firm: Firm,
    /// The holder of a token has no cookie, and otherwise poses as its user's device.
    pub devices: BTreeMap<Who, Device>,
}

impl Who {
    pub fn has_token(self) -> bool {
        (Self::RevokedToken..=Self::Token).contains(&self)
    }
}

impl Cast {
    pub async fn new() -> Self {
        let (firm, mut devices) = (Firm::in_folder().await, BTreeMap::new());
        for (who, role) in [
            (Who::Admin, Role::Admin),
            (Who::Dispatcher, Role::Dispatcher),
            (Who::Engineer, Role::Engineer),
            (Who::Stranger, Role::Admin),
            (Who::RevokedDevice, Role::Admin),
            (Who::DisabledUser, Role::Admin),
        ] {
            let mut device = firm.hire(&format!("{who:?}"), role).await;
            let identity = device.profile.identity();
            device.browser.headers.insert(USER_HEADER, identity);
            device.pull().await;
            devices.insert(who, device);
        }
        let run = async |command: String| jobsheet(&firm.data(), &command, "").await.unwrap();
        for (who, user, flags) in [
            (Who::Token, Who::Admin, ""),
            (Who::ReadOnlyToken, Who::Admin, " --read-only"),
            (Who::RevokedToken, Who::Admin, ""),
            (Who::DisabledUsersToken, Who::DisabledUser, ""),
            (Who::EngineersToken, Who::Stranger, ""),
        ] {
            let mut device = devices[&user].clone();
            let email = &device.profile.email;
            let token = run(format!(
                "token create --name {who:?} --email {email}{flags}"
            ))
            .await;
            let bearer = format!("Bearer {}", token.trim());
            device.browser.headers.insert("authorization", bearer);
            device.browser.cookies.clear();
            devices.insert(who, device);
        }
        let mut signed_out = devices[&Who::Admin].clone();
        signed_out.browser.cookies.clear();
        devices.insert(Who::SignedOut, signed_out);

        run("token revoke --name RevokedToken".into()).await;
        run(format!("device revoke {}", devices[&Who::RevokedDevice].id)).await;
        let disabled = &devices[&Who::DisabledUser];
        firm.user("disable", disabled).await.unwrap();
        firm.set_role(&devices[&Who::Stranger], Role::Engineer)
            .await;
        Self { firm, devices }
    }

    pub fn device(&mut self, who: Who) -> &mut Device {
        self.devices.get_mut(&who).unwrap()
    }

    pub fn everyone(&self) -> Vec<Who> {
        self.devices.keys().copied().collect()
    }
}

/// Whether anything of the firm's jobs or records is in the answer.
pub fn reveals(answer: &Answer) -> bool {
    String::from_utf8_lossy(&answer.body).contains("classified")
}
