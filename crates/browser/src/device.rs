//! The device-wide database: the few records that belong to no one user.

use crate::database::{Access, Database, Migration};
use jobsheet_client::StorageError;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

const RECORDS: &str = "records";
const MIGRATIONS: &[Migration] = &[|database| {
    let params = idb::ObjectStoreParams::new();
    database.create_object_store(RECORDS, params).map(drop)
}];

/// A value of which a device has at most one. It is stored as JSON.
pub trait DeviceRecord: Serialize + DeserializeOwned {
    const KEY: &'static str;
}

pub struct DeviceStore(Database);

impl Default for DeviceStore {
    fn default() -> Self {
        Self(Database::new("jobsheet-device".into(), MIGRATIONS))
    }
}

impl DeviceStore {
    /// A record that does not decode counts as absent, so that it cannot stop the app opening.
    pub async fn get<R: DeviceRecord>(&self) -> Result<Option<R>, StorageError> {
        let read = async |transaction: &idb::Transaction| {
            let records = transaction.object_store(RECORDS)?;
            Ok(decode(records.get(JsValue::from_str(R::KEY))?.await?))
        };
        self.0.transact(&[RECORDS], Access::Read, read).await
    }

    /// Replaces a record in one durable transaction. `None` deletes it.
    pub async fn update<R: DeviceRecord>(
        &self,
        change: impl FnOnce(Option<R>) -> Option<R>,
    ) -> Result<(), StorageError> {
        let write = async |transaction: &idb::Transaction| {
            let (records, key) = (
                transaction.object_store(RECORDS)?,
                JsValue::from_str(R::KEY),
            );
            match change(decode(records.get(key.clone())?.await?)) {
                Some(new) => drop(records.put(&serde_json::to_string(&new)?.into(), Some(&key))?),
                None => drop(records.delete(key)?),
            }
            Ok(())
        };
        self.0.transact(&[RECORDS], Access::Write, write).await
    }
}

fn decode<R: DeviceRecord>(stored: Option<JsValue>) -> Option<R> {
    serde_json::from_str(&stored?.as_string()?).ok()
}
