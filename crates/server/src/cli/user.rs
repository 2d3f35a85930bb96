//! `jobsheet user`.

use super::{require_database, with_store};
use crate::{
    NewAccount,
    accounts::{self, password::Hasher},
    store::users::role_named,
};
use anyhow::{Context, ensure};
use clap::{
    Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jobsheet_domain::Role;
use std::{
    io::{self, IsTerminal},
    path::Path,
};

#[derive(Subcommand)]
pub enum User {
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

impl User {
    pub async fn run(self, data: &Path) -> anyhow::Result<String> {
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
