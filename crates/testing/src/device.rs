//! The device-wide database and its locks, in memory, with a clock and a disk that a test controls.

use crate::give_way;
use jobsheet_wal::{Fault, Host, Records, Refusal, Trouble, Wal};
use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
    rc::{Rc, Weak},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Refused(Refusal),
    Failed(Trouble),
}

type Interruption = (usize, Box<dyn FnOnce()>);

#[derive(Default)]
pub struct Device {
    pub stored: RefCell<BTreeMap<String, String>>,
    pub now_ms: Cell<i64>,
    pub is_full: Cell<bool>,
    /// Whether a lock's holder is waited for. Otherwise it counts as frozen, and is robbed at once.
    pub holders_run: Cell<bool>,
    pub transactions: Cell<usize>,
    /// Runs before the transaction with this number.
    pub interruption: RefCell<Option<Interruption>>,
    locks: RefCell<HashMap<String, Weak<()>>>,
}

/// A page or worker on a [`Device`], with its name.
#[derive(Clone)]
pub struct Tab(Rc<Device>, Rc<str>);

impl Device {
    pub fn new() -> Rc<Self> {
        Rc::default()
    }

    pub fn tab(self: &Rc<Self>, name: &str) -> Wal<Tab> {
        Wal(Tab(Rc::clone(self), name.into()))
    }

    pub fn records(&self) -> Records {
        Records::new(self.stored.borrow().clone().into_iter().collect())
    }

    pub fn wait(&self, ms: i64) {
        self.now_ms.set(self.now_ms.get() + ms);
    }

    fn is_held(&self, name: &str) -> bool {
        let locks = self.locks.borrow();
        locks.get(name).is_some_and(|lock| lock.strong_count() > 0)
    }
}

impl Host for Tab {
    type Error = Error;
    type Lock = Rc<()>;

    fn owner(&self) -> String {
        self.1.to_string()
    }

    fn now_ms(&self) -> i64 {
        self.0.now_ms.get()
    }

    async fn read(&self) -> Result<Records, Error> {
        Ok(self.0.records())
    }

    async fn update(
        &self,
        change: &dyn Fn(&mut Records) -> Result<(), Refusal>,
    ) -> Result<(), Error> {
        let device = &self.0;
        let number = device.transactions.replace(device.transactions.get() + 1);
        let due = device
            .interruption
            .borrow_mut()
            .take_if(|due| due.0 == number);
        if let Some((_, interrupt)) = due {
            interrupt();
        }
        let mut records = device.records();
        change(&mut records)?;
        if device.is_full.get() {
            return Err(Error::Failed(Trouble::StorageFull));
        }
        let mut stored = device.stored.borrow_mut();
        for (key, text) in records.changes() {
            match text {
                Some(text) => stored.insert(key.into(), text.into()),
                None => stored.remove(key),
            };
        }
        Ok(())
    }

    async fn lock(&self, name: &str) -> Rc<()> {
        while self.0.holders_run.get() && self.0.is_held(name) {
            give_way().await;
        }
        let lock = Rc::new(());
        let mut locks = self.0.locks.borrow_mut();
        locks.insert(name.into(), Rc::downgrade(&lock));
        lock
    }

    async fn try_lock(&self, name: &str) -> Option<Rc<()>> {
        match self.0.is_held(name) {
            true => None,
            false => Some(self.lock(name).await),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Fault for Error {
    fn trouble(&self) -> Option<Trouble> {
        match self {
            Self::Refused(_) => None,
            Self::Failed(why) => Some(*why),
        }
    }
}
