//! The real server on real SQLite, and what its operator does to it.

mod database;
mod http;
mod template;

pub use http::{Cookies, Request, Response};
pub use template::{FIRM, Template};

use crate::time::Time;
use axum::Router;
use jobsheet::{Clock, Config, Policy, Server, Storage};
use rusqlite::Connection;
use std::{
    fs, io,
    num::NonZeroU32,
    path::{Path, PathBuf},
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
};
use tempfile::TempDir;
use template::DATABASE;
use tokio::runtime::Runtime;

const LIVE: &str = "live";

pub struct Office {
    /// Rises whenever a device might have something new to pull.
    pub changes: u64,
    pub restores: u32,
    /// In elapsed time.
    pub down_until_ms: i64,
    running: Option<Running>,
    runtime: Rc<Runtime>,
    time: Rc<Time>,
    clock_ms: Arc<AtomicI64>,
    folder: TempDir,
}

struct Running {
    server: Server,
    router: Router,
    /// The oracle's own way into the database.
    db: Connection,
}

fn config(data: &Path) -> Config {
    Config {
        storage: Storage::folder(data),
        is_demo: false,
        is_behind_proxy: false,
        policy: Policy {
            // Below what the command line allows, so that receipts are pruned within a story.
            retain_days: Some(NonZeroU32::MIN),
            ..Policy::default()
        },
    }
}

impl Office {
    pub fn open(template: &Template, runtime: Rc<Runtime>, time: Rc<Time>) -> Self {
        let mut office = Self {
            changes: 0,
            restores: 0,
            down_until_ms: 0,
            running: None,
            runtime,
            time,
            clock_ms: Arc::default(),
            folder: template::scratch_folder().expect("there is a temporary folder"),
        };
        let live = office.path(LIVE);
        let written =
            fs::create_dir(&live).and_then(|()| fs::write(live.join(DATABASE), &template.0));
        written.expect("the template can be copied");
        office.start();
        office
    }

    pub fn restart(&mut self) {
        self.stop();
        self.start();
    }

    /// A plain copy of the folder, taken between two requests.
    pub fn back_up(&self, number: usize) {
        let copy = self.path(&number.to_string());
        let _ = fs::remove_dir_all(&copy);
        copy_folder(&self.path(LIVE), &copy).expect("the folder can be copied");
    }

    /// Written `in_place`, the database is the same file, so the server cannot tell as it starts.
    pub fn restore(&mut self, number: usize, in_place: bool) {
        self.stop();
        let (copy, live) = (self.path(&number.to_string()), self.path(LIVE));
        let replace = || {
            let kept = self.path(DATABASE);
            fs::rename(live.join(DATABASE), &kept)?;
            fs::remove_dir_all(&live)?;
            fs::create_dir(&live)?;
            if in_place {
                fs::rename(&kept, live.join(DATABASE))?;
            }
            copy_folder(&copy, &live)
        };
        replace().expect("the folder can be replaced");
        self.start();
        self.store_everything();
        self.restores += 1;
        self.changes += 1;
    }

    pub fn sweep(&mut self) {
        let swept = self.run(self.running().server.sweep());
        swept.expect("the sweep works");
        self.changes += 1;
    }

    fn start(&mut self) {
        let (live, clock_ms) = (self.path(LIVE), Arc::clone(&self.clock_ms));
        let clock = Clock::new(move || clock_ms.load(Ordering::Relaxed));
        let server = self.run(async {
            let server = Server::open(config(&live), clock).await;
            // Before its background work first runs, as that goes by real time.
            server.inspect(Server::stop)
        });
        let server = server.expect("the server starts");
        self.running = Some(Running {
            router: server.router(Router::new()),
            db: Connection::open(live.join(DATABASE)).expect("the database opens"),
            server,
        });
    }

    fn stop(&mut self) {
        if let Some(Running { server, db, .. }) = self.running.take() {
            drop(db);
            self.run(server.close());
        }
    }

    fn running(&self) -> &Running {
        self.running.as_ref().expect("the server is running")
    }

    fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.clock_ms.store(self.time.now_ms(), Ordering::Relaxed);
        self.runtime.block_on(work)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Drop for Office {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.stop();
        }
    }
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        match entry.file_type()?.is_dir() {
            true => copy_folder(&from, &to)?,
            false => drop(fs::copy(from, to)?),
        }
    }
    Ok(())
}
