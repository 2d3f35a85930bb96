//! Shorthand for driving a device in memory.

use futures::FutureExt;
pub use jobsheet_testing::device::{Device, Error, Tab};
use jobsheet_wal::{Handle, Operation, RebuildCause, Step, Task, Trouble};
use std::rc::Rc;

pub const MINUTE_MS: i64 = 60_000;
pub const DAY_MS: i64 = 24 * 60 * MINUTE_MS;

pub trait Drive {
    fn begin(&self, task: Task) -> Result<Handle<Tab>, Error>;

    /// Begins `task` and records its steps up to `last`.
    fn run_to(&self, task: Task, last: Step) -> Handle<Tab>;

    fn complete(&self, task: Task);

    /// Recovery by a tab that has every handler.
    fn recover(&self, name: &'static str) -> Vec<Handle<Tab>>;

    fn only_unfinished(&self) -> Operation;

    /// Edits the JSON of the first operation, as another build might have written it.
    fn rewrite_first(&self, from: &str, to: &str);
}

impl Drive for Rc<Device> {
    fn begin(&self, task: Task) -> Result<Handle<Tab>, Error> {
        now(self.tab("first").begin(task, &|_| Ok(())))
    }

    fn run_to(&self, task: Task, last: Step) -> Handle<Tab> {
        let mut steps = task.kind().steps()[1..].iter();
        let mut handle = self.begin(task).unwrap();
        while handle.step() != last {
            now(handle.record(*steps.next().unwrap())).unwrap();
        }
        handle
    }

    fn complete(&self, task: Task) {
        let last = *task.kind().steps().last().unwrap();
        now(self.run_to(task, last).commit()).unwrap();
    }

    fn recover(&self, name: &'static str) -> Vec<Handle<Tab>> {
        now(self.tab(name).recover(&self.records(), &|_, _| true)).unwrap()
    }

    fn only_unfinished(&self) -> Operation {
        let [operation] = self.records().unfinished().try_into().unwrap();
        operation
    }

    fn rewrite_first(&self, from: &str, to: &str) {
        let mut stored = self.stored.borrow_mut();
        let text = stored.get_mut("wal/open/0000000001").unwrap();
        assert!(text.contains(from), "{text}");
        *text = text.replace(from, to);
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
