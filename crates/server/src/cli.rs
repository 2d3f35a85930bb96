//! The command line.

use crate::{
    Config, NewAccount, accounts,
    serve::serve,
    store::{Store, database_path, users::role_named},
};
use anyhow::{Context, ensure};
use axum::Router;
use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jobsheet_domain::Role;
use std::{
    io::{self, IsTerminal},
    net::SocketAddr,
    path::PathBuf,
};

/// Job sheets for field engineers, with or without a signal.
#[derive(Parser)]
#[command(name = "jobsheet", version)]
pub struct Cli {
    /// The folder that holds the firm's database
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
}

impl Cli {
    /// `app` serves the web app's files.
    pub async fn run(self, app: Router) -> anyhow::Result<()> {
        match self.command {
            Command::Serve(options) => options.run(self.data, app).await,
            Command::User(command) => command.run(self.data).await,
        }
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
    async fn run(self, data: PathBuf) -> anyhow::Result<()> {
        ensure!(
            matches!(self, Self::Add { .. }) || database_path(&data).exists(),
            "{} holds no Jobsheet database; name the folder with --data",
            data.display()
        );
        let password = read_password()?;
        let store = Store::open(&data, false).await?;
        let report = match self {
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
                    password,
                    firm_name,
                };
                let added = accounts::add(&store, new).await;
                added.map(|account| format!("Added {} to {}", account.email, data.display()))
            }
            Self::ResetPassword { email } => {
                let reset = accounts::reset_password(&store, &email, password).await;
                reset.map(|()| format!("Reset the password of {email} and ended its sessions"))
            }
        };
        store.close().await;
        println!("{}", report?);
        Ok(())
    }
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
