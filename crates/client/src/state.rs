//! This tab's copy of the user's local database.

use crate::{
    Attention, Entry,
    change::Prepared,
    head::Head,
    outbox::{Outbox, Unreadable},
    ports::{Packs, Snapshot},
    records::RecordIndex,
    replica::{Pack, Replica},
    roll::Roll,
    unit::Unit,
};
use jobsheet_domain::{Actor, Audience, DeviceId, People, Person, UnitId};
use jobsheet_protocol::{Counter, Profile};
use rustc_hash::FxHashMap;
use std::{cell::RefCell, collections::BTreeMap};

pub struct State {
    pub(crate) profile: Profile,
    pub(crate) head: Head,
    /// The head as stored, which a commit must still find there.
    pub(crate) stored_head: Option<String>,
    pub(crate) people: People,
    pub(crate) outbox: Outbox,
    pub(crate) attention: BTreeMap<Counter, Attention>,
    pub(crate) unreadable_attention: Vec<Unreadable>,
    pub(crate) replica: Replica,
    /// The units that the outbox changes. Every other is read from the replica.
    pub(crate) overlay: FxHashMap<UnitId, Unit>,
    pub(crate) record_index: RecordIndex,
    pub(crate) roll: RefCell<Roll>,
    /// Whether every pack has been read, and not just today's.
    pub(crate) is_loaded: bool,
    /// A pack did not decode.
    pub(crate) is_damaged: bool,
    jobs_version: u64,
}

/// How the device's copy of the jobs stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplicaHealth {
    Whole,
    /// A download of everything is due, or the first is under way.
    Filling,
    /// It was whole, and is being replaced.
    Reset,
    /// Part of it does not decode.
    Damaged,
}

impl State {
    pub(crate) fn new(profile: Profile, device: DeviceId) -> Self {
        Self {
            people: People::from(vec![profile.user.clone()]),
            profile,
            head: Head::new(device, 0),
            stored_head: None,
            outbox: Outbox::default(),
            attention: BTreeMap::new(),
            unreadable_attention: Vec::new(),
            replica: Replica::default(),
            overlay: FxHashMap::default(),
            record_index: RecordIndex::default(),
            roll: RefCell::default(),
            is_loaded: false,
            is_damaged: false,
            jobs_version: 0,
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The user, with the role that the last sync reported.
    pub fn me(&self) -> &Person {
        let user = &self.profile.user;
        self.people.get(user.id).unwrap_or(user)
    }

    pub fn audience(&self) -> Audience {
        let me = self.me();
        Audience::of(me.id, me.role)
    }

    pub fn people(&self) -> &People {
        &self.people
    }

    /// Who can hold a job: engineers first, by name. The disabled can be given no more.
    pub fn assignees(&self) -> Vec<&Person> {
        let mut people = Vec::from_iter(self.people.iter());
        people.sort_unstable_by_key(|&person| (person.role.is_office(), &person.name));
        people
    }

    pub fn device(&self) -> DeviceId {
        self.head.device
    }

    /// The outbox, oldest first.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.outbox.iter()
    }

    pub fn entries_of(&self, unit: impl Into<UnitId>) -> impl DoubleEndedIterator<Item = &Entry> {
        self.outbox.of_unit(unit.into())
    }

    /// Oldest first.
    pub fn attention(&self) -> impl ExactSizeIterator<Item = &Attention> {
        self.attention.values()
    }

    /// What the user should look at: rejected, set-aside and unreadable work.
    pub fn attention_count(&self) -> usize {
        let set_aside = self.entries().filter(|entry| entry.aside.is_some());
        self.attention.len() + set_aside.count() + self.unreadable_count()
    }

    /// Stored work that this build cannot read. It is in the download of unsent work.
    pub fn unreadable_count(&self) -> usize {
        self.outbox.unreadable.len() + self.unreadable_attention.len()
    }

    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// Whether the first download of jobs has finished.
    pub fn is_filled(&self) -> bool {
        self.head.is_filled
    }

    pub fn replica_health(&self) -> ReplicaHealth {
        match &self.head {
            _ if self.is_damaged => ReplicaHealth::Damaged,
            head if head.was_filled && !head.is_filled => ReplicaHealth::Reset,
            head if head.needs_refill || !head.is_filled => ReplicaHealth::Filling,
            _ => ReplicaHealth::Whole,
        }
    }

    /// Everything of the user's that the office does not have: waiting, rejected or unreadable.
    pub fn unsent_count(&self) -> usize {
        self.entries().len() + self.attention.len() + self.unreadable_count()
    }

    /// The newest counter that any of that has.
    pub fn last_counter(&self) -> Counter {
        self.head.last_counter
    }

    /// How long the oldest entry has waited.
    pub fn oldest_age_ms(&self, now_ms: i64) -> Option<i64> {
        let oldest = self.entries().next()?;
        Some(now_ms.saturating_sub(oldest.intent.done_ms).max(0))
    }

    pub fn last_sync_ms(&self) -> Option<i64> {
        self.head.last_sync_ms
    }

    /// How far the device's clock was ahead of the server's at the last sync.
    pub fn clock_error_ms(&self) -> i64 {
        self.head.clock_error_ms
    }

    /// Changes whenever a [listing](Self::list) might, so that screens can skip the work.
    pub fn jobs_version(&self) -> u64 {
        self.jobs_version
    }

    /// A job or site on the device is, or was, the user's. The server checks that for itself.
    pub(crate) fn actor(&self) -> Actor<'_> {
        let me = self.me();
        Actor {
            user: me.id,
            role: me.role,
            has_held_unit: true,
            has_held_site: true,
            people: &self.people,
        }
    }

