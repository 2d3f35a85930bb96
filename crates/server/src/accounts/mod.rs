//! Creating accounts, changing their passwords and revoking their sign-ins.

pub mod password;
pub mod secret;
pub mod sign_in;
pub mod throttle;

use crate::{
    Error,
    store::{
        Store, firm,
        history::{Notice, Writing},
        sessions,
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

pub struct NewAccount {
    pub name: String,
    pub email: String,
    pub role: Role,
    pub password: String,
    /// Names or renames the firm in the same transaction.
    pub firm_name: Option<String>,
}

pub async fn add(store: &Store, hasher: &Hasher, new: NewAccount) -> Result<Account, Error> {
    let checked = Checked::new(hasher, new).await?;
    checked.save(store.write().await?).await
}

/// Refuses once there is an admin, which is what makes the set-up link work only once.
pub async fn add_first_admin(
    store: &Store,
    hasher: &Hasher,
    new: NewAccount,
) -> Result<Account, Error> {
    let checked = Checked::new(hasher, new).await?;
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
    email: &str,
    password: String,
) -> Result<(), Error> {
    let person = person_with(store, email).await?;
    let hash = hash_new_password(hasher, password).await?;
    Ok(users::set_password(store, person.id, &hash).await?)
}

/// Has every device where the user is signed in drop its jobs. Returns the number of sign-ins.
pub async fn revoke(store: &Store, email: &str) -> Result<u64, Error> {
    let person = person_with(store, email).await?;
    let mut writing = store.write().await?;
    let revoked = sessions::revoke_all(writing.db(), person.id, sign_in::REVOKED_MS).await?;
    // As a commit, because that is what wakes event streams, whichever process serves them.
    let notice = Notice {
        device: None,
        audiences: Some([Audience::of(person.id, person.role)].into()),
    };
    let version = writing.version + 1;
    writing.commit(version, &notice).await?;
    Ok(revoked)
}

async fn person_with(store: &Store, email: &str) -> Result<Person, Error> {
    let account = users::by_email(&mut *store.reader().await?, &fold_email(email)).await?;
    let account = account.ok_or_else(|| Error::invalid("No account has that email address."))?;
    Ok(account.person)
}

/// A new account that is fit to store. Hashing comes first, so that the lock is not held for it.
pub struct Checked {
    pub account: Account,
    pub firm_name: Option<String>,
}

impl Checked {
    async fn new(hasher: &Hasher, new: NewAccount) -> Result<Self, Error> {
        let firm_name = new
            .firm_name
            .map(|name| check_name("The firm's name", &name));
        Ok(Self {
            firm_name: firm_name.transpose()?,
            account: Account {
                person: Person {
                    id: UserId(Uuid::new_v4()),
                    name: check_name("The name", &new.name)?,
                    role: new.role,
                },
                email: check_email(&new.email)?,
                password_hash: hash_new_password(hasher, new.password).await?,
            },
        })
    }

    pub async fn save(self, mut writing: Writing<'_>) -> Result<Account, Error> {
        if !users::insert(writing.db(), &self.account).await? {
            return Err(Error::invalid("An account already has that email address."));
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

fn check_name(subject: &str, name: &str) -> Result<String, Error> {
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
