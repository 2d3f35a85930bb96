//! Creating accounts and changing their passwords.

pub mod access;
pub mod invite;
pub mod password;
pub mod restore;
pub mod secret;
pub mod sign_in;
pub mod throttle;

use crate::{
    Error,
    store::{
        Store, firm,
        history::{Notice, Writing},
        sessions::{self, Session},
        users::{self, Account},
    },
};
use jobsheet_domain::{Audience, Person, Role, UserId};
use jobsheet_protocol::{ApiError, limits::PASSWORD_MIN_CHARS};
use password::Hasher;
use uuid::Uuid;

/// Of a person or the firm.
const NAME_CHARS: usize = 100;
const EMAIL_CHARS: usize = 254;
/// Leaves a sign-in well inside the limit on a form's body.
const PASSWORD_MAX_CHARS: usize = 1_000;
const EMAIL_TAKEN: &str = "An account already has that email address.";

pub struct NewAccount {
    pub name: String,
    pub email: String,
    pub role: Role,
    pub password: String,
    /// Names or renames the firm in the same transaction.
    pub firm_name: Option<String>,
}

pub async fn add(store: &Store, hasher: &Hasher, new: NewAccount) -> Result<Account, Error> {
    let checked = Checked::new(store, hasher, new).await?;
    checked.save(store.write().await?).await
}

/// Refuses once there is an admin, which is what makes the set-up link work only once.
pub async fn add_first_admin(
    store: &Store,
    hasher: &Hasher,
    new: NewAccount,
) -> Result<Account, Error> {
    let checked = Checked::new(store, hasher, new).await?;
    let mut writing = store.write().await?;
    if users::has_admin(writing.db()).await? {
        return Err(ApiError::WrongCredentials.into());
    }
    checked.save(writing).await
}

/// Signs the user out everywhere.
pub async fn reset_password(
    store: &Store,
    hasher: &Hasher,
    user: UserId,
    password: String,
) -> Result<(), Error> {
    let hash = hash_new_password(hasher, password).await?;
    set_password(store.write().await?, user, &hash, None).await
}

/// For a user who has just proved the password in `session`. Ends their other sessions, and gives
/// the account as it then is.
pub async fn change_password(
    store: &Store,
    hasher: &Hasher,
    session: Session,
    password: String,
) -> Result<Account, Error> {
    let password_hash = hash_new_password(hasher, password).await?;
    let (user, mut writing) = (session.account.person.id, store.write().await?);
    let account = users::get(writing.db(), user).await?;
    // A reset that landed during the hashing must not be undone with the old password.
    if account.password_hash != session.account.password_hash {
        return Err(ApiError::WrongCredentials.into());
    }
    set_password(writing, user, &password_hash, Some(&session.token_hash)).await?;
    Ok(Account {
        password_hash,
        ..account
    })
}

async fn set_password(
    mut writing: Writing<'_>,
    user: UserId,
    hash: &str,
    kept_session: Option<&str>,
) -> Result<(), Error> {
    users::set_password(writing.db(), user, hash).await?;
    sessions::end_all(writing.db(), user, kept_session).await?;
    commit_sessions(writing, user).await
}

/// As a commit, because that is what wakes event streams, whichever process serves them.
async fn commit_sessions(mut writing: Writing<'_>, user: UserId) -> Result<(), Error> {
    let role = users::get(writing.db(), user).await?.person.role;
    let notice = Notice {
        device: None,
        audiences: Some([Audience::of(user, role)].into()),
    };
    let version = writing.version + 1;
    Ok(writing.commit(version, &notice).await?)
}

pub async fn user_with(store: &Store, email: &str) -> Result<UserId, Error> {
    let account = users::by_email(&mut *store.reader().await?, &fold_email(email)).await?;
    let account = account.ok_or_else(|| Error::invalid("No account has that email address."))?;
    Ok(account.person.id)
}

/// A new account that is fit to store. Hashing comes first, so that the lock is not held for it.
pub struct Checked {
    pub account: Account,
    pub firm_name: Option<String>,
}

impl Checked {
    async fn new(store: &Store, hasher: &Hasher, new: NewAccount) -> Result<Self, Error> {
        let firm = firm::get(&mut *store.reader().await?).await?.id;
        let firm_name = new
            .firm_name
            .map(|name| check_name("The firm's name", &name));
        Ok(Self {
            firm_name: firm_name.transpose()?,
            account: Account {
                person: Person {
                    // An account that a restore has lost gets its id back when it is added again,
                    // and with it the work that its devices still hold.
                    id: UserId(Uuid::new_v5(&firm.0, fold_email(&new.email).as_bytes())),
                    name: check_name("The name", &new.name)?,
                    role: new.role,
                    is_disabled: false,
                },
                email: check_email(&new.email)?,
                password_hash: hash_new_password(hasher, new.password).await?,
            },
        })
    }

    pub async fn save(self, mut writing: Writing<'_>) -> Result<Account, Error> {
        if !users::insert(writing.db(), &self.account).await? {
            return Err(Error::invalid(EMAIL_TAKEN));
        }
        if let Some(name) = &self.firm_name {
            firm::rename(writing.db(), name).await?;
        }
        writing.commit_people().await?;
        Ok(self.account)
    }
}

/// Phone keyboards add capitals and trailing spaces unasked.
fn fold_email(email: &str) -> String {
    email.trim().to_lowercase()
}

fn check_email(email: &str) -> Result<String, Error> {
    let email = fold_email(email);
    let parts = email.rsplit_once('@');
    let is_valid = parts.is_some_and(|(user, domain)| !user.is_empty() && !domain.is_empty())
        && email.chars().count() <= EMAIL_CHARS
        && !email.chars().any(|c| c.is_whitespace() || c.is_control());
    let refusal = || Error::invalid("Enter an email address, such as name@example.com.");
    is_valid.then_some(email).ok_or_else(refusal)
}

pub fn check_name(subject: &str, name: &str) -> Result<String, Error> {
    let name = name.trim();
    if !(1..=NAME_CHARS).contains(&name.chars().count()) || name.chars().any(char::is_control) {
        let message = format!("{subject} must be one line of 1 to {NAME_CHARS} characters.");
        return Err(Error::invalid(message));
    }
    Ok(name.to_owned())
}

async fn hash_new_password(hasher: &Hasher, password: String) -> Result<String, Error> {
    let bound = match password.chars().count() {
        ..PASSWORD_MIN_CHARS => format!("at least {PASSWORD_MIN_CHARS}"),
        PASSWORD_MIN_CHARS..=PASSWORD_MAX_CHARS => return hasher.hash(password).await,
        _ => format!("at most {PASSWORD_MAX_CHARS}"),
    };
    let message = format!("The password must have {bound} characters.");
    Err(Error::invalid(message))
}
