//! A fictional firm to try the app with.

mod batch;
mod records;
mod script;
mod sites;
mod stationery;
mod tasks;

use crate::{
    accounts::{Checked, password::Hasher},
    commit::{Author, commit},
    store::{
        Store,
        users::{self, Account},
    },
};
use anyhow::ensure;
use batch::Batch;
use jiff::{Timestamp, tz::TimeZone};
use jobsheet_domain::{DeviceId, Person, Role, UserId};
use jobsheet_protocol::DemoAccount;
use sha2::{Digest, Sha256};
use uuid::Uuid;

const FIRM_NAME: &str = "Exampleton Heating, Cooling & Lifts";
const PASSWORD: &str = "demo";

struct Member {
    email: &'static str,
    name: &'static str,
    role: Role,
}

const ENGINEERS: [Member; 2] = [
    Member {
        email: "engineer@example.com",
        name: "Demo Engineer",
        role: Role::Engineer,
    },
    Member {
        email: "engineer2@example.com",
        name: "Second Engineer",
        role: Role::Engineer,
    },
];

const DISPATCHER: Member = Member {
    email: "dispatcher@example.com",
    name: "Demo Dispatcher",
    role: Role::Dispatcher,
};

impl Member {
    fn all() -> impl Iterator<Item = Self> {
        ENGINEERS.into_iter().chain([DISPATCHER])
    }

    fn id(&self) -> UserId {
        UserId(derived_id(self.email))
    }

    async fn enrol(&self, store: &Store, hasher: &Hasher) -> anyhow::Result<()> {
        let existing = users::by_email(&mut *store.reader().await?, self.email).await?;
        if existing.is_some() {
            return Ok(());
        }
        let account = Account {
            person: Person {
                id: self.id(),
                name: self.name.to_owned(),
                role: self.role,
                is_disabled: false,
            },
            email: self.email.to_owned(),
            password_hash: hasher.hash(PASSWORD.to_owned()).await?,
        };
        let firm_name = Some(FIRM_NAME.to_owned());
        let checked = Checked { account, firm_name };
        checked.save(store.write().await?).await?;
        Ok(())
    }
}

pub fn accounts() -> Vec<DemoAccount> {
    let accounts = Member::all().map(|member| DemoAccount {
        email: member.email.to_owned(),
        password: PASSWORD.to_owned(),
        role: member.role,
    });
    accounts.collect()
}

/// Adds whatever is missing. Every id is derived, so the commit path ignores what it has seen.
pub async fn seed(store: &Store, hasher: &Hasher, now_ms: i64) -> anyhow::Result<()> {
    for member in Member::all() {
        member.enrol(store, hasher).await?;
    }
    let now = Timestamp::from_millisecond(now_ms)?.to_zoned_datetime(TimeZone::system());
    for Batch { user, intents } in script::write(&now)? {
        let device = DeviceId(derived_id(&format!("device of {user}")));
        let outcomes = commit(store, Author { user, device }, &intents, now_ms).await;
        ensure!(
            outcomes.len() == intents.len(),
            "cannot store the demo's jobs"
        );
    }
    Ok(())
}

fn derived_id(name: &str) -> Uuid {
    let digest = Sha256::digest(name);
    uuid::Builder::from_custom_bytes(std::array::from_fn(|at| digest[at])).into_uuid()
}
