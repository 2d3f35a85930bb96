//! The device's copy of the server's jobs and records, stored in packs.
//!
//! Packs make a full load a few large reads. Each day's jobs have a shelf of keys, so today's can
//! be read alone, however many others there are. Each kind of record has one past the last day.

use crate::{Row, ports::PackKey, unit::Unit, zone::DAY_MS};
use bitcode::{Decode, Encode};
use jobsheet_domain::{Audience, Kind, UnitId};
use jobsheet_protocol::columns;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{ops::RangeInclusive, sync::Arc};

/// Packs are positional, so this rises with any change to a job or a record. Packs of another
/// format are ignored, and the replica is refilled.
const FORMAT: u16 = 1;
/// One changed unit rewrites its whole pack, which these keep near 64 kB.
const PACK_UNITS: usize = 128;
const PACK_SITES: usize = 32;
const SHELF_PACKS: i64 = 1 << 20;
const FIRST_RECORD_KEY: PackKey = 1 << 50;

#[derive(Debug)]
pub(crate) struct Pack {
    pub key: PackKey,
    units: Vec<Unit>,
}

/// A stored pack is this record's length as a byte, the record, and then the units' columns.
#[derive(Encode, Decode)]
struct Label {
    format: u16,
    key: PackKey,
    /// For each unit. A pack has jobs or records, and never both.
    has_departed: Vec<bool>,
}

#[derive(Debug, Default)]
pub(crate) struct Replica {
    packs: FxHashMap<PackKey, Vec<Unit>>,
    units: FxHashMap<UnitId, (PackKey, Unit)>,
    departed: FxHashSet<UnitId>,
}

impl Pack {
    pub fn encode(&self) -> Vec<u8> {
        let jobs = self.units.iter().filter_map(Unit::as_job).cloned();
        let records = self.units.iter().filter_map(Unit::as_record).cloned();
        let label = bitcode::encode(&Label {
            format: FORMAT,
            key: self.key,
            has_departed: self.units.iter().map(Unit::has_departed).collect(),
        });
        let length = u8::try_from(label.len()).expect("a full pack's label has a bit a unit");
        let columns = columns::encode(jobs.collect(), records.collect());
        [&[length][..], &label, &columns].concat()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first()?;
        let (label, columns) = rest.split_at_checked((*length).into())?;
        let label = bitcode::decode::<Label>(label).ok();
        let label = label.filter(|it| it.format == FORMAT)?;
        let (jobs, records) = columns::decode(columns)?;
        if jobs.len() + records.len() != label.has_departed.len() {
            return None;
        }
        let mut marks = label.has_departed.into_iter();
        let mut mark = || marks.next() == Some(true);
        let mut units = Vec::from_iter(jobs.into_iter().map(|it| Unit::of_job(it, mark())));
        units.extend(records.into_iter().map(|it| Unit::of_record(it, mark())));
        let key = label.key;
        Some(Self { key, units })
    }

    pub fn is_of_records(&self) -> bool {
        self.key >= FIRST_RECORD_KEY
    }
}

/// The keys of the packs that may hold a job listed within a day of `now_ms`.
pub(crate) fn packs_around(now_ms: i64) -> RangeInclusive<PackKey> {
    day_shelf(now_ms - DAY_MS)..=day_shelf(now_ms + DAY_MS) + SHELF_PACKS - 1
}

fn day_shelf(time_ms: i64) -> PackKey {
    time_ms.div_euclid(DAY_MS) * SHELF_PACKS
}

/// The first key of the unit's shelf, and how many units a pack there holds.
fn shelf(unit: &Unit, viewer: Audience) -> (PackKey, usize) {
    let of_kind = |kind| FIRST_RECORD_KEY + kind as i64 * SHELF_PACKS;
    match unit {
        Unit::Job(row) => (day_shelf(row.job.listed_ms_for(viewer)), PACK_UNITS),
        Unit::Record(row) => match row.record.kind() {
            Kind::Site => (of_kind(Kind::Site), PACK_SITES),
            kind => (of_kind(kind), PACK_UNITS),
        },
    }
}

impl Replica {
    pub fn get(&self, id: UnitId) -> Option<&Unit> {
        self.units.get(&id).map(|(_, unit)| unit)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Unit> {
        self.packs.values().flatten()
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Arc<Row>> {
        let packs = self.packs.iter().filter(|it| *it.0 < FIRST_RECORD_KEY);
        packs.flat_map(|(_, units)| units).filter_map(Unit::as_job)
    }

    pub fn departed(&self) -> impl Iterator<Item = &Unit> {
        self.departed.iter().filter_map(|id| self.get(*id))
    }

    /// The packs to write so that each id has its new unit, or none.
    pub fn repack(
        &self,
        units: impl IntoIterator<Item = (UnitId, Option<Unit>)>,
        viewer: Audience,
    ) -> Vec<Pack> {
        let mut drafts: FxHashMap<PackKey, Vec<Unit>> = FxHashMap::default();
        // Where to look for room on each shelf, so that filling a long one is not quadratic.
        let mut room: FxHashMap<PackKey, PackKey> = FxHashMap::default();
        let stored = |key| self.packs.get(&key).cloned().unwrap_or_default();
        for (id, unit) in units {
            let old_key = self.units.get(&id).map(|(key, _)| *key);
            if let Some(key) = old_key {
                let pack = drafts.entry(key).or_insert_with(|| stored(key));
                pack.retain(|unit| unit.id() != id);
            }
            let Some(unit) = unit else { continue };
            let (first, capacity) = shelf(&unit, viewer);
            let same_shelf = old_key.filter(|key| (first..first + SHELF_PACKS).contains(key));
            let key = same_shelf.unwrap_or_else(|| {
                let key = room.entry(first).or_insert(first);
                let pack = |key| drafts.get(&key).or(self.packs.get(&key));
                while pack(*key).map_or(0, Vec::len) >= capacity {
                    *key += 1;
                }
                *key
            });
            drafts.entry(key).or_insert_with(|| stored(key)).push(unit);
        }
        let pack = |(key, units)| Pack { key, units };
        drafts.into_iter().map(pack).collect()
    }

    /// Replaces packs, and gives the units that have come, gone or changed.
    pub fn install(&mut self, packs: Vec<Pack>) -> Vec<UnitId> {
        let (mut touched, mut arriving) = (Vec::new(), Vec::new());
        for Pack { key, units } in packs {
            let old = self.packs.remove(&key).unwrap_or_default();
            // A pack mostly grows at its end.
            let pairs = old.iter().zip(&units);
            let kept = pairs.take_while(|(old, new)| old.is(new)).count();
            for id in old[kept..].iter().map(Unit::id) {
                self.units.remove(&id);
                self.departed.remove(&id);
                touched.push(id);
            }
            arriving.extend(units[kept..].iter().map(|unit| (key, unit.clone())));
            self.packs.insert(key, units);
        }
        // Only now: a job may have moved from one of these packs to another.
        self.units.reserve(arriving.len());
        for (key, unit) in arriving {
            let id = unit.id();
            self.departed.extend(unit.has_departed().then_some(id));
            self.units.insert(id, (key, unit));
            touched.push(id);
        }
        touched
    }
}
