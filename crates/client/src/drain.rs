//! Rounds of exchanges, and what to do when one fails.

use crate::{
    Aside, Client, SyncFailure,
    error::Halt,
    head::Fence,
    ports::{Environment, Store, Transport},
    seal::Load,
    settle::share_jobs,
};
use jobsheet_domain::{DeviceId, IntentId};
use jobsheet_protocol::{Cursor, SyncReply, WIRE_VERSION, limits};
use serde::{Deserialize, Serialize};

/// Bounds a round, and so how long its lock is held.
const ROUND_EXCHANGES: usize = 16;
const FIRST_BACKOFF_MS: u32 = 1_000;
/// Short, as a phone is often not told that its signal is back.
const MAX_BACKOFF_MS: u32 = 15_000;

/// What the banner says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SyncStatus {
    pub is_syncing: bool,
    /// Why the last exchange failed, until one works.
    pub failure: Option<SyncFailure>,
    /// Entries applied since the outbox was last clear.
    pub synced: usize,
    /// The server still takes this build's intents, but sends it no jobs.
    pub is_outdated: bool,
    /// Whether any exchange has worked yet.
    pub has_connected: bool,
}

impl SyncStatus {
    pub fn needs_update(&self) -> bool {
        self.is_outdated || self.failure == Some(SyncFailure::Outdated)
    }
}

/// When the next round is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// When something happens.
    Idle,
    /// After this long, or sooner if something happens.
    Within { ms: u32 },
    /// After this long, whatever happens.
    NotBefore { ms: u32 },
}

/// Sends the outbox and pulls changes. Two at once are wasteful, but safe.
pub struct Drainer {
    status: SyncStatus,
    is_link_good: bool,
    max_intents: usize,
    failed_rounds: u32,
    retries_set_aside: bool,
}

/// What a reply must be matched with.
struct Sent {
    device: DeviceId,
    cursor: Option<Cursor>,
    push_only: bool,
    intents: usize,
    first: Option<IntentId>,
}

/// One round's hold on a client.
struct Round<'a, S, E> {
    drainer: &'a mut Drainer,
    client: &'a Client<S, E>,
    fence: Fence,
    /// Whether an exchange has worked in this round, so that a failure is the batch's own.
    has_answered: bool,
}

impl Default for Drainer {
    fn default() -> Self {
        Self {
            status: SyncStatus::default(),
            is_link_good: false,
            max_intents: limits::BATCH_INTENTS,
            failed_rounds: 0,
            retries_set_aside: true,
        }
    }
}

impl Drainer {
    pub fn status(&self) -> &SyncStatus {
        &self.status
    }

    /// The platform has just come online, or there is reason to doubt the link.
    pub fn link_changed(&mut self, is_online: bool) {
        self.is_link_good = is_online;
        if is_online {
            self.failed_rounds = 0;
            let failure = &mut self.status.failure;
            failure.take_if(|failure| *failure == SyncFailure::Unreachable);
        }
    }

    /// Has the next round try the entries that are set aside.
    pub fn retry_set_aside(&mut self) {
        self.retries_set_aside = true;
    }

    /// Exchanges until there is nothing to send or pull, or something fails.
    pub async fn round<S: Store, E: Environment>(
        &mut self,
        client: &Client<S, E>,
        transport: &impl Transport,
        report: impl Fn(&SyncStatus),
    ) -> Next {
        self.status.is_syncing = true;
        report(&self.status);
        let next = match self.exchanges(client, transport, &report).await {
            Ok(Ok(next)) => next,
            Ok(Err(failure)) => self.back_off(failure, &client.environment),
            Err(Halt::Storage(e)) => self.back_off(SyncFailure::Storage(e), &client.environment),
            Err(Halt::Deposed) => Next::Within {
                ms: FIRST_BACKOFF_MS,
            },
        };
        self.status.is_syncing = next == Next::Within { ms: 0 };
        report(&self.status);
        next
    }

    async fn exchanges<S: Store, E: Environment>(
        &mut self,
        client: &Client<S, E>,
        transport: &impl Transport,
        report: &impl Fn(&SyncStatus),
    ) -> Result<Result<Next, SyncFailure>, Halt> {
        let claim = client.commit(|state| {
            let change = state.plan_claim();
            let fence = change.head.lease;
            Ok::<_, Halt>((Some(change), fence))
        });
        let mut round = Round {
            fence: claim.await?,
            drainer: self,
            client,
            has_answered: false,
        };
        for _ in 0..ROUND_EXCHANGES {
            match round.exchange(transport).await? {
                Ok(true) => report(&round.drainer.status),
                Ok(false) => return Ok(Ok(round.drainer.finish())),
                Err(failure) => return Ok(Err(failure)),
            }
        }
        Ok(Ok(Next::Within { ms: 0 }))
    }

    fn finish(&mut self) -> Next {
        self.status.synced = 0;
        self.failed_rounds = 0;
        self.max_intents = limits::BATCH_INTENTS;
        self.retries_set_aside = false;
        Next::Idle
    }

    fn back_off(&mut self, failure: SyncFailure, environment: &impl Environment) -> Next {
        let ceiling_ms = MAX_BACKOFF_MS.min(FIRST_BACKOFF_MS << self.failed_rounds.min(8));
        self.failed_rounds += 1;
        // Jitter, so that a fleet does not return to a restarted server all at once.
        let jitter = |ms: u32| (f64::from(ms) * environment.random_fraction()) as u32;
        match self.status.failure.insert(failure) {
            SyncFailure::RateLimited { wait_ms } => Next::NotBefore {
                ms: *wait_ms + jitter(FIRST_BACKOFF_MS),
            },
            _ => Next::Within {
                ms: ceiling_ms / 2 + jitter(ceiling_ms / 2),
            },
        }
    }
}

