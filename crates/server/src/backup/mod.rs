//! Copying a whole firm: out to a backup, back from one, and on to other storage.
//!
//! A backup is an ordinary data folder. In each direction the database is put in place last, so
//! that a copy which was cut short can be neither served nor restored.

mod photos;
mod source;
mod staging;
mod undone;

use crate::{
    Storage,
    accounts::restore,
    cli::counted,
    images::Images,
    store::{self, Store, custody, database_path, firm, lineage, photos_path, users},
};
use anyhow::{Context, ensure};
use photos::Photos;
use source::Source;
use staging::Staging;
use std::{fmt::Display, fs, path::Path};

/// Unlike any file's mark, so that a backup which is served where it lies counts as restored.
const BACKUP_MARK: &str = "backup";

/// Copies `live`, which may be being served, into the new data folder `folder`.
pub async fn back_up(live: &Storage, folder: &Path, may_lack: bool) -> anyhow::Result<String> {
    let staging = Staging::for_backup(folder)?;
    let store = Store::open(live, false).await?;
    let fill = async {
        require_accounts(&store, live).await?;
        staging.fill(&store).await
    };
    let copy = fill.await;
    store.close().await;
    let copy = copy?;
    // Second, as a photo's files are stored before the database says so, and are never deleted.
    let finish = async {
        lineage::set_file_mark(&mut *copy.writer().await?, Some(BACKUP_MARK)).await?;
        let to = Images::open(&Storage::folder(folder))?;
        let photos = photos::copy(&Images::open(live)?, &to, &copy).await?;
        anyhow::Ok((summary(&copy, &photos).await?, photos))
    };
    let finished = finish.await;
    copy.close().await;
    let (summary, photos) = finished?;
    staging.publish(None)?;
    // Kept all the same: one lost photo must not leave a firm with no backup.
    let done = format!("Backed up {summary} to {}", folder.display());
    let lacking = photos.accept(may_lack).with_context(|| done.clone())?;
    Ok(done + &lacking)
}

/// Puts the firm in `folder` in place of the one at `to`, and ends every sign-in.
pub async fn restore(
    folder: &Path,
    to: &Storage,
    may_lack: bool,
    now_ms: i64,
) -> anyhow::Result<String> {
    let work = async |source: &Source| {
        let target = Target::claim(to).await?;
        let photos = source.copy_photos(to).await?;
        let lacking = photos.accept(may_lack).context("nothing was restored")?;
        restore::declare(&source.store, now_ms).await?;
        let aside = to.data.join(replaced_name(now_ms)?);
        let summary = summary(&source.store, &photos).await?;
        let has_replaced = target.receive(&source.store, Some(&aside)).await?;
        let mut report = format!("Restored {summary}{lacking}\n");
        if has_replaced {
            report += &format!("The database that it replaces is in {}\n", aside.display());
        }
        let replaced = has_replaced.then_some(aside.as_path());
        Ok(report + &undone::describe(&source.store, replaced).await?)
    };
    Source::with(folder, to, work).await
}

/// Moves the firm in `folder` to `to`. Its history is whole, so devices carry on as they were.
pub async fn relocate(
    folder: &Path,
    to: &Storage,
    may_lack: bool,
    now_ms: i64,
) -> anyhow::Result<String> {
    let work = async |source: &Source| {
        custody::refuse_if_moved(folder)?;
        ensure!(
            to.database_url.is_some() || !database_path(&to.data).exists(),
            "{} holds a database already; name a new folder with --data, or give --database-url",
            to.data.display()
        );
        let target = Target::claim(to).await?;
        let photos = source.copy_photos(to).await?;
        let lacking = photos.accept(may_lack).context("nothing was moved")?;
        let mark = lineage::mark_of(folder)?;
        let mut report = format!(
            "Moved {}{lacking}\n",
            summary(&source.store, &photos).await?
        );
        if restore::notice_copy(&source.store, &mark, now_ms).await? {
            report += "The folder was a copy or a backup, so this counts as a restore.\n";
            report += &(undone::describe(&source.store, None).await? + "\n");
        }
        // First, so that a crash at any moment leaves at most one of the two able to serve.
        let marker = custody::mark_moved(folder)?;
        target.receive(&source.store, None).await.with_context(|| {
            format!(
                "the move did not finish; unless the destination has the firm, delete {} to \
                 serve or move the folder again",
                marker.display()
            )
        })?;
        let photos = photos_path(&to.data).display().to_string();
        let photos = to.photos_url.as_ref().map_or(&*photos, |_| "the S3 bucket");
        report += &format!("Its photos are now in {photos}\n");
        report += &format!(
            "The database in {} can no longer be served",
            folder.display()
        );
        Ok(report)
    };
    Source::with(folder, to, work).await
}

/// Where a restore or a move puts the database.
enum Target {
    Folder(Staging),
    Postgres(Store),
}

impl Target {
    /// Refuses, before anything is copied, a place that is in use.
    async fn claim(to: &Storage) -> anyhow::Result<Self> {
        if to.database_url.is_none() {
            return Ok(Self::Folder(Staging::for_replacing(&to.data)?));
        }
        let store = Store::open(to, false).await?;
        let mut db = store.writer().await?;
        ensure!(
            users::list(&mut db).await?.is_empty(),
            "that database holds a firm already; create an empty one, and name it instead"
        );
        ensure!(
            !lineage::has_other_clients(&mut db).await?,
            "a server or another command is using that database; stop it first"
        );
        drop(db);
        Ok(Self::Postgres(store))
    }

    /// Says whether there was a database before, which is now in `aside`.
    async fn receive(self, from: &Store, aside: Option<&Path>) -> anyhow::Result<bool> {
        // Whichever server opens it first marks it as its own.
        lineage::set_file_mark(&mut *from.writer().await?, None).await?;
        match self {
            Self::Folder(staging) => {
                staging.fill(from).await?.close().await;
                staging.publish(aside)
            }
            Self::Postgres(store) => {
                let copied = store::copy(from, &store).await;
                store.close().await;
                copied?;
                Ok(false)
            }
        }
    }
}

/// An empty file, or a mistyped PostgreSQL database, opens as a new firm.
async fn require_accounts(store: &Store, name: impl Display) -> anyhow::Result<()> {
    let users = users::list(&mut *store.reader().await?).await?;
    ensure!(
        !users.is_empty(),
        "{name} holds no firm: it has no accounts"
    );
    Ok(())
}

async fn summary(store: &Store, photos: &Photos) -> anyhow::Result<String> {
    let firm = firm::get(&mut *store.reader().await?).await?;
    let (jobs, whole) = (counted(photos.jobs, "job"), counted(photos.whole, "photo"));
    Ok(format!("{:?} with {jobs} and {whole}", firm.name))
}

fn replaced_name(now_ms: i64) -> anyhow::Result<String> {
    let now = jiff::Timestamp::from_millisecond(now_ms)?;
    Ok(now.strftime("replaced-%Y%m%dT%H%M%S%.3fZ").to_string())
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
