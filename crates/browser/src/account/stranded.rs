//! The unsent work of disabled users, who cannot sign in to deliver it.

use super::SignIn;
use crate::{
    device,
    runtime::Browser,
    store::{Pass, UserStore},
    sync::export,
};
use jobsheet_client::Client;
use jobsheet_wal::Records;

/// Followed by the user's database. The record is their last [`SignIn`].
const PREFIX: &str = "disabled/";

pub struct Stranded {
    pub name: String,
    pub unsent_count: usize,
    client: Client<UserStore, Browser>,
}

impl Stranded {
    /// One for each disabled user who has left work on this device.
    pub async fn all() -> Vec<Self> {
        let mut all = Vec::new();
        let Ok(records) = device::read().await else {
            return all;
        };
        for (_, sign_in) in records.under(PREFIX) {
            all.extend(Self::open(sign_in).await.filter(|it| it.unsent_count > 0));
        }
        all
    }

    /// Gives whether the download began.
    pub async fn download(&self) -> bool {
        export::download(&self.client).await
    }

    /// The sign-out's pass stays in the database until the user's next sign-in.
    async fn open(sign_in: &str) -> Option<Self> {
        let sign_in: SignIn = serde_json::from_str(sign_in).ok()?;
        let (database, pass) = (sign_in.database(), Pass::Purging(&sign_in.epoch));
        let store = UserStore::open(&database, pass, Box::new(|| ()))
            .await
            .ok()?;
        let name = sign_in.profile.user.name.clone();
        let client = Client::open(store, Browser, sign_in.profile, || ())
            .await
            .ok()?;
        let unsent_count = client.state().unsent_count();
        Some(Self {
            name,
            unsent_count,
            client,
        })
    }
}

pub(crate) fn note(records: &mut Records, sign_in: &SignIn) {
    records.put_at(&key(sign_in), sign_in);
}

pub(super) fn forget(records: &mut Records, sign_in: &SignIn) {
    records.remove(&key(sign_in));
}

fn key(sign_in: &SignIn) -> String {
    [PREFIX, &sign_in.database()].concat()
}