/// Whether the round should go on.
type Exchanged = Result<Result<bool, SyncFailure>, Halt>;

impl<S: Store, E: Environment> Round<'_, S, E> {
    async fn exchange(&mut self, transport: &impl Transport) -> Exchanged {
        let load = self.load();
        let seal = self.client.commit(|state| {
            state.check_lease(self.fence)?;
            Ok::<_, Halt>(state.plan_seal(load))
        });
        let request = seal.await?;
        let sent = Sent {
            device: request.device,
            cursor: request.cursor.clone(),
            push_only: request.push_only,
            intents: request.intents.len(),
            first: request.intents.first().map(|envelope| envelope.id),
        };
        let answer = transport.exchange(request).await;
        let answer = answer.ok_or(SyncFailure::Unreachable);
        match answer.and_then(|answer| answer.into_reply(sent.device)) {
            Ok(reply) => self.settle(&sent, reply).await,
            Err(SyncFailure::Restored) if sent.cursor.is_some() => self.resend(&sent).await,
            Err(failure) => self.fail(&sent, failure).await,
        }
    }

    fn load(&self) -> Load {
        let state = self.client.state();
        let batch = self.batch();
        if !self.drainer.is_link_good {
            Load::Probe
        } else if self.has_answered && !state.has(batch) && self.wants_set_aside() {
            Load::SetAside
        } else {
            batch
        }
    }

    fn batch(&self) -> Load {
        Load::Batch {
            max_intents: self.drainer.max_intents,
        }
    }

    fn wants_set_aside(&self) -> bool {
        self.drainer.retries_set_aside && self.client.state().has(Load::SetAside)
    }

    fn check(&self, state: &crate::State, sent: &Sent) -> Result<(), Halt> {
        state.check_lease(self.fence)?;
        let is_current = state.head.device == sent.device && state.head.cursor == sent.cursor;
        is_current.then_some(()).ok_or(Halt::Deposed)
    }

    async fn settle(&mut self, sent: &Sent, reply: SyncReply) -> Exchanged {
        let reply = share_jobs(reply);
        let now_ms = self.client.environment.now_ms();
        let settle = self.client.commit(|state| {
            self.check(state, sent)?;
            let (change, applied) = state.plan_settle(&reply, now_ms);
            Ok::<_, Halt>((Some(change), applied))
        });
        let applied = settle.await?;
        self.has_answered = true;
        self.drainer.is_link_good = true;
        let status = &mut self.drainer.status;
        status.synced += applied;
        status.has_connected = true;
        status.is_outdated = reply.wire != WIRE_VERSION;
        let has_more = reply.changes.as_ref().map_or(sent.push_only, |c| c.more);
        if let Some(stall) = reply.stall
            && !self.has_set_aside(stall.id)
        {
            return Ok(Err(SyncFailure::Transient));
        }
        let has_batch = self.client.state().has(self.batch());
        self.drainer.status.failure = None;
        Ok(Ok(has_more || has_batch || self.wants_set_aside()))
    }

    async fn resend(&mut self, sent: &Sent) -> Exchanged {
        let history = self.client.store.history().await?;
        let requeue = self.client.commit(|state| {
            self.check(state, sent)?;
            Ok::<_, Halt>((Some(state.plan_resend(&history)), ()))
        });
        requeue.await?;
        self.drainer.is_link_good = true;
        Ok(Ok(true))
    }

    async fn fail(&mut self, sent: &Sent, failure: SyncFailure) -> Exchanged {
        let is_too_large = failure == SyncFailure::TooLarge;
        let is_vague = matches!(failure, SyncFailure::Unreachable | SyncFailure::Transient);
        let is_batch_at_fault = is_too_large || (is_vague && self.has_answered);
        self.drainer.is_link_good &= is_too_large;
        match sent.first.filter(|_| is_batch_at_fault) {
            Some(id) if sent.intents == 1 => {
                let cause = is_too_large.then_some(Aside::TooLarge);
                let strike = self.client.change(|state| {
                    let mut change = state.begin_change();
                    change.put(state.strike(id, cause)?);
                    Some(change)
                });
                strike.await?;
                let goes_on = self.has_set_aside(id);
                return Ok(goes_on.then_some(true).ok_or(failure));
            }
            // Halving finds a size that gets through, or the one entry that never does.
            Some(_) => self.drainer.max_intents = sent.intents / 2,
            None => {}
        }
        if is_too_large && sent.intents > 1 {
            return Ok(Ok(true));
        }
        if !self.client.environment.claims_offline() {
            self.client.change(crate::State::plan_failure).await?;
        }
        Ok(Err(failure))
    }

    /// Whether an entry that has just failed is now out of the way of the rest.
    fn has_set_aside(&mut self, id: IntentId) -> bool {
        let state = self.client.state();
        let mut entries = state.entries();
        let is_aside = entries.any(|entry| entry.intent.id == id && entry.aside.is_some());
        if is_aside {
            self.drainer.retries_set_aside = false;
            self.drainer.max_intents = limits::BATCH_INTENTS;
        }
        is_aside
    }
}
