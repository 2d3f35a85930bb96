//! The data folder that a restore or a move reads.

use super::{
    is_same_folder,
    photos::{self, Photos},
    require_accounts,
};
use crate::{
    Storage,
    images::Images,
    store::{
        Store,
        custody::{self, Lock},
        database_files, database_path,
    },
};
use anyhow::{Context, ensure};
use std::{fs, io, path::Path};

pub struct Source<'a> {
    /// A scratch copy, as opening a database writes to it and a backup must stay as it is.
    pub store: Store,
    folder: &'a Path,
}

impl<'a> Source<'a> {
    /// Keeps every server and command out of `folder` while `work` runs.
    pub async fn with<T>(
        folder: &'a Path,
        to: &Storage,
        work: impl AsyncFnOnce(&Self) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let name = folder.display();
        custody::refuse_if_incomplete(folder)?;
        ensure!(
            database_path(folder).exists(),
            "{name} holds no Jobsheet database"
        );
        ensure!(
            to.database_url.is_some() || !is_same_folder(folder, &to.data),
            "{name} is also the destination; name another with --data or --database-url"
        );
        let _lock = Lock::sole_if_writable(folder)?;
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        copy_database(folder, scratch.path())
            .with_context(|| format!("cannot copy {name} to {}", scratch.path().display()))?;
        let store = Store::open(&Storage::folder(scratch.path()), false).await;
        let store = store.with_context(|| format!("cannot read the database in {name}"))?;
        let source = Self { store, folder };
        let outcome = async {
            require_accounts(&source.store, &name).await?;
            work(&source).await
        };
        let outcome = outcome.await;
        source.store.close().await;
        outcome
    }

    /// Only adds, so the photos that are newer than a backup stay.
    pub async fn copy_photos(&self, to: &Storage) -> anyhow::Result<Photos> {
        let from = Images::in_backup(self.folder)?;
        photos::copy(&from, &Images::open(to)?, &self.store).await
    }
}

/// Not `fs::copy`, which would carry over a read-only backup's permissions.
fn copy_database(from: &Path, to: &Path) -> io::Result<()> {
    for (from, to) in database_files(from).into_iter().zip(database_files(to)) {
        if from.try_exists()? {
            io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)?;
        }
    }
    Ok(())
}
