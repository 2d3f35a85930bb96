//! One operation's effect on the local database, before it is committed.

use crate::{
    Attention, Entry, State,
    head::Head,
    ports::{HistoryWrite, Image, Records, Write},
    replica::{Pack, Replica},
    unit::Unit,
};
use jobsheet_domain::{People, UnitId};
use jobsheet_protocol::Counter;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

/// In each map, `None` deletes.
pub(crate) struct Change {
    pub head: Head,
    pub entries: BTreeMap<Counter, Option<Entry>>,
    pub attention: BTreeMap<Counter, Option<Attention>>,
    pub clears_replica: bool,
    pub units: FxHashMap<UnitId, Option<Unit>>,
    pub people: Option<People>,
    pub history: Option<HistoryWrite>,
    pub images: Vec<Arc<Image>>,
}

/// A change with its units packed and its records encoded.
pub(crate) struct Prepared {
    pub change: Change,
    pub packs: Vec<Pack>,
    pub write: Write,
}

impl Change {
    pub fn put(&mut self, entry: Entry) {
        self.entries.insert(entry.counter(), Some(entry));
    }

    fn has_content(&self) -> bool {
        let has_records = !self.entries.is_empty() || !self.attention.is_empty();
        has_records || self.clears_replica || !self.units.is_empty() || self.people.is_some()
    }

    pub fn clear_replica(&mut self) {
        self.clears_replica = true;
        self.head.replica_born = self.head.revision;
        self.head.is_filled = false;
    }
}

impl State {
    pub(crate) fn begin_change(&self) -> Change {
        let mut head = self.head.clone();
        head.revision += 1;
        head.needs_refill |= self.is_damaged;
        Change {
            head,
            entries: BTreeMap::new(),
            attention: BTreeMap::new(),
            clears_replica: false,
            units: FxHashMap::default(),
            people: None,
            history: None,
            images: Vec::new(),
        }
    }

    /// Has the next sync replace every job. Until then they stay, for use without signal.
    pub(crate) fn plan_refill(&self) -> Change {
        let mut change = self.begin_change();
        change.head.needs_refill = true;
        change
    }

    pub(crate) fn prepare(&self, mut change: Change) -> Prepared {
        self.keep_needed_departures(&mut change);
        if change.has_content() {
            change.head.content_revision = change.head.revision;
        }
        let empty = Replica::default();
        let base = if change.clears_replica {
            &empty
        } else {
            &self.replica
        };
        let packs = base.repack(change.units.drain(), self.audience());
        let write = Write {
            base: self.stored_head.clone(),
            head: json(&change.head),
            revision: change.head.revision,
            people: change.people.as_ref().map(json),
            outbox: records(&change.entries),
            attention: records(&change.attention),
            clear_packs: change.clears_replica,
            packs: packs.iter().map(|pack| (pack.key, pack.encode())).collect(),
            history: change.history.take(),
            images: std::mem::take(&mut change.images),
        };
        Prepared {
            change,
            packs,
            write,
        }
    }
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored records are plain data")
}

/// Neighbouring deletions become one range, so settling a long queue is one delete.
fn records<T: Serialize>(changes: &BTreeMap<Counter, Option<T>>) -> Records {
    let mut put = Vec::new();
    let mut delete: Vec<RangeInclusive<Counter>> = Vec::new();
    for (&key, record) in changes {
        match (record, delete.last_mut()) {
            (Some(record), _) => put.push((key, json(record))),
            (None, Some(run)) if run.end() + 1 == key => *run = *run.start()..=key,
            (None, _) => delete.push(key..=key),
        }
    }
    Records { put, delete }
}
