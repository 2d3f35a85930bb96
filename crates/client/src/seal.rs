//! Choosing what to send, freezing it first, and noting when it fails.

use crate::{Aside, Entry, State, change::Change, error::Halt, head::Fence};
use jobsheet_domain::{IntentId, UnitId};
use jobsheet_protocol::{Counter, SyncRequest, WIRE_VERSION, Withdrawal, limits};
use rustc_hash::FxHashSet;

/// An entry is set aside once it has failed by itself this often: about half a minute of tries.
const STRIKES_TO_SET_ASIDE: u32 = 6;
/// An envelope's JSON, less its arguments, with room to spare.
const ENVELOPE_BYTES: usize = 200;

/// What an exchange should carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Load {
    /// Nothing, so nothing is sealed on a link that may be dead.
    Probe,
    /// The oldest entries that can go.
    Batch { max_intents: usize },
    /// The set-aside entry that has failed least.
    SetAside,
}

impl Load {
    pub const EVERYTHING: Self = Self::Batch {
        max_intents: usize::MAX,
    };
}

impl Entry {
    /// Blames it. With a `cause` that retrying will not cure, it is set aside at once.
    pub(crate) fn struck(&self, cause: Option<Aside>) -> Self {
        let strikes = self.strikes + 1;
        let worn_out = (strikes >= STRIKES_TO_SET_ASIDE).then_some(Aside::KeepsFailing);
        Self {
            strikes,
            aside: cause.or(self.aside).or(worn_out),
            ..self.clone()
        }
    }
}

impl State {
    /// Takes the lease.
    pub(crate) fn plan_claim(&self, drainer: &str) -> Change {
        let mut change = self.begin_change();
        change.head.drainer = drainer.into();
        change.head.lease = self.head.lease.next();
        change
    }

    pub(crate) fn check_lease(&self, fence: Fence) -> Result<(), Halt> {
        let holds = self.head.lease == fence;
        holds.then_some(()).ok_or(Halt::Deposed)
    }

    /// The next request, and the seal that must be stored before it is sent.
    pub(crate) fn plan_seal(&self, load: Load) -> (Option<Change>, SyncRequest) {
        let batch = self.batch(load);
        let last = batch.last().map_or(0, |entry| entry.counter());
        // Seal first: a send that timed out may have committed.
        let seal = (last > self.head.sealed_through).then(|| {
            let mut change = self.begin_change();
            change.head.sealed_through = last;
            change
        });
        (seal, self.request(&batch))
    }

    /// The entries that may have been sent, and have no receipt yet.
    pub fn sealed(&self) -> impl Iterator<Item = &Entry> {
        self.entries()
            .take_while(|entry| entry.counter() <= self.head.sealed_through)
            .filter(|entry| !entry.awaits_upload || entry.is_withdrawing)
    }

    /// The name of whichever drainer last took the lease.
    pub fn drainer(&self) -> &str {
        &self.head.drainer
    }

    /// The entries that are neither set aside nor held back, counting uploads.
    pub fn moving_count(&self) -> usize {
        self.unblocked().filter(|it| it.aside.is_none()).count()
    }

    pub(crate) fn has(&self, load: Load) -> bool {
        self.candidates(load).next().is_some()
    }

    /// Counts an attempt against everything that is waiting.
    pub(crate) fn plan_failure(&self) -> Option<Change> {
        self.entries().next()?;
        let mut change = self.begin_change();
        change.head.failures += 1;
        Some(change)
    }

    pub(crate) fn strike(&self, id: IntentId, cause: Option<Aside>) -> Option<Entry> {
        let entry = self.entries().find(|entry| entry.intent.id == id)?;
        Some(entry.struck(cause))
    }

