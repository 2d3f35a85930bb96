//! One browser, with one user and two tabs.
//!
//! The client and the log are the real ones. What joins them here stands in for `crates/browser`,
//! which runs only in a browser, and takes the same steps in the same order.

mod account;
mod app;
mod database;
mod files;
mod log;
mod page;
mod rebuild;

pub use app::App;
pub use page::Page;

use crate::{Fault, names::Account, office::Cookies, world::World};
use database::Pass;
use futures::lock::Mutex;
use jobsheet_testing::{MemoryStore, device::Device as Records};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::{Rc, Weak},
};

pub struct Device {
    pub number: usize,
    pub name: String,
    pub owner: Account,
    pub store: MemoryStore,
    /// The device-wide database.
    pub records: Rc<Records>,
    pub cookies: RefCell<Option<Cookies>>,
    pub clock_error_ms: Cell<i64>,
    /// The elapsed time at which each lasting fault ends.
    pub spells: RefCell<BTreeMap<Fault, i64>>,
    /// The number of the last request sent, of the latest to arrive, and of the latest answered.
    pub requests: Cell<u32>,
    pub last_arrival: Cell<u32>,
    pub last_reply: Cell<u32>,
    /// The server's count of changes, as of the last round that left nothing to do.
    pub synced: Cell<Option<u64>>,
    /// Shared by each user who is in the middle of something.
    pub in_use: Rc<()>,
    files: RefCell<BTreeMap<String, Vec<u8>>>,
    pass: Cell<Option<Pass>>,
    cookie_lock: Mutex<()>,
    leader: RefCell<Weak<Page>>,
    pages: [RefCell<Weak<Page>>; 2],
}

impl Device {
    pub fn new(number: usize, owner: Account) -> Self {
        Self {
            number,
            name: match number {
                0 => "desk".into(),
                _ => format!("phone{number}"),
            },
            owner,
            store: MemoryStore::default(),
            records: Records::new(),
            cookies: RefCell::default(),
            clock_error_ms: Cell::default(),
            spells: RefCell::default(),
            requests: Cell::default(),
            last_arrival: Cell::default(),
            last_reply: Cell::default(),
            synced: Cell::default(),
            in_use: Rc::default(),
            files: RefCell::default(),
            pass: Cell::default(),
            cookie_lock: Mutex::default(),
            leader: RefCell::default(),
            pages: Default::default(),
        }
    }

    /// Opens both tabs, and opens each again whenever it closes.
    pub fn switch_on(self: &Rc<Self>, world: &Rc<World>) {
        for (slot, letter) in ['a', 'b'].into_iter().enumerate() {
            let (device, shared) = (Rc::clone(self), Rc::clone(world));
            world.spawn(async move {
                loop {
                    let page = Page::new(&shared, &device, letter);
                    device.pages[slot].replace(Rc::downgrade(&page));
                    page.spawn(App::start(Rc::clone(&page)));
                    page.closed().await;
                    shared.pause(10..2_000).await;
                }
            });
        }
    }

    pub fn pages(&self) -> impl Iterator<Item = Rc<Page>> {
        let pages = self.pages.iter().filter_map(|it| it.borrow().upgrade());
        pages.filter(|page| !page.is_closed())
    }

    /// The tabs that have someone signed in.
    pub fn apps(&self) -> impl Iterator<Item = Rc<App>> {
        self.pages().filter_map(|page| page.app())
    }

    pub fn suffers(&self, fault: Fault, world: &World) -> bool {
        let until_ms = self.spells.borrow().get(&fault).copied();
        until_ms.is_some_and(|until_ms| until_ms > world.time.elapsed_ms())
    }

    /// There may be something to send or to pull.
    pub fn wake(&self) {
        self.apps().for_each(|app| app.work.ring());
    }

    /// Shows the oracle each tab whose state has changed.
    pub fn draw_screens(&self) {
        for page in self.pages().filter(|page| page.is_stale.take()) {
            page.app().iter().for_each(|app| app.draw());
        }
    }
}
