//! `jobsheet export`.

use super::require_database;
use crate::{Storage, store::Store, transfer};
use anyhow::ensure;
use clap::Args;
use futures::TryStreamExt;
use jiff::civil::Date;
use jobsheet_import::export::{Period, Sheet};
use std::{
    io::{self, Write},
    pin::pin,
};

#[derive(Args)]
pub struct Export {
    /// jobs, time or parts
    sheet: Sheet,
    /// The first day to include, in the firm's time zone
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<Date>,
    /// The last day to include
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<Date>,
}

impl Export {
    pub async fn run(self, storage: &Storage) -> anyhow::Result<()> {
        let Self { sheet, from, to } = self;
        let is_ordered = from.zip(to).is_none_or(|(from, to)| from <= to);
        ensure!(is_ordered, "--from is after --to");
        require_database(storage)?;
        let store = Store::open(storage, false).await?;
        let outcome = print(store.clone(), sheet, Period { from, to }).await;
        store.close().await;
        outcome
    }
}

async fn print(store: Store, sheet: Sheet, period: Period) -> anyhow::Result<()> {
    let mut pages = pin!(transfer::export(store, sheet, period).await?);
    while let Some(page) = pages.try_next().await? {
        match io::stdout().write_all(&page) {
            // The reader has all that it wants, as `head` does.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(())
}
