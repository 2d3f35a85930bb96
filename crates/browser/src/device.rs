//! The device-wide database, and the log's one adapter for pages and workers.
//!
//! It is a single store of JSON records that is never migrated, as a new service worker must
//! share it with old pages. Each record has its own rule for change instead.

use crate::{
    Error,
    database::{Access, Database, Migration, named, set},
    lock::Lock,
    runtime, time,
};
use jobsheet_wal::{Host, Records, Refusal, Wal};
use std::rc::Rc;

const RECORDS: &str = "records";
const MIGRATIONS: &[Migration] = &[|database| {
    let params = idb::ObjectStoreParams::new();
    database.create_object_store(RECORDS, params).map(drop)
}];

thread_local! {
    static DATABASE: Rc<Database> = Rc::new(Database::new("jobsheet-device".into(), MIGRATIONS));
}

pub const WAL: Wal<Device> = Wal(Device);

pub type Handle = jobsheet_wal::Handle<Device>;

type Change<'a> = &'a dyn Fn(&mut Records) -> Result<(), Refusal>;

#[derive(Clone)]
pub struct Device;

/// Every record, from one snapshot.
pub async fn read() -> Result<Records, Error> {
    let read =
        async |transaction: &idb::Transaction| named(&transaction.object_store(RECORDS)?).await;
    let database = DATABASE.with(Rc::clone);
    let entries = database.transact(&[RECORDS], Access::Read, read).await?;
    Ok(Records::new(entries))
}

/// Changes records that no operation is about, in one durable transaction.
pub async fn edit(change: &dyn Fn(&mut Records)) -> Result<(), Error> {
    let infallible = |records: &mut Records| {
        change(records);
        Ok(())
    };
    write(Access::Write, &infallible).await
}

pub(crate) async fn write(access: Access, change: Change<'_>) -> Result<(), Error> {
    let write = async |transaction: &idb::Transaction| {
        let store = transaction.object_store(RECORDS)?;
        let mut records = Records::new(named(&store).await?);
        let verdict = change(&mut records);
        for (key, text) in records.changes().filter(|_| verdict.is_ok()) {
            set(&store, key, text)?;
        }
        Ok(verdict)
    };
    let database = DATABASE.with(Rc::clone);
    Ok(database.transact(&[RECORDS], access, write).await??)
}

impl Host for Device {
    type Error = Error;
    type Lock = Lock;

    fn owner(&self) -> String {
        runtime::name()
    }

    fn now_ms(&self) -> i64 {
        time::now_ms()
    }

    async fn read(&self) -> Result<Records, Error> {
        read().await
    }

    async fn update(&self, change: Change<'_>) -> Result<(), Error> {
        write(Access::Write, change).await
    }

    async fn lock(&self, name: &str) -> Lock {
        Lock::acquire(name).await
    }

    async fn try_lock(&self, name: &str) -> Option<Lock> {
        Lock::try_acquire(name).await
    }

    #[cfg(feature = "test-build")]
    async fn reach(&self, point: &str) {
        crate::crash::reach(point).await;
    }
}
