//! The command line. Each command has a file of its own.

mod device;
mod export;
mod import;
mod import_unsent;
mod serve;
mod table;
mod token;
mod user;

use crate::{
    Error,
    store::{Store, database_path},
};
use anyhow::ensure;
use axum::Router;
use clap::{Parser, Subcommand};
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Job sheets for field engineers, with or without a signal.
#[derive(Parser)]
#[command(name = "jobsheet", version)]
pub struct Cli {
    /// The folder that holds the firm's database and photos
    #[arg(long, global = true, value_name = "DIR", default_value = "data")]
    data: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the app and its API
    Serve(serve::Serve),
    /// Manage accounts; the server may be running
    #[command(subcommand)]
    User(user::User),
    /// List and revoke devices; the server may be running
    #[command(subcommand)]
    Device(device::Device),
    /// Manage the tokens that other systems call the API with; the server may be running
    #[command(subcommand)]
    Token(token::Token),
    /// Add jobs from a CSV file; the server may be running
    Import(import::Import),
    /// Print jobs, time or parts as CSV; the server may be running
    Export(export::Export),
    /// Take in the file of unsent work from a device that cannot sync; the server may be running
    ImportUnsent(import_unsent::ImportUnsent),
}

impl Cli {
    /// `app` serves the web app's files.
    pub async fn run(self, app: Router) -> anyhow::Result<()> {
        #[cfg(unix)]
        keep_new_files_private();
        let report = match self.command {
            Command::Serve(options) => return options.run(self.data, app).await,
            Command::User(command) => command.run(&self.data).await?,
            Command::Device(command) => command.run(&self.data).await?,
            Command::Token(command) => command.run(&self.data).await?,
            Command::Import(command) => return command.run(&self.data).await,
            Command::Export(command) => return command.run(&self.data).await,
            Command::ImportUnsent(command) => command.run(&self.data).await?,
        };
        Ok(writeln!(io::stdout(), "{report}")?)
    }
}

/// Opening a mistyped folder would found a new firm in it.
fn require_database(data: &Path) -> anyhow::Result<()> {
    ensure!(
        database_path(data).exists(),
        "{} holds no Jobsheet database; name the folder with --data",
        data.display()
    );
    Ok(())
}

/// Closes the database whether or not `work` succeeds.
async fn with_store<T>(
    data: &Path,
    work: impl AsyncFnOnce(&Store) -> Result<T, Error>,
) -> anyhow::Result<T> {
    let store = Store::open(data, false).await?;
    let outcome = work(&store).await;
    store.close().await;
    Ok(outcome?)
}

/// The object store has no setting for its files' permissions.
#[cfg(unix)]
fn keep_new_files_private() {
    use nix::sys::stat::{Mode, umask};
    umask(Mode::S_IRWXG | Mode::S_IRWXO);
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
