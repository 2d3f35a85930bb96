//! One user's local database, in memory.

use jobsheet_client::{
    StorageError,
    ports::{ImageKey, PackKey, Packs, Records, Revision, Snapshot, Store, Write},
};
use jobsheet_protocol::Counter;
use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

#[derive(Clone, Default)]
pub struct Disk {
    pub head: Option<String>,
    pub people: Option<String>,
    pub outbox: BTreeMap<Counter, String>,
    pub attention: BTreeMap<Counter, String>,
    pub packs: BTreeMap<PackKey, (Revision, Vec<u8>)>,
    pub history: Vec<(i64, String)>,
    pub images: Vec<(ImageKey, Vec<u8>)>,
    pub is_full: bool,
    /// The disk is full while it would have more images than this.
    pub most_images: Option<usize>,
}

/// Clones share one disk, as tabs do. Lists come in the order that IndexedDB gives.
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
        let mut wanted = Vec::from_iter(wanted.map(|(_, pack)| pack));
        if matches!(packs, Packs::WrittenAfter(_)) {
            wanted.sort_by_key(|(revision, _)| *revision);
        }
        Ok(Snapshot {
            head: disk.head.clone(),
            people: disk.people.clone(),
            outbox: disk.outbox.clone().into_iter().collect(),
            attention: disk.attention.clone().into_iter().collect(),
            packs: wanted.iter().map(|(_, bytes)| bytes.clone()).collect(),
        })
    }

    async fn history(&self) -> Result<Vec<String>, StorageError> {
        let mut history = self.0.borrow().history.clone();
        history.sort_by_key(|(settled_ms, _)| *settled_ms);
        Ok(history.into_iter().map(|(_, record)| record).collect())
    }

    async fn commit(&self, write: &Write) -> Result<bool, StorageError> {
        let disk = &mut *self.0.borrow_mut();
        if disk.head != write.base {
            return Ok(false);
        }
        let images = disk.images.len() + write.images.len();
        if disk.is_full || disk.most_images.is_some_and(|most| images > most) {
            return Err(StorageError::Full);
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
        for image in &write.images {
            disk.images.retain(|(key, _)| *key != image.key);
            disk.images.push((image.key.clone(), image.bytes.clone()));
        }
        Ok(true)
    }

    async fn image(&self, key: &ImageKey) -> Result<Option<Vec<u8>>, StorageError> {
        let disk = self.0.borrow();
        let found = disk.images.iter().find(|(stored, _)| stored == key);
        Ok(found.map(|(_, bytes)| bytes.clone()))
    }

    async fn image_keys(&self) -> Result<Vec<ImageKey>, StorageError> {
        let disk = self.0.borrow();
        let mut keys = Vec::from_iter(disk.images.iter().map(|(key, _)| key.clone()));
        keys.sort_by_cached_key(|key| (key.job, key.digest.to_string()));
        Ok(keys)
    }

    async fn evict(&self, base: Option<&str>, keys: &[ImageKey]) -> Result<bool, StorageError> {
        let disk = &mut *self.0.borrow_mut();
        let is_current = disk.head.as_deref() == base;
        disk.images
            .retain(|(key, _)| !is_current || !keys.contains(key));
        Ok(is_current)
    }
}

fn write_records(table: &mut BTreeMap<Counter, String>, records: &Records) {
    table.retain(|key, _| !records.delete.iter().any(|keys| keys.contains(key)));
    table.extend(records.put.iter().cloned());
}
