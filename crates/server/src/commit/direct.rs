//! Committing for a source that is not a device, such as an import or another system.

use super::{Author, Submission, commit};
use crate::store::Store;
use jobsheet_domain::{DeviceId, Intent, UserId};
use jobsheet_protocol::{Envelope, Outcome};
use uuid::Uuid;

impl Author {
    /// The installation itself. It needs no account, and may do what a dispatcher may.
    pub const SERVER: Self = Self::without_device(UserId(Uuid::nil()));

    pub const fn without_device(user: UserId) -> Self {
        let device = DeviceId(Uuid::nil());
        Self { user, device }
    }
}

/// As [`commit`], so fewer outcomes than intents means that the rest could not be stored.
pub async fn commit_intents(
    store: &Store,
    author: Author,
    intents: &[Intent],
    now_ms: i64,
) -> Vec<Outcome> {
    let seal = |(counter, intent)| Submission::from(Envelope::new(counter, intent));
    let batch = Vec::from_iter((1..).zip(intents).map(seal));
    commit(store, author, &batch, now_ms).await
}
