//! Writing a database into a data folder so that it is there whole or not at all.

use crate::Storage;
use crate::store::{
    self, Store,
    custody::{self, Lock, flush},
    database_files, database_path,
};
use anyhow::{Context, ensure};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The database is written in a subfolder. While that exists, nothing will open the data folder.
pub struct Staging {
    folder: PathBuf,
    stage: PathBuf,
    /// Whether the data folder is still as good as it was found, and so may be opened again.
    is_harmless: bool,
    _lock: Lock,
}

impl Staging {
    /// `folder` must be new, empty or a backup that was cut short.
    pub fn for_backup(folder: &Path) -> anyhow::Result<Self> {
        let is_empty = fs::read_dir(folder).map_or(true, |mut names| names.next().is_none());
        let is_unfinished = custody::stage(folder).exists() && !database_path(folder).exists();
        ensure!(
            is_empty || is_unfinished,
            "{} is not empty; give each backup a new folder",
            folder.display()
        );
        let mut staging = Self::for_replacing(folder)?;
        staging.is_harmless = false;
        Ok(staging)
    }

    pub fn for_replacing(folder: &Path) -> anyhow::Result<Self> {
        let failed = || format!("cannot write to {}", folder.display());
        store::create_folder(folder).with_context(failed)?;
        let lock = Lock::sole(folder)?;
        custody::refuse_if_moved(folder)?;
        let stage = custody::stage(folder);
        let is_harmless = !stage.exists();
        let clear = || {
            fs::create_dir_all(&stage)?;
            let left = database_files(&stage).into_iter();
            left.filter(|it| it.exists())
                .try_for_each(fs::remove_file)?;
            flush(folder)
        };
        clear().with_context(failed)?;
        Ok(Self {
            folder: folder.into(),
            stage,
            is_harmless,
            _lock: lock,
        })
    }

    /// Gives the copy, which must be closed before it is published.
    pub async fn fill(&self, from: &Store) -> anyhow::Result<Store> {
        let file = database_path(&self.stage);
        let is_copied = store::copy_to_file(from, &file).await;
        let is_copied = is_copied.context("cannot copy the database")?;
        let copy = Store::open(&Storage::folder(&self.stage), false).await?;
        if is_copied {
            return Ok(copy);
        }
        let copied = store::copy(from, &copy).await;
        if copied.is_err() {
            copy.close().await;
        }
        copied.context("cannot copy the database")?;
        Ok(copy)
    }

    /// Says whether the folder had a database, which is then moved to `aside`.
    pub fn publish(mut self, aside: Option<&Path>) -> anyhow::Result<bool> {
        let [staged, log, _] = database_files(&self.stage);
        // Closing folds the log into the database, and says nothing if there is no room to.
        ensure!(
            !fs::metadata(log).is_ok_and(|log| log.len() > 0),
            "cannot finish writing {}; is the disk full?",
            staged.display()
        );
        let has_replaced = database_files(&self.folder).iter().any(|it| it.exists());
        if has_replaced {
            let aside = aside.context("the folder has a database already")?;
            fs::create_dir(aside)?;
            self.is_harmless = false;
            let files = database_files(&self.folder).into_iter();
            for (from, to) in files.zip(database_files(aside)) {
                if from.exists() {
                    fs::rename(from, to)?;
                }
            }
            flush(aside)?;
            // Or a power cut could leave the old log beside the new database.
            flush(&self.folder)?;
        }
        fs::rename(staged, database_path(&self.folder))?;
        flush(&self.folder)?;
        fs::remove_dir_all(&self.stage)?;
        flush(&self.folder)?;
        Ok(has_replaced)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if self.is_harmless {
            // If this fails, opening the folder says what to do.
            let _ = fs::remove_dir_all(&self.stage);
        }
    }
}
