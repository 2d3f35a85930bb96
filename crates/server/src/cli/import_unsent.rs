//! `jobsheet import-unsent`.

use super::{require_database, table, with_store};
use crate::{
    Clock, Storage,
    images::Images,
    unsent::{self, File},
};
use anyhow::{Context, ensure};
use clap::Args;
use jobsheet_protocol::{ImportedWork, limits::UNSENT_FILE_BYTES};
use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

#[derive(Args)]
pub struct ImportUnsent {
    /// What "Download unsent work" saved
    file: PathBuf,
}

impl ImportUnsent {
    pub async fn run(self, storage: &Storage) -> anyhow::Result<String> {
        require_database(storage)?;
        let json = read(&self.file);
        let file =
            File::parse(&json.with_context(|| format!("cannot read {}", self.file.display()))?)?;
        let (images, now_ms) = (Images::open(storage)?, Clock::system().now_ms());
        let import = async |store: &_| unsent::import(store, &images, file, now_ms).await;
        let ImportedWork { rows, summary } = with_store(storage, import).await?.describe();
        let table = table::render(["NO", "TITLE", "CHANGE", "RESULT", "WHY"], rows.into_iter());
        Ok(format!("{table}\n\n{summary}"))
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let (file, limit) = (fs::File::open(path)?, UNSENT_FILE_BYTES as u64);
    let check = |bytes: u64| {
        ensure!(
            bytes <= limit,
            "it is over the limit of {} MiB",
            limit >> 20
        );
        Ok(())
    };
    check(file.metadata()?.len())?;
    // A pipe has no length until it is read.
    let mut json = Vec::new();
    check(file.take(limit + 1).read_to_end(&mut json)? as u64)?;
    Ok(json)
}