    /// The packs that this copy may lack.
    pub(crate) fn packs_wanted(&self) -> Packs {
        match self.is_loaded {
            true => Packs::WrittenAfter(self.head.revision),
            false => Packs::All,
        }
    }

    /// Catches up with the store. Afterwards it is not [loaded](Self::is_loaded) if `packs`
    /// was not enough.
    pub(crate) fn absorb(
        &mut self,
        snapshot: Snapshot,
        packs: &Packs,
        new_device: impl FnOnce() -> DeviceId,
    ) {
        let stored = snapshot.head.as_deref().map(serde_json::from_str::<Head>);
        let stored = stored.and_then(Result::ok);
        let content = |head: &Head| (head.device, head.content_revision);
        let is_same = snapshot.head == self.stored_head
            || stored.as_ref().map(content) == Some(content(&self.head));
        if self.is_loaded && is_same {
            self.head = stored.unwrap_or_else(|| self.head.clone());
            self.stored_head = snapshot.head;
            return;
        }
        self.outbox = Outbox::decode(snapshot.outbox);
        self.decode_attention(snapshot.attention);
        let people = snapshot.people.as_deref().map(serde_json::from_str);
        let head = stored.unwrap_or_else(|| {
            let attended = self.attention.keys().next_back().copied().unwrap_or(0);
            Head::new(new_device(), self.outbox.last_counter().max(attended))
        });
        let is_update = matches!(packs, Packs::WrittenAfter(_));
        // The browser may have cleared the database under us, and it has begun again.
        let is_same_database = head.device == self.head.device;
        if !is_update || !is_same_database || head.replica_born != self.head.replica_born {
            self.clear_replica();
        }
        self.is_loaded = *packs == Packs::All || (is_update && is_same_database);
        self.head = head;
        self.stored_head = snapshot.head;
        match people {
            Some(Ok(people)) => self.people = people,
            Some(Err(_)) => self.is_damaged = true,
            None => {}
        }
        // Each pack's bytes make room for the next one's jobs.
        let count = snapshot.packs.len();
        let packs = snapshot.packs.into_iter();
        let decoded = Vec::from_iter(packs.filter_map(|bytes| Pack::decode(&bytes)));
        self.is_damaged |= decoded.len() < count;
        self.install(decoded);
        self.rebuild_overlay();
        self.jobs_version += 1;
    }

    /// Follows a change that this tab has committed.
    pub(crate) fn follow(&mut self, prepared: Prepared) {
        let Prepared {
            change,
            packs,
            write,
        } = prepared;
        if change.clears_replica {
            self.clear_replica();
        }
        let mut touched = self.install(packs);
        for (counter, entry) in change.entries {
            match entry {
                Some(entry) => {
                    touched.push(entry.intent.unit);
                    self.outbox.put(entry);
                }
                None => touched.extend(self.outbox.remove(counter)),
            }
        }
        let touches_all = change.clears_replica || change.people.is_some();
        for (key, item) in change.attention {
            match item {
                Some(item) => self.attention.insert(key, item),
                None => self.attention.remove(&key),
            };
        }
        if let Some(people) = change.people {
            self.people = people;
        }
        self.jobs_version += u64::from(change.head.content_revision != self.head.content_revision);
        self.head = change.head;
        self.stored_head = Some(write.head);
        match touches_all {
            true => self.rebuild_overlay(),
            false => self.update_overlay(touched),
        }
    }

    fn install(&mut self, packs: Vec<Pack>) -> Vec<UnitId> {
        if packs.iter().any(Pack::is_of_records) {
            self.record_index.invalidate();
        }
        self.replica.install(packs)
    }

    fn clear_replica(&mut self) {
        self.record_index.invalidate();
        self.replica = Replica::default();
        self.is_damaged = false;
    }

    fn decode_attention(&mut self, records: Vec<(Counter, String)>) {
        self.attention.clear();
        self.unreadable_attention.clear();
        for (key, text) in records {
            match serde_json::from_str(&text) {
                Ok(item) => drop(self.attention.insert(key, item)),
                Err(_) => self.unreadable_attention.push(Unreadable::new(key, text)),
            }
        }
    }
}
