//! Watching the log: each step is recorded once, and only by an operation's latest owner.

use crate::{Check, journal::Journal};
use std::{collections::BTreeSet, rc::Rc};

/// Each is known by its device's number and its id.
pub struct Operations {
    /// The files whose bytes are logged as written, which recovery must therefore finish.
    pub written: BTreeSet<(usize, String)>,
    events: BTreeSet<(usize, u32, &'static str)>,
    journal: Rc<Journal>,
}

impl Operations {
    pub fn new(journal: Rc<Journal>) -> Self {
        Self {
            written: BTreeSet::new(),
            events: BTreeSet::new(),
            journal,
        }
    }

    pub fn recorded(&mut self, device: usize, id: u32, event: &'static str, was_deposed: bool) {
        let is_new = self.events.insert((device, id, event));
        self.journal.check(Check::Log, is_new && !was_deposed, || {
            let how = if is_new { "by a former owner" } else { "twice" };
            format!("operation {id} was logged as {event} {how}")
        });
    }

    pub fn files_of(&self, device: usize) -> Vec<&str> {
        let own = self.written.iter().filter(|it| it.0 == device);
        Vec::from_iter(own.map(|it| it.1.as_str()))
    }
}
