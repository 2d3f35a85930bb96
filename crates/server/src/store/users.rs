//! Accounts.

use super::{Connection, unreadable};
use jobsheet_domain::{People, Person, Role, UserId};
use sqlx::{FromRow, Row, sqlite::SqliteRow, types::Text};

#[derive(Clone)]
pub struct Account {
    pub person: Person,
    /// Trimmed and in lower case.
    pub email: String,
    pub password_hash: String,
}

impl FromRow<'_, SqliteRow> for Account {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            person: person(row)?,
            email: row.try_get("email")?,
            password_hash: row.try_get("password_hash")?,
        })
    }
}

pub fn role_named(name: &str) -> Option<Role> {
    Role::ALL.into_iter().find(|role| role.as_str() == name)
}

fn person(row: &SqliteRow) -> sqlx::Result<Person> {
    let Text(id) = row.try_get("id")?;
    let role = role_named(row.try_get("role")?);
    Ok(Person {
        id,
        name: row.try_get("name")?,
        role: role.ok_or_else(|| unreadable("role of", id))?,
        is_disabled: row.try_get("is_disabled")?,
    })
}

pub async fn people(db: &mut Connection) -> sqlx::Result<People> {
    let query =
        sqlx::query("SELECT id, name, role, is_disabled FROM users").try_map(|row| person(&row));
    query.fetch_all(db).await.map(People::from)
}

/// In order of email.
pub async fn list(db: &mut Connection) -> sqlx::Result<Vec<Account>> {
    let query = sqlx::query_as("SELECT * FROM users ORDER BY email");
    query.fetch_all(db).await
}

pub async fn get(db: &mut Connection, user: UserId) -> sqlx::Result<Account> {
    let query = sqlx::query_as("SELECT * FROM users WHERE id = $1").bind(Text(user));
    query.fetch_one(db).await
}

pub async fn by_email(db: &mut Connection, email: &str) -> sqlx::Result<Option<Account>> {
    let query = sqlx::query_as("SELECT * FROM users WHERE email = $1").bind(email);
    query.fetch_optional(db).await
}

pub async fn has_admin(db: &mut Connection) -> sqlx::Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM users WHERE role = $1)");
    query.bind(Role::Admin.as_str()).fetch_one(db).await
}

/// Says whether the email was free.
pub async fn insert(db: &mut Connection, account: &Account) -> sqlx::Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO users (id, email, name, role, password_hash) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (email) DO NOTHING",
    )
    .bind(Text(account.person.id))
    .bind(&account.email)
    .bind(&account.person.name)
    .bind(account.person.role.as_str())
    .bind(&account.password_hash)
    .execute(db)
    .await?;
    Ok(inserted.rows_affected() > 0)
}

/// Stores the role, and whether the account is disabled.
pub async fn set_access(db: &mut Connection, person: &Person) -> sqlx::Result<()> {
    sqlx::query("UPDATE users SET role = $1, is_disabled = $2 WHERE id = $3")
        .bind(person.role.as_str())
        .bind(person.is_disabled)
        .bind(Text(person.id))
        .execute(db)
        .await
        .map(drop)
}

pub async fn set_password(db: &mut Connection, user: UserId, hash: &str) -> sqlx::Result<()> {
    let query = sqlx::query("UPDATE users SET password_hash = $1 WHERE id = $2");
    query
        .bind(hash)
        .bind(Text(user))
        .execute(db)
        .await
        .map(drop)
}
