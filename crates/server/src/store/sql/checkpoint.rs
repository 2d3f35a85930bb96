//! Copying SQLite's log into its database while commits go on.
//!
//! The log starts again only once all of it has been copied and flushed, with no commit in between.
//! So a thread copies the bulk, and then what arrived meanwhile, until so little is left that the
//! writer can finish it. A commit is durable in the log, whatever happens here.

use rusqlite::{Connection, OpenFlags, hooks::Wal, wal::CheckpointMode};
use std::{
    fs::File,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

/// 32 MB. A page that many commits change is copied once.
const LONG_PAGES: i32 = 8_192;
/// Beyond this, the thread is not catching up, and the writer waits for it.
const MOST_PAGES: i32 = 4 * LONG_PAGES;
/// The writer copies and flushes this many in a few milliseconds.
const FEW_PAGES: i32 = 256;

pub struct Checkpoints {
    path: PathBuf,
    /// The log's length at the last commit.
    pages: i32,
    idle: Option<Copier>,
    busy: Option<JoinHandle<Copier>>,
}

struct Copier {
    db: Connection,
    /// To close it would release the locks that SQLite holds on the file, for the whole process.
    file: ManuallyDrop<File>,
}

impl Checkpoints {
    /// Replaces SQLite's own, which copy the whole log inside a commit.
    pub fn take_over(writer: &mut Connection, path: &Path) -> rusqlite::Result<()> {
        let mut checkpoints = Self {
            path: path.into(),
            pages: 0,
            idle: None,
            busy: None,
        };
        writer.wal_hook(Some(move |log: &mut Wal, pages| {
            // An error from here would be taken for the commit's.
            if let Err(error) = checkpoints.after_commit(log, pages) {
                report(&error);
            }
            Ok(())
        }))
    }

    fn after_commit(&mut self, log: &mut Wal, pages: i32) -> anyhow::Result<()> {
        let added = (pages - std::mem::replace(&mut self.pages, pages)).max(0);
        let is_busy = self.busy.as_ref().is_some_and(|it| !it.is_finished());
        if pages < LONG_PAGES || (is_busy && pages < MOST_PAGES) {
            return Ok(());
        }
        self.wait();
        let (_, copied) = log.checkpoint_v2(CheckpointMode::NOOP)?;
        if pages - copied <= added + FEW_PAGES || pages >= MOST_PAGES {
            return Ok(log.checkpoint()?);
        }
        let copier = self.idle.take();
        let copier = copier.map_or_else(|| Copier::open(&self.path), Ok)?;
        let thread = thread::Builder::new().name("checkpoint".into());
        self.busy = Some(thread.spawn(|| {
            copier.copy().unwrap_or_else(|error| report(&error));
            copier
        })?);
        Ok(())
    }

    fn wait(&mut self) {
        if let Some(thread) = self.busy.take() {
            self.idle = thread.join().ok();
        }
    }
}

/// Whichever connection closes last folds the log into the database, so none may outlive the writer.
impl Drop for Checkpoints {
    fn drop(&mut self) {
        self.wait();
    }
}

impl Copier {
    fn open(path: &Path) -> anyhow::Result<Self> {
        let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        db.pragma_update(None, "synchronous", "FULL")?;
        let file = ManuallyDrop::new(File::options().write(true).open(path)?);
        Ok(Self { db, file })
    }

    fn copy(&self) -> anyhow::Result<()> {
        self.db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
        // SQLite flushes only when it has copied everything, which would leave it all to the writer.
        Ok(self.file.sync_data()?)
    }
}

fn report(error: &anyhow::Error) {
    tracing::warn!(%error, "cannot copy the log into the database");
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE_BYTES: u64 = 512;
    const COMMITS: i32 = 800;

    #[test]
    fn log_starts_again_under_constant_writes_and_is_folded_in_at_the_end() -> anyhow::Result<()> {
        let folder = tempfile::tempdir()?;
        let (path, log) = (folder.path().join("db"), folder.path().join("db-wal"));
        let mut writer = Connection::open(&path)?;
        writer.execute_batch(&format!(
            "PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
             CREATE TABLE bulk (bytes)"
        ))?;
        Checkpoints::take_over(&mut writer, &path)?;
        // A hundred pages each, so well over twice the most in all.
        for _ in 0..COMMITS {
            writer.execute("INSERT INTO bulk VALUES (zeroblob(50000))", [])?;
        }
        // Each page has a header, which this allows for.
        assert!(log.metadata()?.len() < MOST_PAGES as u64 * PAGE_BYTES * 11 / 10);
        drop(writer);
        assert!(!log.exists());
        let sql = "SELECT (SELECT COUNT(*) FROM bulk), * FROM pragma_integrity_check";
        let db = Connection::open(&path)?;
        let found = db.query_one(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        assert_eq!(found, (COMMITS, "ok".to_owned()));
        Ok(())
    }
}
