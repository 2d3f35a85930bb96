//! `jobsheet device`.

use super::{counted, require_database, table, with_store};
use crate::{
    Storage,
    accounts::access,
    store::{Store, devices},
};
use clap::Subcommand;
use jobsheet_domain::DeviceId;

const HEADINGS: [&str; 7] = [
    "USER", "DEVICE", "WAITING", "OLDEST", "REPAIRS", "REPORTED", "VERSION",
];
const BLANK: &str = "-";

#[derive(Subcommand)]
pub enum Device {
    /// Print what each device last reported: its waiting work, its repairs and its version
    List,
    /// For a lost phone: sign that one device out, and have it drop its jobs
    Revoke {
        /// As `device list` prints it
        id: DeviceId,
    },
}

impl Device {
    pub async fn run(self, storage: &Storage) -> anyhow::Result<String> {
        require_database(storage)?;
        let run = async |store: &Store| match self {
            Self::List => {
                let devices = devices::list(&mut *store.reader().await?).await?;
                Ok(table::render(HEADINGS, devices.into_iter().map(cells)))
            }
            Self::Revoke { id } => {
                let count = access::revoke_device(store, id).await?;
                Ok(format!("Revoked {} on {id}", counted(count, "sign-in")))
            }
        };
        with_store(storage, run).await
    }
}

fn cells((email, device): (String, devices::Device)) -> [String; HEADINGS.len()] {
    let health = device.health.as_ref();
    let cells = [
        Some(email),
        Some(device.id.to_string()),
        health.map(|health| health.queue_depth.to_string()),
        health.and_then(|health| table::time(health.oldest_ms?)),
        health.map(|health| health.repairs.to_string()),
        health.and_then(|health| table::time(health.reported_ms)),
        health.map(|health| health.app_version.clone()),
    ];
    cells.map(|cell| cell.unwrap_or_else(|| BLANK.into()))
}
