//! `jobsheet user`.

use super::{counted, require_database, table, with_store};
use crate::{
    Error, NewAccount, Storage,
    accounts::{self, access, password::Hasher},
    store::{
        Store,
        users::{self, Account, role_named},
    },
};
use anyhow::{Context, ensure};
use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jobsheet_domain::{Role, UserId};
use std::io::{self, IsTerminal};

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
    /// Print every account, with its role and whether it is enabled
    List,
    /// Change an account's role, which also judges any work still queued on its devices
    SetRole {
        #[command(flatten)]
        who: Who,
        /// The new role
        #[arg(long, value_parser = role_parser())]
        role: Role,
    },
    /// Stop an account signing in, syncing and being given jobs
    Disable(Who),
    /// Let a disabled account sign in again
    Enable(Who),
    /// Set a new password, and sign the account out everywhere
    ResetPassword(Who),
    /// Sign the account out everywhere, and have its devices drop their jobs
    Revoke(Who),
}

#[derive(Args)]
pub struct Who {
    /// The account's email address
    #[arg(long)]
    email: String,
}

impl User {
    pub async fn run(self, storage: &Storage) -> anyhow::Result<String> {
        if !matches!(self, Self::Add { .. }) {
            require_database(storage)?;
        }
        let hasher = Hasher::default();
        Ok(match self {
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
                let account = with_store(storage, add).await?;
                format!("Added {} to {}", account.email, storage)
            }
            Self::List => {
                let list =
                    async |store: &Store| Ok(users::list(&mut *store.reader().await?).await?);
                let rows = with_store(storage, list).await?.into_iter().map(cells);
                table::render(["EMAIL", "NAME", "ROLE", "STATE"], rows)
            }
            Self::SetRole { who, role } => {
                who.apply(storage, async |store, user| {
                    access::set_role(store, user, role).await
                })
                .await?;
                format!("Set the role of {} to {}", who.email, role.as_str())
            }
            Self::Disable(who) => {
                who.apply(storage, async |store, user| {
                    access::set_disabled(store, user, true).await
                })
                .await?;
                format!("Disabled {}", who.email)
            }
            Self::Enable(who) => {
                who.apply(storage, async |store, user| {
                    access::set_disabled(store, user, false).await
                })
                .await?;
                format!("Enabled {}", who.email)
            }
            Self::ResetPassword(who) => {
                let password = read_password()?;
                let reset = async |store: &_, user| {
                    accounts::reset_password(store, &hasher, user, password).await
                };
                who.apply(storage, reset).await?;
                format!("Reset the password of {} and ended its sessions", who.email)
            }
            Self::Revoke(who) => {
                let count = who.apply(storage, access::revoke_user).await?;
                format!("Revoked {} of {}", counted(count, "sign-in"), who.email)
            }
        })
    }
}

impl Who {
    async fn apply<T>(
        &self,
        storage: &Storage,
        work: impl AsyncFnOnce(&Store, UserId) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let on_user =
            async |store: &_| work(store, accounts::user_with(store, &self.email).await?).await;
        with_store(storage, on_user).await
    }
}

fn cells(Account { email, person, .. }: Account) -> [String; 4] {
    let state = if person.is_disabled {
        "disabled"
    } else {
        "enabled"
    };
    [
        email,
        person.name,
        person.role.as_str().into(),
        state.into(),
    ]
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
