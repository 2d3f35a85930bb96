//! The user's unsent work as a file, for when the device cannot deliver it.

use crate::{
    Client, State, StorageError,
    change::{Change, json},
    ports::{Environment, Store},
};
use jobsheet_protocol::{UNSENT_FORMAT, UnsentWork, Waiting};

impl<S: Store, E: Environment> Client<S, E> {
    /// JSON, with each intent under its own id, so that delivering it twice is harmless.
    pub async fn export(&self) -> String {
        // Seal first: the file may be imported, and then a coalesced entry would clash with it.
        let sealed = self.commit(|state| Ok((state.plan_seal_all(), state.unsent_work())));
        // If storage has failed, this tab's memory may be the only copy.
        let from_memory = |_: StorageError| self.state().unsent_work();
        sealed.await.unwrap_or_else(from_memory)
    }
}

impl State {
    fn plan_seal_all(&self) -> Option<Change> {
        self.entries().next()?;
        let mut change = self.begin_change();
        change.head.sealed_through = self.head.last_counter;
        Some(change)
    }

    fn unsent_work(&self) -> String {
        let unreadable = self.outbox.unreadable.iter();
        let unreadable = unreadable.chain(&self.unreadable_attention);
        let waiting = self.entries().map(|entry| Waiting {
            title: entry.title.clone(),
            intent: entry.intent.envelope().clone(),
            is_withdrawing: entry.is_withdrawing,
        });
        json(&UnsentWork {
            format: UNSENT_FORMAT.into(),
            firm: self.profile.firm,
            user: self.profile.user.id,
            device: self.head.device,
            waiting: waiting.collect(),
            rejected: self.attention().collect(),
            unreadable: unreadable.map(|record| record.text.clone()).collect(),
        })
    }
}
