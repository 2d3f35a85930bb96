//! Which photo to upload next, and how long to wait after a failure.

mod attempt;

use crate::{
    Client, Entry, Next, State, SyncFailure,
    backoff::Backoff,
    photo::images_of,
    ports::{Environment, ImageTransport, Store},
};
use attempt::{Attempt, Outcome};
use jobsheet_protocol::Counter;

/// Sends photos' images, apart from the [`Drainer`](crate::Drainer) so that they never hold up an
/// intent. Two at once are wasteful, but safe.
#[derive(Default)]
pub struct Uploader {
    backoff: Backoff,
    failure: Option<SyncFailure>,
    /// These wait until every other photo has had its turn.
    failed: Vec<Counter>,
    has_tried_set_aside: bool,
    /// Whether the firm's own server has answered since the last pause.
    knows_server: bool,
}

impl Uploader {
    /// What is stopping every upload, until one gets through.
    pub fn failure(&self) -> Option<&SyncFailure> {
        self.failure.as_ref()
    }

    /// The platform has just come online.
    pub fn link_returned(&mut self) {
        self.backoff.reset();
        self.knows_server = false;
    }

    /// Has the next rounds try the uploads that are set aside, until one fails.
    pub fn retry_set_aside(&mut self) {
        self.has_tried_set_aside = false;
    }

    /// Tries one photo. Calls `wake_drainer` when there is an entry for it to send, or a new
    /// failure that it should look into and report.
    pub async fn round<S: Store, E: Environment>(
        &mut self,
        client: &Client<S, E>,
        transport: &impl ImageTransport,
        wake_drainer: &dyn Fn(),
    ) -> Next {
        let Some(attempt) = self.pick(&client.state()) else {
            return self.rest(&client.state(), &client.environment);
        };
        let tried = attempt.run(client, transport, self.knows_server).await;
        self.knows_server = tried.is_ok();
        match tried {
            Ok(Outcome::Confirmed) => {
                self.backoff.reset();
                wake_drainer();
            }
            Ok(Outcome::Failed(_)) => {
                self.failed.push(attempt.entry.counter());
                self.has_tried_set_aside |= attempt.entry.aside.is_some();
            }
            Err(failure) => {
                let next = self.backoff.after(&failure, &client.environment);
                if self.failure.replace(failure).is_none() {
                    wake_drainer();
                }
                return next;
            }
        }
        self.failure = None;
        Next::AT_ONCE
    }

    /// The oldest of those that have failed least.
    fn pick(&self, state: &State) -> Option<Attempt> {
        let due = state.ready_uploads().filter(|entry| {
            let is_resting = entry.aside.is_some() && self.has_tried_set_aside;
            !is_resting && !self.failed.contains(&entry.counter())
        });
        let entry = due.min_by_key(|entry| (entry.aside.is_some(), entry.strikes))?;
        Some(Attempt::new(entry, state))
    }

    fn rest(&mut self, state: &State, environment: &impl Environment) -> Next {
        self.failed.clear();
        self.knows_server = false;
        self.failure = None;
        self.has_tried_set_aside = true;
        if state.ready_uploads().any(|entry| entry.aside.is_none()) {
            return self.backoff.after(&SyncFailure::Transient, environment);
        }
        self.backoff.reset();
        Next::Idle
    }
}

impl State {
    /// Until a photo has its receipt, the server may not know its job, and may yet reject it.
    fn ready_uploads(&self) -> impl Iterator<Item = &Entry> {
        let is_announced = |upload: &&Entry| {
            let mut others = self.entries_of(upload.intent.unit);
            !others.any(|it| !it.is_upload() && images_of(&it.intent) == images_of(&upload.intent))
        };
        let waiting = self.unblocked().filter(|entry| entry.is_uploading());
        waiting.filter(is_announced)
    }
}

impl Entry {
    fn is_uploading(&self) -> bool {
        self.awaits_upload && !self.is_withdrawing
    }
}
