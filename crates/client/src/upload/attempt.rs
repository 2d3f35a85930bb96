//! One try at one photo: send its images, then commit what came of it.

use crate::{
    Aside, Client, Entry, State, SyncFailure,
    change::Change,
    photo::{images_of, keys},
    ports::{Environment, ImageKey, ImageTransport, Store},
};
use futures::future::join;
use jobsheet_domain::Digest;
use jobsheet_protocol::{ApiError, Welcome};

pub(super) struct Attempt {
    pub entry: Entry,
    /// [`Head::restores`](crate::head::Head::restores) before the first byte was sent.
    restores: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Confirmed,
    /// By the photo's own fault, with the cause if retrying will not cure it.
    Failed(Option<Aside>),
}

/// What is left to do for one file.
enum Need {
    Sending(Vec<u8>),
    Nothing(Outcome),
}

const LACKING: Outcome = Outcome::Failed(Some(Aside::Lost));

/// An error is a failure that any other photo would meet too.
type Tried = Result<Outcome, SyncFailure>;

impl Attempt {
    pub fn new(entry: &Entry, state: &State) -> Self {
        Self {
            entry: entry.clone(),
            restores: state.head.restores,
        }
    }

    /// Unless the caller `knows_server` to be the firm's, nothing is sent until it has said so.
    pub async fn run<S: Store, E: Environment>(
        &self,
        client: &Client<S, E>,
        transport: &impl ImageTransport,
        knows_server: bool,
    ) -> Tried {
        let tried = async {
            if !knows_server {
                let firm = client.state().profile().firm;
                let found = welcome(transport).await?.firm;
                (found == firm)
                    .then_some(())
                    .ok_or(SyncFailure::OtherFirm)?;
            }
            self.send(client.store(), transport).await
        };
        let tried = tried.await;
        let plan = |state: &State| match tried {
            Ok(outcome) => self.plan(state, outcome),
            Err(_) if client.environment.claims_offline() => None,
            Err(_) => state.plan_failure(),
        };
        client.change(&plan).await.map_err(SyncFailure::Storage)?;
        tried
    }

    async fn send(&self, store: &impl Store, transport: &impl ImageTransport) -> Tried {
        let intent = &self.entry.intent;
        let Some(images) = images_of(intent) else {
            return Ok(Outcome::Confirmed);
        };
        // Together, so that a photo costs one round trip.
        let [first, second] = keys(intent.unit.job(), images);
        let need = |key| self.need(key, store, transport);
        let (one, other) = join(need(&first), need(&second)).await;
        let send = async |key, need: Result<Need, SyncFailure>| match need? {
            Need::Sending(bytes) => put(transport, key, bytes).await,
            Need::Nothing(outcome) => Ok(outcome),
        };
        match join(send(&first, one), send(&second, other)).await {
            (Ok(Outcome::Confirmed), other) | (other, Ok(Outcome::Confirmed)) => other,
            (Err(failure), _) | (_, Err(failure)) => Err(failure),
            (Ok(Outcome::Failed(one)), Ok(Outcome::Failed(other))) => {
                Ok(Outcome::Failed(one.or(other)))
            }
        }
    }

    async fn need(
        &self,
        key: &ImageKey,
        store: &impl Store,
        transport: &impl ImageTransport,
    ) -> Result<Need, SyncFailure> {
        let bytes = match store.image(key).await {
            Ok(bytes) => bytes.filter(|bytes| Digest::of(bytes) == key.digest),
            Err(error) if error.is_final() => return Err(SyncFailure::Storage(error)),
            Err(_) => return Ok(Need::Nothing(Outcome::Failed(None))),
        };
        // A backup has most of the photos that are resent, so asking first saves sending them.
        let found = match self.entry.is_resend || bytes.is_none() {
            true => put(transport, key, Vec::new()).await?,
            false => LACKING,
        };
        Ok(match (found, bytes) {
            (LACKING, Some(bytes)) => Need::Sending(bytes),
            (outcome, _) => Need::Nothing(outcome),
        })
    }

    fn plan(&self, state: &State, outcome: Outcome) -> Option<Change> {
        let entry = state.outbox.get(self.entry.counter());
        // The server that confirmed the images may be the one that a restore has since replaced.
        let entry = entry.filter(|it| it.is_uploading() && state.head.restores == self.restores)?;
        let mut change = state.begin_change();
        change.put(match outcome {
            Outcome::Confirmed => Entry {
                awaits_upload: false,
                strikes: 0,
                aside: None,
                ..entry.clone()
            },
            Outcome::Failed(cause) => entry.struck(cause),
        });
        Some(change)
    }
}

/// With no bytes, it only asks whether the server has the file.
async fn put(transport: &impl ImageTransport, key: &ImageKey, bytes: Vec<u8>) -> Tried {
    let is_question = bytes.is_empty();
    let failure = match transport.put(key, bytes).await {
        Some(answer) if answer.json().as_ref() == Some(&key.digest) => {
            return Ok(Outcome::Confirmed);
        }
        Some(answer) if is_question && answer.api_error() == Some(ApiError::NotFound) => {
            return Ok(LACKING);
        }
        Some(answer) => answer.failure(),
        None => SyncFailure::Unreachable,
    };
    if failure == SyncFailure::TooLarge {
        return Ok(Outcome::Failed(Some(Aside::TooLarge)));
    }
    // A dead link must set nothing aside, so the photo is blamed only if the server is there.
    match failure.is_vague() && welcome(transport).await.is_ok() {
        true => Ok(Outcome::Failed(None)),
        false => Err(failure),
    }
}

async fn welcome(transport: &impl ImageTransport) -> Result<Welcome, SyncFailure> {
    let answer = transport.probe().await.ok_or(SyncFailure::Unreachable)?;
    answer.json().ok_or_else(|| answer.failure())
}
