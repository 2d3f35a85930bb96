//! The device-wide database as one tab reaches it, and recovery.

use super::{App, Page, account, files, rebuild};
use crate::{Fault, Work};
use jobsheet_client::StorageError;
pub use jobsheet_testing::device::Error;
use jobsheet_testing::device::Tab;
use jobsheet_wal::{Handle, Host, Kind, Records, Refusal, State, Step, Task, Trouble, Wal};
use std::rc::Rc;

#[derive(Clone)]
pub struct LogHost {
    page: Rc<Page>,
    tab: Tab,
}

/// A handle on an operation, whose every write the oracle checks.
pub struct Owner {
    pub page: Rc<Page>,
    pub handle: Handle<LogHost>,
}

impl Page {
    pub fn log(self: &Rc<Self>) -> Wal<LogHost> {
        Wal(LogHost {
            page: Rc::clone(self),
            tab: self.device.records.tab(&self.name).0,
        })
    }

    /// A failure is noted against its operation, and the next run tries again.
    pub async fn recover(self: &Rc<Self>, app: Option<&App>) -> Result<(), Error> {
        let log = self.log();
        let mut records = log.0.read().await?;
        if records.repair_count() > 0 {
            self.trace(|| "retries what needs repair".into());
            let repair = log.update(|log| {
                let mut stuck = log.records.unfinished();
                stuck.retain(|it| it.state == State::RepairRequired);
                stuck.iter_mut().try_for_each(|it| log.reopen(it))
            });
            repair.await?;
            records = log.0.read().await?;
        }
        let can_advance = |task: &Task, step| match task.kind() {
            Kind::Rebuild => app.is_some_and(|app| step == Step::Begun || app.is_whole()),
            kind => kind != Kind::Promotion,
        };
        for handle in log.recover(&records, &can_advance).await? {
            self.world.journal.count(Work::Recovered);
            let owner = Owner::new(self, handle);
            let _ = match (owner.handle.task().kind(), app) {
                (Kind::SignOut, _) => account::advance(owner).await,
                (Kind::FileWrite, _) => files::recover(owner).await,
                (Kind::Rebuild, Some(app)) => rebuild::advance(owner, app).await,
                (Kind::Rebuild | Kind::Promotion, _) => Ok(()),
            };
        }
        Ok(())
    }
}

impl Owner {
    pub fn new(page: &Rc<Page>, handle: Handle<LogHost>) -> Self {
        page.trace(|| format!("owns {} at {:?}", handle.task().key(), handle.step()));
        let page = Rc::clone(page);
        Self { page, handle }
    }

    pub async fn record(&mut self, step: Step) -> Result<(), Error> {
        let was_deposed = self.is_deposed();
        self.handle.record(step).await?;
        self.wrote(step.name(), was_deposed);
        Ok(())
    }

    pub async fn commit(&mut self, also: &dyn Fn(&mut Records)) -> Result<(), Error> {
        let was_deposed = self.is_deposed();
        self.handle.commit_with(also).await?;
        self.wrote("committed", was_deposed);
        self.page
            .world
            .journal
            .count(match self.handle.task().kind() {
                Kind::SignOut => Work::SignOuts,
                Kind::FileWrite => Work::FileWrites,
                Kind::Rebuild | Kind::Promotion => Work::Rebuilds,
            });
        Ok(())
    }

    /// Whether the stored operation names another tab as its owner.
    fn is_deposed(&self) -> bool {
        let mut open = self.page.device.records.records().unfinished().into_iter();
        open.any(|it| it.id == self.handle.id() && it.owner != self.page.name)
    }

    fn wrote(&self, event: &'static str, was_deposed: bool) {
        let (page, key) = (&self.page, self.handle.task().key());
        page.trace(|| format!("logs {key} as {event}"));
        let operations = &mut page.world.oracle.borrow_mut().operations;
        operations.recorded(page.device.number, self.handle.id(), event, was_deposed);
    }
}

pub fn failed(error: StorageError) -> Error {
    Error::Failed(match error {
        StorageError::Full => Trouble::StorageFull,
        _ => Trouble::StorageFailed,
    })
}

impl Host for LogHost {
    type Error = Error;
    type Lock = Rc<()>;

    fn owner(&self) -> String {
        self.tab.owner()
    }

    fn now_ms(&self) -> i64 {
        self.page.now_ms()
    }

    async fn read(&self) -> Result<Records, Error> {
        self.page.port("before reading the log").await;
        let records = self.tab.read().await;
        self.page.port("after reading the log").await;
        records
    }

    async fn update(
        &self,
        change: &dyn Fn(&mut Records) -> Result<(), Refusal>,
    ) -> Result<(), Error> {
        let page = &self.page;
        page.port("before writing the log").await;
        if page.strikes(Fault::FailedStorage) {
            return Err(Error::Failed(Trouble::StorageFailed));
        }
        let is_full = page.suffers(Fault::FullQuota);
        page.device.records.is_full.set(is_full);
        let outcome = self.tab.update(change).await;
        page.port("after writing the log").await;
        outcome
    }

    async fn lock(&self, name: &str) -> Rc<()> {
        self.page.port("before a lock").await;
        self.tab.lock(name).await
    }

    async fn try_lock(&self, name: &str) -> Option<Rc<()>> {
        self.page.port("before a lock").await;
        self.tab.try_lock(name).await
    }
}
