//! The command line. Each command has a file of its own.

mod backup;
mod device;
mod export;
mod import;
mod import_unsent;
mod serve;
pub(crate) mod table;
mod token;
mod user;

use crate::{Error, Storage, store::Store};
use anyhow::ensure;
use axum::Router;
use clap::{Parser, Subcommand};
use std::io::{self, Write};

/// Job sheets for field engineers, with or without a signal.
#[derive(Parser)]
#[command(name = "jobsheet", version)]
pub struct Cli {
    #[command(flatten)]
    storage: Storage,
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
    /// Copy the database and the photos into a new folder; the server may be running
    Backup(backup::Folder),
    /// Put a backup in place of the firm's database, and end every sign-in
    Restore(backup::Folder),
    /// Move the firm in a data folder to --database-url, --photos-url or --data, for good
    Move(backup::Folder),
}

impl Cli {
    /// `app` serves the web app's files.
    // The runtime starts here because the crate that polls a future compiles it again.
    #[tokio::main]
    pub async fn run(self, app: Router) -> anyhow::Result<()> {
        #[cfg(unix)]
        keep_new_files_private();
        #[cfg(unix)]
        outlive_a_file_size_limit()?;
        let report = match self.command {
            Command::Serve(options) => return options.run(self.storage, app).await,
            Command::User(command) => command.run(&self.storage).await?,
            Command::Device(command) => command.run(&self.storage).await?,
            Command::Token(command) => command.run(&self.storage).await?,
            Command::Import(command) => return command.run(&self.storage).await,
            Command::Export(command) => return command.run(&self.storage).await,
            Command::ImportUnsent(command) => command.run(&self.storage).await?,
            Command::Backup(command) => command.back_up(&self.storage).await?,
            Command::Restore(command) => command.restore(&self.storage).await?,
            Command::Move(command) => command.relocate(&self.storage).await?,
        };
        Ok(writeln!(io::stdout(), "{report}")?)
    }
}

/// Opening a mistyped folder would found a new firm in it.
fn require_database(storage: &Storage) -> anyhow::Result<()> {
    ensure!(
        !storage.lacks_database(),
        "{storage} holds no Jobsheet database; name the folder with --data"
    );
    Ok(())
}

/// Closes the database whether or not `work` succeeds.
async fn with_store<T>(
    storage: &Storage,
    work: impl AsyncFnOnce(&Store) -> Result<T, Error>,
) -> anyhow::Result<T> {
    let store = Store::open(storage, false).await?;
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

/// A write past the limit then fails as it would on a full disk. By default it kills the process.
#[cfg(unix)]
fn outlive_a_file_size_limit() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    signal(SignalKind::from_raw(nix::libc::SIGXFSZ)).map(drop)
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
