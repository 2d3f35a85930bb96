//! The command line.

mod device_table;

use crate::{
    Config, Error, NewAccount,
    accounts::{self, password::Hasher},
    serve::serve,
    store::{Store, database_path, devices, users::role_named},
};
use anyhow::{Context, ensure};
use axum::Router;
use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jobsheet_domain::Role;
use std::{
    io::{self, IsTerminal, Write},
    net::SocketAddr,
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
    Serve(Serve),
    /// Manage accounts; the server may be running
    #[command(subcommand)]
    User(User),
    /// See how devices stand; the server may be running
    #[command(subcommand)]
    Device(Device),
}

#[derive(Args)]
struct Serve {
    /// The IP address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// Serve a fictional firm with public passwords, to this machine only
    #[arg(long)]
    demo: bool,
    /// Trust the last address in X-Forwarded-For, as set by an HTTPS proxy in front
    #[arg(long, conflicts_with = "demo")]
    behind_proxy: bool,
    /// error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
}

#[derive(Subcommand)]
enum User {
    /// Create an account; the password is prompted for, or read from standard input
    Add {
        /// What the person signs in with
        #[arg(long)]
        email: String,
        /// What colleagues see
        #[arg(long)]
        name: String,
        /// Engineers see their own jobs; dispatchers and admins see all
        #[arg(long, value_parser = role_parser())]
        role: Role,
        /// Also name the firm, as the set-up link would
        #[arg(long, value_name = "NAME")]
        firm_name: Option<String>,
    },
    /// Set a new password, and sign the account out everywhere
    ResetPassword {
        /// The account's email address
        #[arg(long)]
        email: String,
    },
    /// For a lost phone: sign the account out everywhere, and have its devices drop their jobs
    Revoke {
        /// The account's email address
        #[arg(long)]
        email: String,
    },
}

#[derive(Subcommand)]
enum Device {
    /// Print what each device last reported: its waiting work, its repairs and its version
    List,
}

impl Cli {
    /// `app` serves the web app's files.
    pub async fn run(self, app: Router) -> anyhow::Result<()> {
        let report = match self.command {
            Command::Serve(options) => return options.run(self.data, app).await,
            Command::User(command) => command.run(&self.data).await?,
            Command::Device(command) => command.run(&self.data).await?,
        };
        Ok(writeln!(io::stdout(), "{report}")?)
    }
}

impl Serve {
    async fn run(self, data: PathBuf, app: Router) -> anyhow::Result<()> {
        tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_max_level(self.log_level)
            .with_writer(io::stderr)
            .init();
        let config = Config {
            data,
            is_demo: self.demo,
            is_behind_proxy: self.behind_proxy,
        };
        serve(config, self.listen, app).await
    }
}

impl User {
    async fn run(self, data: &Path) -> anyhow::Result<String> {
        let hasher = Hasher::default();
        match self {
            Self::Add {
                email,
                name,
                role,
                firm_name,
            } => {
                let new = NewAccount {
                    name,
                    email,
                    role,
                    password: read_password()?,
                    firm_name,
                };
                let add = async |store: &_| accounts::add(store, &hasher, new).await;
                let account = with_store(data, add).await?;
                Ok(format!("Added {} to {}", account.email, data.display()))
            }
            Self::ResetPassword { email } => {
                require_database(data)?;
                let password = read_password()?;
                let reset = async |store: &_| {
                    accounts::reset_password(store, &hasher, &email, password).await
                };
                with_store(data, reset).await?;
                Ok(format!(
                    "Reset the password of {email} and ended its sessions"
                ))
            }
            Self::Revoke { email } => {
                require_database(data)?;
                let count =
                    with_store(data, async |store| accounts::revoke(store, &email).await).await?;
                let plural = if count == 1 { "" } else { "s" };
                Ok(format!("Revoked {count} sign-in{plural} of {email}"))
            }
        }
    }
}

impl Device {
    async fn run(self, data: &Path) -> anyhow::Result<String> {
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

fn role_parser() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(Role::ALL.map(Role::as_str))
        .try_map(|name| role_named(&name).ok_or("not a role"))
}

/// Never an argument, which other users and the shell's history could read.
fn read_password() -> anyhow::Result<String> {
    if !io::stdin().is_terminal() {
        let line = io::stdin().lines().next();
        return Ok(line.context("expected a password on standard input")??);
    }
    let password = rpassword::prompt_password("Password: ")?;
    let again = rpassword::prompt_password("Password again: ")?;
    ensure!(password == again, "the two passwords differ");
    Ok(password)
}
