//! `jobsheet token`.

use super::{require_database, table, with_store};
use crate::{
    Clock, Error, Storage,
    accounts::{self, secret},
    store::{Store, tokens, users},
};
use clap::{Args, Subcommand};
use jobsheet_domain::DeviceId;
use uuid::Uuid;

/// Lets a person, or a scanner of leaked secrets, tell what one is.
const PREFIX: &str = "jobsheet_";
const HEADINGS: [&str; 5] = ["NAME", "USER", "ACCESS", "CREATED", "ID"];

#[derive(Subcommand)]
pub enum Token {
    /// Print a new token, which cannot be shown again
    Create(Create),
    /// Print each token's name, user and access
    List,
    /// Make a token stop working at once
    Revoke {
        /// The token's name
        #[arg(long)]
        name: String,
    },
}

#[derive(Args)]
pub struct Create {
    /// What the token is for
    #[arg(long)]
    name: String,
    /// The dispatcher or admin that it acts as
    #[arg(long)]
    email: String,
    /// Refuse it any write
    #[arg(long)]
    read_only: bool,
}

impl Token {
    pub async fn run(self, storage: &Storage) -> anyhow::Result<String> {
        require_database(storage)?;
        with_store(storage, async |store| match self {
            Self::Create(options) => options.run(store).await,
            Self::List => {
                let rows = tokens::list(store).await?.into_iter().map(cells);
                Ok(table::render(HEADINGS, rows))
            }
            Self::Revoke { name } => match tokens::remove(store, name.trim()).await? {
                true => Ok(format!("Revoked {name}")),
                false => Err(Error::invalid("No token has that name.")),
            },
        })
        .await
    }
}

impl Create {
    async fn run(self, store: &Store) -> Result<String, Error> {
        let user = accounts::user_with(store, &self.email).await?;
        let account = users::get(&mut *store.reader().await?, user).await?;
        if !account.person.role.is_office() || account.person.is_disabled {
            let message = "A token acts as a dispatcher or an admin who is not disabled.";
            return Err(Error::invalid(message));
        }
        let token = tokens::Token {
            id: DeviceId(Uuid::new_v4()),
            name: accounts::check_name("The token's name", &self.name)?,
            is_read_only: self.read_only,
            created_ms: Clock::system().now_ms(),
            account,
        };
        let secret = format!("{PREFIX}{}", secret::new_token());
        match tokens::insert(store, &token, &secret::digest(&secret)).await? {
            true => Ok(secret),
            false => Err(Error::invalid("A token already has that name.")),
        }
    }
}

fn cells(token: tokens::Token) -> [String; HEADINGS.len()] {
    let access = if token.is_read_only { "read" } else { "write" };
    [
        token.name,
        token.account.email,
        access.into(),
        table::time(token.created_ms).unwrap_or_default(),
        token.id.to_string(),
    ]
}
