//! Telling the operator whom a restore has let back in.

use crate::{
    Storage,
    cli::table,
    store::{
        Store, firm, sessions,
        tokens::{self, Token},
        users::{self, Account},
    },
};
use jobsheet_domain::{DeviceId, FirmId};
use std::path::Path;

/// Who may use one database.
struct Access {
    firm: FirmId,
    accounts: Vec<Account>,
    tokens: Vec<Token>,
    revoked: Vec<(String, DeviceId)>,
}

/// `replaced` holds the database that was there before, which may be past reading.
pub async fn describe(restored: &Store, replaced: Option<&Path>) -> anyhow::Result<String> {
    let now = Access::of(restored).await?;
    let before = match replaced {
        Some(folder) => Access::in_folder(folder).await.ok(),
        None => None,
    };
    let (heading, rows) = match before {
        Some(before) if before.firm == now.firm => (
            "These changes since the backup are undone. Make them again before you serve:",
            now.lost_since(&before),
        ),
        _ => (
            "Any change to access since the backup is undone. Check these before you serve:",
            now.everything(),
        ),
    };
    let signed_out = "Every sign-in and invitation has ended. Devices resend their work once their \
                      users sign in.";
    if rows.is_empty() {
        return Ok(format!(
            "{signed_out}\nNo account, token or revocation has changed since the backup."
        ));
    }
    let table = table::render(["USER", "WHAT"], rows.into_iter());
    Ok(format!("{signed_out}\n{heading}\n\n{table}"))
}

impl Access {
    async fn of(store: &Store) -> anyhow::Result<Self> {
        let tokens = tokens::list(store).await?;
        let mut db = store.reader().await?;
        Ok(Self {
            firm: firm::get(&mut db).await?.id,
            accounts: users::list(&mut db).await?,
            revoked: sessions::revoked_devices(&mut db).await?,
            tokens,
        })
    }

    async fn in_folder(folder: &Path) -> anyhow::Result<Self> {
        let store = Store::open(&Storage::folder(folder), false).await?;
        let access = Self::of(&store).await;
        store.close().await;
        access
    }

    fn everything(&self) -> Vec<[String; 2]> {
        let enabled = self.accounts.iter().filter(|it| !it.person.is_disabled);
        let accounts =
            enabled.map(|it| row(it, format!("signs in as {}", it.person.role.as_str())));
        let token = |it: &Token| row(&it.account, format!("has the API token {:?}", it.name));
        accounts.chain(self.tokens.iter().map(token)).collect()
    }

    /// What `later` has that this lacks.
    fn lost_since(&self, later: &Self) -> Vec<[String; 2]> {
        let mut rows = Vec::new();
        for account in &later.accounts {
            let then = self.accounts.iter().find(|it| it.email == account.email);
            let changes = changes(then, account).into_iter();
            rows.extend(changes.map(|change| row(account, change)));
        }
        for (had, lacks, verb) in [(self, later, "revoked"), (later, self, "created")] {
            for token in &had.tokens {
                if !lacks.tokens.iter().any(|it| it.id == token.id) {
                    let change = format!("API token {:?} was {verb}", token.name);
                    rows.push(row(&token.account, change));
                }
            }
        }
        let revoked = later.revoked.iter().filter(|it| !self.revoked.contains(it));
        rows.extend(revoked.map(|(email, id)| [email.clone(), format!("device {id} was revoked")]));
        rows.sort();
        rows
    }
}

fn changes(then: Option<&Account>, later: &Account) -> Vec<String> {
    let (person, role) = (&later.person, later.person.role.as_str());
    let mut changes = Vec::new();
    match then {
        None => changes.push(format!("was added as {role}, named {:?}", person.name)),
        Some(then) => {
            if then.person.role != person.role {
                changes.push(format!("role became {role}"));
            }
            if then.password_hash != later.password_hash {
                changes.push("password was changed".into());
            }
        }
    }
    match (
        then.is_some_and(|it| it.person.is_disabled),
        person.is_disabled,
    ) {
        (false, true) => changes.push("was disabled".into()),
        (true, false) => changes.push("was enabled".into()),
        _ => {}
    }
    changes
}

fn row(account: &Account, what: String) -> [String; 2] {
    [account.email.clone(), what]
}
