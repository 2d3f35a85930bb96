//! Upgrading a user's database that an earlier build left.

use crate::{boot_check, database::Database, runtime::Context, sync::rebuild};
use gloo_timers::{callback::Timeout, future::TimeoutFuture};
use jobsheet_client::StorageError;
use jobsheet_wal::{RebuildCause, Trouble};
use std::cell::RefCell;

/// A running tab lets go at once. The browser's own `blocked` event is not used, as it waits for
/// a frozen tab too.
const BLOCKED_AFTER_MS: u32 = 1_500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Running,
    /// Another tab has the old database open. The upgrade goes on when that tab closes.
    Blocked,
    Done,
}

type Listener = Box<dyn Fn(Progress)>;

thread_local! {
    static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
}

pub fn on_progress(listener: impl Fn(Progress) + 'static) {
    LISTENER.set(Some(Box::new(listener)));
}

pub(crate) async fn run(name: &str, database: &Database) -> Result<(), StorageError> {
    // Only a page can pass the boot check.
    if Context::current() != Context::Page {
        return Err(StorageError::Unmigrated);
    }
    report(Progress::Running);
    let outcome = upgrade(name, database).await;
    report(Progress::Done);
    outcome
}

async fn upgrade(name: &str, database: &Database) -> Result<(), StorageError> {
    // The jobs cannot be shown yet, so drawing the notice of this upgrade is the boot check.
    TimeoutFuture::new(0).await;
    // The active version could not open what this one would leave.
    if !boot_check::pass().await? {
        return Err(StorageError::Unmigrated);
    }
    // Logged first, so that no crash leaves a migrated database with its old replica.
    let rebuild = rebuild::begin(name, RebuildCause::Migration).await?;
    crash_point!("migration.before-upgrade");
    let prompt = Timeout::new(BLOCKED_AFTER_MS, || report(Progress::Blocked));
    let on_begin = move || {
        drop(prompt);
        report(Progress::Running);
    };
    if let Err(error) = database.migrate(on_begin).await {
        if let Some(mut rebuild) = rebuild {
            // Left open, it would only cause a needless download.
            let _ = rebuild.abort(Trouble::StorageFailed).await;
        }
        // The previous version can still open everything, so it may come back.
        if matches!(error, StorageError::Failed(_))
            && database.is_any_current().await == Some(false)
        {
            boot_check::withdraw_pass().await?;
        }
        return Err(error);
    }
    crash_point!("migration.after-upgrade");
    // Recovery takes it on once the database is open.
    drop(rebuild);
    Ok(())
}

fn report(progress: Progress) {
    LISTENER.with_borrow(|listener| listener.iter().for_each(|listener| listener(progress)));
}
