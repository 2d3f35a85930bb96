//! One round: seal, exchange and settle under one lease, until done or stopped.

use super::{BatchSize, Drainer, SyncStatus, replies::Replies};
use crate::{
    Aside, Client, State, SyncFailure,
    error::Halt,
    head::Fence,
    ports::{Environment, STALE_AFTER_MS, Store, Transport},
    seal::Load,
    settle::share_units,
};
use jobsheet_domain::{DeviceId, IntentId};
use jobsheet_protocol::{Confirmation, Cursor, SyncReply, SyncRequest, WIRE_VERSION};

/// Bounds a round, and so how long its lock is held.
const ROUND_EXCHANGES: usize = 16;

/// Whether there is more to send or pull.
type HasMore = Result<bool, Halt>;

pub(super) struct Round<'a, S, E> {
    drainer: &'a mut Drainer,
    client: &'a Client<S, E>,
    fence: Fence,
    /// The store has shown since then that the lease is this round's.
    checked_ms: i64,
    /// Whether an exchange has worked in this round, so that a failure is the batch's own.
    has_answered: bool,
}

/// What a reply must be matched with.
struct Sent {
    device: DeviceId,
    cursor: Option<Cursor>,
    push_only: bool,
    intents: Vec<IntentId>,
    /// A page after the first may have waited for minutes, so it says nothing of the clock.
    is_later_page: bool,
}

impl<'a, S: Store, E: Environment> Round<'a, S, E> {
    pub async fn run(
        drainer: &'a mut Drainer,
        client: &'a Client<S, E>,
        transport: &impl Transport,
        report: &impl Fn(&SyncStatus),
    ) -> HasMore {
        let claim = client.commit(|state| {
            let change = state.plan_claim(&drainer.name);
            let fence = change.head.lease;
            Ok::<_, Halt>((Some(change), fence))
        });
        let mut round = Self {
            checked_ms: client.environment.now_ms(),
            fence: claim.await?,
            drainer,
            client,
            has_answered: false,
        };
        for _ in 0..ROUND_EXCHANGES {
            if !round.exchange(transport, report).await? {
                return Ok(false);
            }
            report(&round.drainer.status);
        }
        Ok(true)
    }

    async fn exchange(
        &mut self,
        transport: &impl Transport,
        report: &impl Fn(&SyncStatus),
    ) -> HasMore {
        let mut request = self.seal().await?;
        let now_ms = self.client.environment.now_ms();
        if now_ms.abs_diff(self.checked_ms) > STALE_AFTER_MS {
            self.client.refresh().await?;
            request = self.seal().await?;
        }
        let sent = Sent {
            device: request.device,
            cursor: request.cursor.clone(),
            push_only: request.push_only,
            intents: request.intents.iter().map(|it| it.id).collect(),
            is_later_page: false,
        };
        match Replies::open(transport.exchange(request).await, sent.device).await {
            Ok((first, rest)) => self.settle_all(sent, first, rest, transport, report).await,
            Err(SyncFailure::Restored) if sent.cursor.is_some() => self.resend(&sent).await,
            Err(failure) => self.fail(&sent, failure).await,
        }
    }

    /// New work ends a stream of pages. The request that sends it takes up from there.
    async fn settle_all(
        &mut self,
        mut sent: Sent,
        mut reply: SyncReply,
        mut rest: Replies,
        transport: &impl Transport,
        report: &impl Fn(&SyncStatus),
    ) -> HasMore {
        reply.spell_out(sent.intents.iter().copied());
        loop {
            let cursor = reply.cursor.clone();
            let has_more = self.settle(&sent, reply).await?;
            if !has_more || self.has_batch() {
                return Ok(has_more);
            }
            report(&self.drainer.status);
            let Some(next) = rest.next(transport).await else {
                return Ok(true);
            };
            (reply, sent.cursor, sent.intents) = (next, Some(cursor), Vec::new());
            sent.is_later_page = true;
        }
    }

    async fn seal(&self) -> Result<SyncRequest, Halt> {
        let load = self.load();
        let seal = self.client.commit(|state| {
            state.check_lease(self.fence)?;
            Ok(state.plan_seal(load))
        });
        seal.await
    }

