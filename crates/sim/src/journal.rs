//! What one seed leaves behind: its trace, its totals and its first violation.

use crate::{Check, Totals, time::Time, totals::Counted};
use std::{
    cell::RefCell,
    fmt::{self, Write},
    rc::Rc,
};

#[derive(Debug, Default)]
pub struct Report {
    pub trace: String,
    pub totals: Totals,
    pub violation: Option<Violation>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Violation {
    pub check: Check,
    pub detail: String,
}

pub struct Journal {
    pub time: Rc<Time>,
    is_traced: bool,
    report: RefCell<Report>,
}

impl Journal {
    pub fn new(is_traced: bool) -> Self {
        Self {
            time: Rc::default(),
            is_traced,
            report: RefCell::default(),
        }
    }

    pub fn trace(&self, who: &str, what: impl FnOnce() -> String) {
        if self.is_traced && !self.has_failed() {
            let (seconds, what) = (self.time.elapsed_ms() as f64 / 1_000.0, what());
            let trace = &mut self.report.borrow_mut().trace;
            let _ = writeln!(trace, "{seconds:8.3} {who:<10} {what}");
        }
    }

    pub fn count(&self, one: impl Into<Counted>) {
        self.report.borrow_mut().totals.count(one);
    }

    pub fn check(&self, check: Check, holds: bool, detail: impl FnOnce() -> String) {
        self.count(check);
        if !holds && !self.has_failed() {
            let detail = detail();
            self.report.borrow_mut().violation = Some(Violation { check, detail });
        }
    }

    pub fn has_failed(&self) -> bool {
        self.report.borrow().violation.is_some()
    }

    pub fn close(&self) -> Report {
        let mut report = self.report.take();
        report.totals.seeds = 1;
        report.totals.failures = report.violation.is_some().into();
        report
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.check.name(), self.detail)
    }
}
