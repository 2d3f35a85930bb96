//! The client's ports, in memory.

use crate::support::START_MS;
use jobsheet_client::{
    StorageError,
    ports::{Environment, PackKey, Packs, Records, Revision, Snapshot, Store, Write},
};
use jobsheet_protocol::Counter;
use std::{cell::RefCell, collections::BTreeMap, rc::Rc};
use uuid::Uuid;

#[derive(Default)]
pub struct Disk {
    pub head: Option<String>,
    pub people: Option<String>,
    pub outbox: BTreeMap<Counter, String>,
    pub attention: BTreeMap<Counter, String>,
    pub packs: BTreeMap<PackKey, (Revision, Vec<u8>)>,
    pub history: Vec<(i64, String)>,
    pub is_full: bool,
}

/// Clones share one disk, as tabs do.
#[derive(Clone, Default)]
pub struct MemoryStore(pub Rc<RefCell<Disk>>);

impl Store for MemoryStore {
    async fn read(&self, packs: Packs) -> Result<Snapshot, StorageError> {
        let disk = self.0.borrow();
        let wanted = disk
            .packs
            .iter()
            .filter(|(key, (revision, _))| match &packs {
                Packs::All => true,
                Packs::Within(keys) => keys.contains(key),
                Packs::WrittenAfter(known) => revision > known,
            });
        Ok(Snapshot {
            head: disk.head.clone(),
            people: disk.people.clone(),
            outbox: disk.outbox.clone().into_iter().collect(),
            attention: disk.attention.clone().into_iter().collect(),
            packs: wanted.map(|(_, (_, bytes))| bytes.clone()).collect(),
        })
    }

    async fn history(&self) -> Result<Vec<String>, StorageError> {
        let history = self.0.borrow().history.clone();
        Ok(history.into_iter().map(|(_, record)| record).collect())
    }

    async fn commit(&self, write: &Write) -> Result<bool, StorageError> {
        let disk = &mut *self.0.borrow_mut();
        if disk.is_full {
            return Err(StorageError::Full);
        }
        if disk.head != write.base {
            return Ok(false);
        }
        disk.head = Some(write.head.clone());
        disk.people = write.people.clone().or(disk.people.take());
        write_records(&mut disk.outbox, &write.outbox);
        write_records(&mut disk.attention, &write.attention);
        disk.packs.retain(|_, _| !write.clear_packs);
        for (key, bytes) in &write.packs {
            disk.packs.insert(*key, (write.revision, bytes.clone()));
        }
        if let Some(new) = &write.history {
            disk.history
                .retain(|(settled_ms, _)| *settled_ms >= new.expire_before_ms);
            disk.history.push((new.settled_ms, new.record.clone()));
        }
        Ok(true)
    }
}

fn write_records(table: &mut BTreeMap<Counter, String>, records: &Records) {
    table.retain(|key, _| !records.delete.iter().any(|keys| keys.contains(key)));
    table.extend(records.put.iter().cloned());
}

/// A stopped clock, and jitter at its middle.
pub struct Still;

impl Environment for Still {
    fn now_ms(&self) -> i64 {
        START_MS
    }

    fn random_id(&self) -> Uuid {
        Uuid::new_v4()
    }

    fn random_fraction(&self) -> f64 {
        0.5
    }

    fn claims_offline(&self) -> bool {
        false
    }
}
