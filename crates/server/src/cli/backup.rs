//! `jobsheet backup`, `restore` and `move`.

use super::require_database;
use crate::{Clock, Storage, backup};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Folder {
    /// A data folder: new for a backup, and otherwise the one to copy from
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Succeed even if a photo's files are missing or damaged
    #[arg(long)]
    allow_missing_photos: bool,
}

impl Folder {
    pub async fn back_up(self, live: &Storage) -> anyhow::Result<String> {
        require_database(live)?;
        backup::back_up(live, &self.folder, self.allow_missing_photos).await
    }

    pub async fn restore(self, to: &Storage) -> anyhow::Result<String> {
        let now_ms = Clock::system().now_ms();
        backup::restore(&self.folder, to, self.allow_missing_photos, now_ms).await
    }

    pub async fn relocate(self, to: &Storage) -> anyhow::Result<String> {
        let now_ms = Clock::system().now_ms();
        backup::relocate(&self.folder, to, self.allow_missing_photos, now_ms).await
    }
}
