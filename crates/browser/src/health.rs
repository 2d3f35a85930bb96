//! A look at the device, for `/health`. Nothing here comes from a customer or a user.

use crate::{Error, device, runtime};
use jobsheet_manifest::Versions;
use jobsheet_wal::{Operation, Trace};
use js_sys::Reflect;
use wasm_bindgen::JsValue;
use web_sys::StorageManager;

const TRACE_RECORDS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Health {
    /// Open or needing repair, oldest first.
    pub operations: Vec<Operation>,
    /// The latest records with their operations' types, newest first.
    pub trace: Vec<(String, Trace)>,
    pub versions: Versions,
    /// Used and allowed, if the browser says.
    pub storage_bytes: Option<(u64, u64)>,
    pub is_persistent: bool,
    pub has_web_locks: bool,
}

pub async fn examine() -> Result<Health, Error> {
    let records = device::read().await?;
    let operations = records.unfinished();
    let mut trace: Vec<(String, Trace)> = Vec::new();
    for operation in records.finished().iter().chain(&operations) {
        for record in &operation.trail {
            let at = trace.partition_point(|(_, later)| later.at_ms > record.at_ms);
            trace.insert(at, (operation.type_name().into(), record.clone()));
        }
    }
    trace.truncate(TRACE_RECORDS);
    let storage: Option<StorageManager> = runtime::navigator("storage");
    Ok(Health {
        operations,
        trace,
        versions: records.get().unwrap_or_default(),
        storage_bytes: storage_bytes().await,
        is_persistent: persisted(storage.as_ref()).await == Some(JsValue::TRUE),
        has_web_locks: runtime::navigator::<JsValue>("locks").is_some(),
    })
}

pub fn user_agent() -> String {
    let agent = runtime::navigator::<JsValue>("userAgent");
    agent
        .and_then(|agent| agent.as_string())
        .unwrap_or_default()
}

pub(crate) async fn storage_bytes() -> Option<(u64, u64)> {
    let storage: Option<StorageManager> = runtime::navigator("storage");
    let estimate: JsValue = runtime::wait(storage?.estimate().ok()?).await.ok()?;
    let bytes = |name: &str| Some(Reflect::get(&estimate, &name.into()).ok()?.as_f64()? as u64);
    bytes("usage").zip(bytes("quota"))
}

async fn persisted(storage: Option<&StorageManager>) -> Option<JsValue> {
    runtime::wait(storage?.persisted().ok()?).await.ok()
}