    /// Only a set-aside entry can be withdrawn. It stays until the server has recorded that.
    pub(crate) fn plan_withdraw(&self, counter: Counter) -> Option<Change> {
        let mut entry = self.outbox.get(counter)?.clone();
        entry.aside?;
        entry.is_withdrawing = true;
        let mut change = self.begin_change();
        // An upload can be set aside without having been sealed.
        change.head.sealed_through = counter.max(self.head.sealed_through);
        change.put(entry);
        Some(change)
    }

    /// The entries that nothing holds back, oldest first. One that is set aside or unreadable
    /// holds back the rest of its own job or record, and a job that is being put at its site.
    /// An upload holds back nothing.
    pub(crate) fn unblocked(&self) -> impl Iterator<Item = &Entry> {
        let mut held_back: FxHashSet<UnitId> = FxHashSet::default();
        self.entries().filter(move |entry| {
            let is_stuck = |unit: UnitId| {
                let mut unreadable = self.outbox.unreadable.iter();
                held_back.contains(&unit)
                    || unreadable.any(|u| u.unit == Some(unit) && u.counter < entry.counter())
            };
            let (unit, site) = (entry.intent.unit, entry.intent.action.site());
            let is_blocked = is_stuck(unit) || site.is_some_and(|site| is_stuck(site.into()));
            if is_blocked || (entry.aside.is_some() && !entry.is_upload()) {
                held_back.insert(unit);
            }
            !is_blocked
        })
    }

    /// The entries that `load` could carry, oldest first.
    fn candidates(&self, load: Load) -> impl Iterator<Item = &Entry> {
        self.unblocked().filter(move |entry| match load {
            _ if entry.awaits_upload => false,
            Load::Probe => false,
            Load::Batch { .. } => entry.aside.is_none(),
            Load::SetAside => entry.aside.is_some() && !entry.is_withdrawing,
        })
    }

    fn batch(&self, load: Load) -> Vec<&Entry> {
        let candidates = self.candidates(load);
        let Load::Batch { max_intents } = load else {
            return Vec::from_iter(candidates.min_by_key(|entry| entry.strikes));
        };
        let mut batch: Vec<&Entry> = Vec::new();
        let mut bytes = 0;
        for entry in candidates.take(max_intents) {
            bytes += ENVELOPE_BYTES + entry.intent.envelope().action.get().len();
            // Resends travel apart from new work, as their replies carry no rows.
            let ends =
                |first: &&Entry| bytes > limits::BATCH_BYTES || first.is_resend != entry.is_resend;
            if batch.first().is_some_and(ends) {
                break;
            }
            batch.push(entry);
        }
        batch
    }

    fn request(&self, batch: &[&Entry]) -> SyncRequest {
        let is_in_batch = |entry: &Entry| {
            let found = batch.binary_search_by_key(&entry.counter(), |entry| entry.counter());
            found.is_ok()
        };
        let (withdrawing, awaiting): (Vec<&Entry>, Vec<&Entry>) = self
            .sealed()
            .filter(|entry| !is_in_batch(entry) && (entry.is_withdrawing || !entry.is_resend))
            .take(limits::AWAITED_INTENTS)
            .partition(|entry| entry.is_withdrawing);
        let withdrawal = |entry: &Entry| Withdrawal {
            id: entry.intent.id,
            counter: entry.counter(),
            unit: entry.intent.unit,
        };
        // Pulling before a restored server has everything again would take that work off the
        // screen for a while.
        let has_resends = self.candidates(Load::EVERYTHING).any(|e| e.is_resend);
        SyncRequest {
            wire: WIRE_VERSION,
            firm: self.profile.firm,
            user: self.profile.user.id,
            device: self.head.device,
            cursor: self.head.cursor.clone(),
            refill: self.head.needs_refill,
            push_only: has_resends,
            compact: true,
            intents: batch.iter().map(|e| e.intent.envelope().clone()).collect(),
            awaiting: awaiting.iter().map(|entry| entry.intent.id).collect(),
            withdrawals: withdrawing.into_iter().map(withdrawal).collect(),
            panics: Vec::new(),
            health: None,
        }
    }
}
