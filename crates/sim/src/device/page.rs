//! One tab, from its opening until it closes or crashes.

use super::{App, Device};
use crate::{Fault, oracle::Cause, time::Bell, world::World};
use futures::future::{AbortHandle, abortable, pending};
use jobsheet_client::ports::Environment;
use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};
use uuid::Uuid;

pub struct Page {
    pub world: Rc<World>,
    pub device: Rc<Device>,
    pub name: String,
    /// Whether the state has changed since the screen was drawn.
    pub is_stale: Cell<bool>,
    /// The server's count of changes at the last answer that could carry rows.
    pub pulled: Cell<Option<u64>>,
    /// What the user is having the client do, while that very call runs.
    pub cause: RefCell<Option<Rc<Cause>>>,
    /// The next id that the client draws, so that the oracle knows an intent before it is made.
    pub next_id: Cell<Option<Uuid>>,
    pub(super) app: RefCell<Weak<App>>,
    frozen_until_ms: Cell<i64>,
    tasks: RefCell<Vec<AbortHandle>>,
    is_closed: Cell<bool>,
    closing: Bell,
}

/// A page, as the client's clock and dice.
pub struct Surroundings(pub Rc<Page>);

impl Page {
    pub fn new(world: &Rc<World>, device: &Rc<Device>, letter: char) -> Rc<Self> {
        Rc::new(Self {
            world: Rc::clone(world),
            device: Rc::clone(device),
            name: format!("{}/{letter}", device.name),
            is_stale: Cell::default(),
            pulled: Cell::default(),
            cause: RefCell::default(),
            next_id: Cell::default(),
            app: RefCell::default(),
            frozen_until_ms: Cell::default(),
            tasks: RefCell::default(),
            is_closed: Cell::default(),
            closing: Bell::default(),
        })
    }

    pub fn app(&self) -> Option<Rc<App>> {
        self.app.borrow().upgrade()
    }

    /// The task ends with the page, wherever it has got to.
    pub fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        if !self.is_closed() {
            let (task, handle) = abortable(task);
            self.tasks.borrow_mut().push(handle);
            self.world.spawn(async { task.await.unwrap_or(()) });
        }
    }

    pub fn close(&self) {
        self.is_closed.set(true);
        self.tasks.take().iter().for_each(AbortHandle::abort);
        self.closing.ring();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    pub async fn closed(&self) {
        self.closing.rung().await;
    }

    /// Comes on each side of each call to the outside. Here other tasks get their turn, and the
    /// tab may crash or freeze.
    pub async fn port(&self, moment: &str) {
        let time = &self.world.time;
        if self.strikes(Fault::Crash) {
            self.trace(|| format!("crashed {moment}"));
            self.close();
        }
        if self.is_closed() {
            return pending().await;
        }
        if !self.is_frozen() && self.strikes(Fault::Freeze) {
            let length_ms = self.world.within(1_000..45_000);
            self.frozen_until_ms.set(time.elapsed_ms() + length_ms);
            self.trace(|| format!("froze {moment}, for {length_ms} ms"));
        }
        self.world.pause(0..4).await;
        while self.is_frozen() {
            time.sleep(self.frozen_until_ms.get() - time.elapsed_ms())
                .await;
        }
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen_until_ms.get() > self.world.time.elapsed_ms()
    }

    /// Takes the lead if it is free, or its holder is frozen. That one runs on when it thaws.
    pub fn leads(self: &Rc<Self>) -> bool {
        let leader = self.device.leader.borrow().upgrade();
        match leader.filter(|leader| !leader.is_closed()) {
            Some(leader) if Rc::ptr_eq(&leader, self) => return true,
            Some(leader) if self.is_frozen() || !leader.is_frozen() => return false,
            Some(_) => self.world.note(Fault::FrozenLeader, &self.name),
            None => {}
        }
        self.device.leader.replace(Rc::downgrade(self));
        true
    }

    pub fn strikes(&self, fault: Fault) -> bool {
        self.world.strikes(fault, &self.name)
    }

    /// Whether the device is under a lasting fault.
    pub fn suffers(&self, fault: Fault) -> bool {
        self.device.suffers(fault, &self.world)
    }

    /// By the device's own clock.
    pub fn now_ms(&self) -> i64 {
        self.world.time.now_ms() + self.device.clock_error_ms.get()
    }

    pub fn trace(&self, what: impl FnOnce() -> String) {
        self.world.journal.trace(&self.name, what);
    }
}

impl Environment for Surroundings {
    fn now_ms(&self) -> i64 {
        self.0.now_ms()
    }

    fn random_id(&self) -> Uuid {
        let chosen = self.0.next_id.take();
        chosen.unwrap_or_else(|| self.0.world.new_id())
    }

    fn random_fraction(&self) -> f64 {
        self.0.world.fraction()
    }

    fn claims_offline(&self) -> bool {
        self.0.suffers(Fault::Offline)
    }
}
