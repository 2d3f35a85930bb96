//! Recovery as the app runs it: when, and with which handler for each type of operation.
//!
//! Promotion's handler is the service worker's, which alone has the new version's manifest.

use crate::{
    Error, account,
    device::{self, Handle, WAL},
    files, page, runtime,
    sync::{Tab, rebuild},
    time,
};
use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use jobsheet_wal::{Outcome, Records, State, Task, Trouble};
use js_sys::Reflect;
use std::cell::{Cell, RefCell};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::Performance;

/// With no one signed in there are no drains to prompt another try.
const SIGNED_OUT_RETRY_MS: u32 = 15_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Start,
    Visible,
    Leadership,
    Drain,
    /// The replica has been rebuilt, a repair asked for, or signal may be back.
    Progress,
}

/// This tab's last run of recovery that had work to do, or else its first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    pub trigger: Trigger,
    pub at_ms: i64,
    pub duration_ms: f64,
    /// The operations that need repair now.
    pub repairs: usize,
}

/// What the user can do with an operation that needs repair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    Retry,
    Dismiss,
}

type Listener = Box<dyn Fn(Report)>;

thread_local! {
    static LAST: Cell<Option<Report>> = const { Cell::new(None) };
    static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
}

pub fn last() -> Option<Report> {
    LAST.get()
}

pub fn on_report(listener: impl Fn(Report) + 'static) {
    LISTENER.set(Some(Box::new(listener)));
}

/// Finishes whatever must come before the first screen, and gives the records as they were.
pub async fn at_start() -> Result<Records, Error> {
    let records = device::read().await?;
    let clock = performance();
    // For the benchmark, and the browser's own profiler.
    let _ = clock.mark("recovery");
    recover(Trigger::Start, &records, None).await;
    let _ = clock.measure_with_start_mark("recovery", "recovery");
    Ok(records)
}

/// Runs recovery for a page on which no one is signed in, until it is dropped.
pub struct Watch {
    _listeners: [EventListener; 2],
    _timer: Interval,
}

impl Watch {
    pub fn start() -> Self {
        let run = |trigger| spawn_local(run(trigger, None));
        run(Trigger::Progress);
        let on_visible = move |_: &_| {
            if runtime::is_visible() {
                run(Trigger::Visible);
            }
        };
        Self {
            _listeners: [
                EventListener::new(&page::document(), "visibilitychange", on_visible),
                EventListener::new(&page::window(), "online", move |_| run(Trigger::Progress)),
            ],
            _timer: Interval::new(SIGNED_OUT_RETRY_MS, move || run(Trigger::Progress)),
        }
    }
}

/// A failure is noted against its operation, and the next run tries again.
pub(crate) async fn run(trigger: Trigger, tab: Option<&Tab>) {
    if let Ok(records) = device::read().await {
        recover(trigger, &records, tab).await;
    }
}

pub async fn repair(id: u32, repair: Repair, tab: Option<&Tab>) -> Result<(), Error> {
    let answer = WAL.update(|log| {
        let mut unfinished = log.records.unfinished().into_iter();
        let found = unfinished.find(|it| it.id == id && it.state == State::RepairRequired);
        match (found, repair) {
            (Some(mut it), Repair::Retry) => log.reopen(&mut it),
            (Some(mut it), Repair::Dismiss) => {
                log.finish(&mut it, Outcome::Aborted(Trouble::Dismissed))
            }
            (None, _) => Ok(()),
        }
    });
    answer.await?;
    run(Trigger::Progress, tab).await;
    tidy().await;
    Ok(())
}

/// Compacts the log, and deletes the files that nothing refers to. It can always be left for
/// next time.
pub async fn tidy() {
    let compact = WAL.update(|log| {
        log.compact();
        Ok(())
    });
    let _ = compact.await;
    let _ = files::sweep().await;
}

async fn recover(trigger: Trigger, records: &Records, tab: Option<&Tab>) {
    let clock = performance();
    let began_ms = clock.now();
    let (mut repairs, mut has_worked) = (0, false);
    if !records.unfinished().is_empty() {
        let can_advance = |task: &Task, step| match task {
            Task::Promotion { .. } => false,
            Task::Rebuild { database, .. } => {
                tab.is_some_and(|tab| rebuild::can_advance(tab, database, step))
            }
            Task::SignOut { .. } | Task::FileWrite { .. } => true,
        };
        for handle in WAL.recover(records, &can_advance).await.unwrap_or_default() {
            has_worked = true;
            handle_one(handle, tab).await;
        }
        repairs = device::read().await.map_or(0, |now| now.repair_count());
    }
    let report = Report {
        trigger,
        at_ms: time::now_ms(),
        duration_ms: clock.now() - began_ms,
        repairs,
    };
    // A run that found nothing must not hide the last one that did.
    let earlier = LAST.get().filter(|_| !has_worked);
    let report = earlier.map_or(report, |earlier| Report { repairs, ..earlier });
    LAST.set(Some(report));
    LISTENER.with_borrow(|listener| listener.iter().for_each(|listener| listener(report)));
}

/// What waits for the network or reads a whole file goes on in the background.
async fn handle_one(handle: Handle, tab: Option<&Tab>) {
    match (handle.task(), tab) {
        (Task::SignOut { .. }, _) => drop(account::sign_out::advance(handle).await),
        (Task::Rebuild { .. }, Some(tab)) => drop(rebuild::advance(handle, tab).await),
        (Task::FileWrite { .. }, _) => spawn_local(async {
            let _ = files::recover(handle).await;
        }),
        (Task::Rebuild { .. } | Task::Promotion { .. }, _) => {}
    }
}

fn performance() -> Performance {
    let found = Reflect::get(&js_sys::global(), &"performance".into());
    found.unwrap_or_default().unchecked_into()
}
