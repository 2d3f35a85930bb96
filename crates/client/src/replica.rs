//! The device's copy of the server's jobs, stored in packs by day.
//!
//! Packs make a full load a few large reads. Keying them by day lets today's jobs be read
//! alone, however many others there are.

use crate::ports::PackKey;
use jobsheet_domain::{Job, JobId};
use serde::{Deserialize, Serialize};
use std::{
    collections::{HashMap, HashSet},
    ops::RangeInclusive,
    sync::{Arc, OnceLock},
};

/// Packs are positional, so this rises with any change to [`Job`]. Packs of another format are
/// ignored, and the replica is refilled.
const FORMAT: u16 = 1;
/// One changed job rewrites its whole pack, which this keeps near 64 kB.
const PACK_JOBS: usize = 128;
const PACKS_PER_DAY: i64 = 1 << 20;
const DAY_MS: i64 = 24 * 60 * 60 * 1_000;

/// A job as the device holds it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Row {
    pub job: Job,
    /// The job has left the user's scope. This last copy stays only while unsent work or an
    /// attention item refers to it.
    pub has_departed: bool,
    #[serde(skip)]
    pub(crate) search_text: OnceLock<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Pack {
    format: u16,
    pub key: PackKey,
    rows: Vec<Arc<Row>>,
}

#[derive(Debug, Default)]
pub(crate) struct Replica {
    packs: HashMap<PackKey, Vec<Arc<Row>>>,
    rows: HashMap<JobId, (PackKey, Arc<Row>)>,
    departed: HashSet<JobId>,
}

impl Row {
    pub(crate) fn new(job: Job, has_departed: bool) -> Arc<Self> {
        Arc::new(Self {
            job,
            has_departed,
            search_text: OnceLock::new(),
        })
    }
}

/// Rows never change, so a screen need only ask whether it still has the same one.
impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Pack {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a pack is plain data")
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let pack = postcard::from_bytes::<Self>(bytes).ok()?;
        (pack.format == FORMAT).then_some(pack)
    }
}

/// The keys of the packs that may hold a job listed within a day of `now_ms`.
pub(crate) fn packs_around(now_ms: i64) -> RangeInclusive<PackKey> {
    first_key(now_ms - DAY_MS)..=first_key(now_ms + DAY_MS) + PACKS_PER_DAY - 1
}

fn first_key(time_ms: i64) -> PackKey {
    time_ms.div_euclid(DAY_MS) * PACKS_PER_DAY
}

impl Replica {
    pub fn get(&self, id: JobId) -> Option<&Arc<Row>> {
        self.rows.get(&id).map(|(_, row)| row)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Row>> {
        self.packs.values().flatten()
    }

    pub fn departed(&self) -> impl Iterator<Item = JobId> {
        self.departed.iter().copied()
    }

    /// The packs to write so that each job has its new row, or none.
    pub fn repack(&self, rows: impl IntoIterator<Item = (JobId, Option<Arc<Row>>)>) -> Vec<Pack> {
        let mut drafts: HashMap<PackKey, Vec<Arc<Row>>> = HashMap::new();
        // Where to look for room on each day, so that filling a busy day is not quadratic.
        let mut room: HashMap<PackKey, PackKey> = HashMap::new();
        let stored = |key| self.packs.get(&key).cloned().unwrap_or_default();
        for (id, row) in rows {
            let old_key = self.rows.get(&id).map(|(key, _)| *key);
            if let Some(key) = old_key {
                let pack = drafts.entry(key).or_insert_with(|| stored(key));
                pack.retain(|row| row.job.id != id);
            }
            let Some(row) = row else { continue };
            let day = first_key(row.job.listed_ms());
            let same_day = old_key.filter(|key| (day..day + PACKS_PER_DAY).contains(key));
            let key = same_day.unwrap_or_else(|| {
                let key = room.entry(day).or_insert(day);
                let size = |key| {
                    drafts
                        .get(&key)
                        .or(self.packs.get(&key))
                        .map_or(0, Vec::len)
                };
                while size(*key) >= PACK_JOBS {
                    *key += 1;
                }
                *key
            });
            drafts.entry(key).or_insert_with(|| stored(key)).push(row);
        }
        let pack = |(key, rows)| Pack {
            format: FORMAT,
            key,
            rows,
        };
        drafts.into_iter().map(pack).collect()
    }

    /// Replaces packs, and gives the jobs that were or are in them.
    pub fn install(&mut self, packs: Vec<Pack>) -> Vec<JobId> {
        let mut touched = Vec::new();
        // Remove first: a job may have moved from one of these packs to another.
        for pack in &packs {
            for row in self.packs.remove(&pack.key).into_iter().flatten() {
                self.rows.remove(&row.job.id);
                self.departed.remove(&row.job.id);
                touched.push(row.job.id);
            }
        }
        self.rows.reserve(packs.iter().map(|p| p.rows.len()).sum());
        for Pack { key, rows, .. } in packs {
            for row in &rows {
                self.rows.insert(row.job.id, (key, Arc::clone(row)));
                self.departed.extend(row.has_departed.then_some(row.job.id));
                touched.push(row.job.id);
            }
            self.packs.insert(key, rows);
        }
        touched
    }
}
