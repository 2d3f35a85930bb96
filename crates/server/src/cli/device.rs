//! `jobsheet device`.

use super::{device_table, require_database, with_store};
use crate::store::{Store, devices};
use clap::Subcommand;
use std::path::Path;

#[derive(Subcommand)]
pub enum Device {
    /// Print what each device last reported: its waiting work, its repairs and its version
    List,
}

impl Device {
    pub async fn run(self, data: &Path) -> anyhow::Result<String> {
        match self {
            Self::List => {
                require_database(data)?;
                let list =
                    async |store: &Store| Ok(devices::list(&mut *store.reader().await?).await?);
                Ok(device_table::render(with_store(data, list).await?))
            }
        }
    }
}
