//! Accounts.

use super::{Connection, Error, FromRow, Result, Row, params, unreadable};
use jobsheet_domain::{Audience, People, Person, Role, UserId};
use std::{collections::HashMap, sync::Arc};
use tokio::sync::Mutex;

#[derive(Clone)]
pub struct Account {
    pub person: Person,
    /// Trimmed and in lower case.
    pub email: String,
    pub password_hash: String,
}

impl FromRow for Account {
    fn from_row(row: &Row) -> Result<Self> {
        Ok(Self {
            person: Person::from_row(row)?,
            email: row.get("email")?,
            password_hash: row.get("password_hash")?,
        })
    }
}

pub fn role_named(name: &str) -> Option<Role> {
    Role::ALL.into_iter().find(|role| role.as_str() == name)
}

impl FromRow for Person {
    fn from_row(row: &Row) -> Result<Self> {
        let id = row.get("id")?;
        let role = role_named(row.get("role")?);
        Ok(Self {
            id,
            name: row.get("name")?,
            role: role.ok_or_else(|| unreadable("role of", id))?,
            is_disabled: row.get("is_disabled")?,
        })
    }
}

pub async fn people(db: &mut Connection) -> Result<People> {
    let sql = "SELECT id, name, role, is_disabled FROM users";
    db.all(sql, params![]).await.map(People::from)
}

/// Everyone, as last read. A firm may have thousands of people, and every commit needs them.
#[derive(Default)]
pub(super) struct Roster(Mutex<Option<(Edition, Arc<People>)>>);

/// The version and the token of the commit that last changed anyone.
type Edition = (i64, Option<i64>);

impl Roster {
    /// For a transaction that has changed nobody.
    pub(super) async fn get(&self, db: &mut Connection) -> Result<Arc<People>> {
        let sql =
            "SELECT people_version, (SELECT token FROM commits WHERE version = people_version)
            FROM firm";
        let edition = db.one(sql, params![]).await?;
        let mut last = self.0.lock().await;
        match &*last {
            Some((read_at, people)) if *read_at == edition => Ok(people.clone()),
            _ => Ok(last.insert((edition, people(db).await?.into())).1.clone()),
        }
    }
}

/// In order of email.
pub async fn list(db: &mut Connection) -> Result<Vec<Account>> {
    db.all("SELECT * FROM users ORDER BY email", params![])
        .await
}

pub async fn find(db: &mut Connection, user: UserId) -> Result<Option<Account>> {
    db.optional("SELECT * FROM users WHERE id = $1", params![user])
        .await
}

pub async fn roles(db: &mut Connection, users: &[UserId]) -> Result<HashMap<UserId, Role>> {
    let head = "SELECT id, name, role, is_disabled FROM users WHERE id";
    let people: Vec<Person> = db.all_among(head, params![], users).await?;
    Ok(people.iter().map(|it| (it.id, it.role)).collect())
}

pub async fn get(db: &mut Connection, user: UserId) -> Result<Account> {
    find(db, user).await?.ok_or(Error::Missing)
}

pub async fn by_email(db: &mut Connection, email: &str) -> Result<Option<Account>> {
    db.optional("SELECT * FROM users WHERE email = $1", params![email])
        .await
}

pub async fn has_admin(db: &mut Connection) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM users WHERE role = $1)";
    db.value(sql, params![Role::Admin.as_str()]).await
}

/// Says whether the email was free.
pub async fn insert(db: &mut Connection, account: &Account) -> Result<bool> {
    let sql = "INSERT INTO users (id, email, name, role, password_hash) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (email) DO NOTHING";
    let (Person { id, name, .. }, role) = (&account.person, account.person.role.as_str());
    let params = params![id, account.email, name, role, account.password_hash];
    Ok(db.execute(sql, params).await? > 0)
}

/// Stores the role, and whether the account is disabled.
pub async fn set_access(db: &mut Connection, person: &Person) -> Result<()> {
    let sql = "UPDATE users SET role = $1, is_disabled = $2 WHERE id = $3";
    let role = person.role.as_str();
    let params = params![role, person.is_disabled, person.id];
    db.execute(sql, params).await.map(drop)
}

pub async fn set_password(db: &mut Connection, user: UserId, hash: &str) -> Result<()> {
    let sql = "UPDATE users SET password_hash = $1 WHERE id = $2";
    db.execute(sql, params![hash, user]).await.map(drop)
}

/// What the user may be sent, by the role that they have in this very snapshot.
pub async fn audience(db: &mut Connection, user: UserId) -> Result<Audience> {
    Ok(Audience::of(user, get(db, user).await?.person.role))
}
