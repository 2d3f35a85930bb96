//! A device in memory, with a clock and a disk that a test controls.

use futures::FutureExt;
use jobsheet_wal::{
    Fault, Handle, Host, Operation, RebuildCause, Records, Refusal, Step, Task, Trouble, Wal,
};
use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
    rc::{Rc, Weak},
};

pub const MINUTE_MS: i64 = 60_000;
pub const DAY_MS: i64 = 24 * 60 * MINUTE_MS;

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
    pub transactions: Cell<usize>,
    /// Runs before the transaction with this number.
    pub interruption: RefCell<Option<Interruption>>,
    locks: RefCell<HashMap<String, Weak<()>>>,
}

#[derive(Clone)]
pub struct Tab(Rc<Device>, &'static str);

impl Device {
    pub fn new() -> Rc<Self> {
        Rc::default()
    }

    pub fn tab(self: &Rc<Self>, name: &'static str) -> Wal<Tab> {
        Wal(Tab(Rc::clone(self), name))
    }

    pub fn records(&self) -> Records {
        Records::new(self.stored.borrow().clone().into_iter().collect())
    }

    pub fn wait(&self, ms: i64) {
        self.now_ms.set(self.now_ms.get() + ms);
    }

    pub fn begin(self: &Rc<Self>, task: Task) -> Result<Handle<Tab>, Error> {
        now(self.tab("first").begin(task, &|_| Ok(())))
    }

    /// Begins `task` and records its steps up to `last`.
    pub fn run_to(self: &Rc<Self>, task: Task, last: Step) -> Handle<Tab> {
        let mut steps = task.kind().steps()[1..].iter();
        let mut handle = self.begin(task).unwrap();
        while handle.step() != last {
            now(handle.record(*steps.next().unwrap())).unwrap();
        }
        handle
    }

    pub fn complete(self: &Rc<Self>, task: Task) {
        let last = *task.kind().steps().last().unwrap();
        now(self.run_to(task, last).commit()).unwrap();
    }

    /// Recovery by a tab that has every handler.
    pub fn recover(self: &Rc<Self>, name: &'static str) -> Vec<Handle<Tab>> {
        now(self.tab(name).recover(&self.records(), &|_, _| true)).unwrap()
    }

    pub fn only_unfinished(&self) -> Operation {
        let [operation] = self.records().unfinished().try_into().unwrap();
        operation
    }

    /// Edits the JSON of the first operation, as another build might have written it.
    pub fn rewrite_first(&self, from: &str, to: &str) {
        let mut stored = self.stored.borrow_mut();
        let text = stored.get_mut("wal/open/0000000001").unwrap();
        assert!(text.contains(from), "{text}");
        *text = text.replace(from, to);
    }
}

impl Host for Tab {
    type Error = Error;
    type Lock = Rc<()>;

    fn owner(&self) -> String {
        self.1.into()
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

    /// Steals at once, as from a frozen holder.
    async fn lock(&self, name: &str) -> Rc<()> {
        let lock = Rc::new(());
        let mut locks = self.0.locks.borrow_mut();
        locks.insert(name.into(), Rc::downgrade(&lock));
        lock
    }

    async fn try_lock(&self, name: &str) -> Option<Rc<()>> {
        let held = self.0.locks.borrow().get(name).and_then(Weak::upgrade);
        match held {
            Some(_) => None,
            None => Some(self.lock(name).await),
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

/// Nothing here ever waits.
pub fn now<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().unwrap()
}

pub fn fail(handle: Handle<Tab>, why: Trouble) {
    now(handle.release(Err(Error::Failed(why)))).unwrap_err();
}

pub fn file(name: impl ToString) -> Task {
    let file = name.to_string();
    Task::FileWrite { file }
}

pub fn promotion(version: &str) -> Task {
    let version = version.into();
    Task::Promotion { version }
}

pub fn rebuild() -> Task {
    Task::Rebuild {
        database: "jobs".into(),
        cause: RebuildCause::Asked,
    }
}

pub fn sign_out() -> Task {
    Task::SignOut {
        database: "jobs".into(),
        epoch: "one".into(),
        discard_through: None,
    }
}
