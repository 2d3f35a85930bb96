//! What every user of this origin has that the office does not. It needs no pass, and migrates
//! nothing.

use super::{ATTENTION, DRAFTS, OUTBOX};
use crate::{
    database::{Failure, named},
    runtime::wait,
};
use futures::future::join3;
use idb::TransactionMode;
use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = indexedDB)]
    fn databases() -> Result<Promise, JsValue>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Holding {
    pub database: String,
    /// Outbox entries, which include photos to upload.
    pub waiting: usize,
    pub attention: usize,
    /// By the name of the form.
    pub drafts: Vec<(String, String)>,
}

/// One for each user's database, or `None` if any of them cannot be seen.
pub async fn holdings() -> Option<Vec<Holding>> {
    let all: Array = wait(databases().ok()?).await.ok()?;
    let mut holdings = Vec::new();
    for database in all {
        let name = Reflect::get(&database, &"name".into()).ok()?.as_string()?;
        if name.starts_with("jobsheet-") {
            let database = open(&name).await.ok()?;
            let holding = read(&database).await;
            database.close();
            holdings.extend(holding.ok()?);
        }
    }
    Some(holdings)
}

async fn open(name: &str) -> Result<idb::Database, idb::Error> {
    idb::Factory::new()?.open(name, None)?.await
}

/// `None` if it is not a user's.
async fn read(database: &idb::Database) -> Result<Option<Holding>, Failure> {
    if !database.store_names().iter().any(|name| name == OUTBOX) {
        return Ok(None);
    }
    let stores = [OUTBOX, ATTENTION, DRAFTS];
    let transaction = database.transaction(&stores, TransactionMode::ReadOnly)?;
    let count = |name| transaction.object_store(name)?.count(None);
    let (waiting, attention) = (count(OUTBOX)?, count(ATTENTION)?);
    let drafts = transaction.object_store(DRAFTS)?;
    let (waiting, attention, drafts) = join3(
        waiting.into_future(),
        attention.into_future(),
        named(&drafts),
    )
    .await;
    Ok(Some(Holding {
        database: database.name(),
        waiting: waiting? as usize,
        attention: attention? as usize,
        drafts: drafts?,
    }))
}
