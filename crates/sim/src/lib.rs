//! A deterministic simulator of one firm: its server, and devices with two tabs each.
//!
//! A seed chooses a `mix` of faults and a `story`. Each `device` runs the real client and log, and
//! reaches the real server (`office`) through a faulty `network`. The `oracle` watches the disks,
//! the screens and the wire, and holds them to the promise with rules of its own.

mod device;
mod heal;
mod journal;
mod mishap;
mod mix;
mod names;
mod network;
mod office;
mod oracle;
mod story;
mod time;
mod totals;
mod user;
mod world;

pub use journal::{Report, Violation};
pub use office::Template;
pub use totals::{Check, Ending, Fault, Totals, Work};

use futures_executor::LocalPool;
use journal::Journal;
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
};
use tokio::runtime::{Builder, Runtime};
use world::World;

/// Runs seeds, one at a time, on the thread that made it.
pub struct Simulator {
    template: Template,
    /// Runs only while the server answers a request, so it has no say in the order of events.
    runtime: Rc<Runtime>,
}

impl Simulator {
    pub fn new(template: &Template) -> std::io::Result<Self> {
        Ok(Self {
            template: template.clone(),
            runtime: Rc::new(Builder::new_current_thread().enable_time().build()?),
        })
    }

    /// Stops at the first violation. The report's trace is empty unless `is_traced`.
    pub fn run(&self, seed: u64, is_traced: bool) -> Report {
        let journal = Rc::new(Journal::new(is_traced));
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.play(seed, &journal))) {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            journal.check(Check::Health, false, || text.unwrap_or("a panic").into());
        }
        journal.close()
    }

    fn play(&self, seed: u64, journal: &Rc<Journal>) {
        let mut pool = LocalPool::new();
        let world = World::new(seed, self, journal, pool.spawner());
        world.spawn(story::tell(Rc::clone(&world)));
        while !world.is_over.get() && !journal.has_failed() {
            world.time.advance();
            pool.run_until_stalled();
            world.devices().for_each(|device| device.draw_screens());
        }
    }
}