    fn load(&self) -> Load {
        if !self.drainer.is_link_good {
            Load::Probe
        } else if self.has_answered && !self.has_batch() && self.wants_set_aside() {
            Load::SetAside
        } else {
            let max_intents = self.drainer.batch_size.max_intents();
            Load::Batch { max_intents }
        }
    }

    fn has_batch(&self) -> bool {
        self.client.state().has(Load::EVERYTHING)
    }

    fn wants_set_aside(&self) -> bool {
        !self.drainer.has_tried_set_aside && self.client.state().has(Load::SetAside)
    }

    fn check(&self, state: &State, sent: &Sent) -> Result<(), Halt> {
        state.check_lease(self.fence)?;
        let is_current = state.head.device == sent.device && state.head.cursor == sent.cursor;
        is_current.then_some(()).ok_or(Halt::Deposed)
    }

    async fn settle(&mut self, sent: &Sent, reply: SyncReply) -> HasMore {
        let reply = share_units(reply);
        let now_ms = self.client.environment.now_ms();
        let settle = self.client.commit(|state| {
            self.check(state, sent)?;
            let (mut change, applied) = state.plan_settle(&reply, now_ms);
            if !sent.is_later_page {
                change.head.clock_error_ms = now_ms.saturating_sub(reply.server_ms);
            }
            Ok::<_, Halt>((Some(change), applied))
        });
        let applied = settle.await?;
        self.checked_ms = now_ms;
        self.has_answered = true;
        self.drainer.is_link_good = true;
        self.drainer.batch_size.delivered(sent.intents.len());
        self.drainer.confirmation = reply.wants_confirmation.then(|| Confirmation {
            device: reply.device,
            cursor: reply.cursor.clone(),
        });
        let status = &mut self.drainer.status;
        status.synced += applied;
        status.has_connected = true;
        status.is_outdated = reply.wire != WIRE_VERSION;
        if let Some(stall) = reply.stall {
            self.go_past(stall.id, SyncFailure::Transient)?;
        }
        self.drainer.status.failure = None;
        let has_pages = reply.changes.as_ref().map_or(sent.push_only, |c| c.more);
        Ok(has_pages || self.has_batch() || self.wants_set_aside())
    }

    async fn resend(&mut self, sent: &Sent) -> HasMore {
        let history = self.client.store.history().await?;
        let requeue = self.client.commit(|state| {
            self.check(state, sent)?;
            Ok::<_, Halt>((Some(state.plan_resend(&history)), ()))
        });
        requeue.await?;
        self.drainer.is_link_good = true;
        Ok(true)
    }

    async fn fail(&mut self, sent: &Sent, failure: SyncFailure) -> HasMore {
        let is_too_large = failure == SyncFailure::TooLarge;
        let is_batch_at_fault = is_too_large || (failure.is_vague() && self.has_answered);
        self.drainer.is_link_good &= is_too_large;
        match sent.intents.first().copied() {
            Some(id) if is_batch_at_fault && sent.intents.len() == 1 => {
                let cause = is_too_large.then_some(Aside::TooLarge);
                let plan = |state: &State| {
                    let mut change = state.begin_change();
                    change.put(state.strike(id, cause)?);
                    Some(change)
                };
                self.client.change(&plan).await?;
                return self.go_past(id, failure).map(|()| true);
            }
            Some(_) if is_batch_at_fault => {
                self.drainer.batch_size.failed(sent.intents.len());
                if is_too_large {
                    return Ok(true);
                }
            }
            Some(_) => {}
            // Even nothing fails, so it was the link that failed, and not any batch.
            None => self.drainer.batch_size = BatchSize::default(),
        }
        if !self.client.environment.claims_offline() {
            self.client.change(&State::plan_failure).await?;
        }
        Err(Halt::Failed(failure))
    }

    /// The round goes on after an entry's failure only if that has set the entry aside.
    fn go_past(&mut self, id: IntentId, failure: SyncFailure) -> Result<(), Halt> {
        let state = self.client.state();
        let entry = state.entries().find(|entry| entry.intent.id == id);
        if !entry.is_some_and(|entry| entry.aside.is_some() && !entry.is_withdrawing) {
            return Err(Halt::Failed(failure));
        }
        self.drainer.has_tried_set_aside = true;
        self.drainer.batch_size = BatchSize::default();
        Ok(())
    }
}
