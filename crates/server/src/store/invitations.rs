//! Invitations. Only a token's hash is stored, so a copy of the database lets nobody join.

use super::{Connection, unreadable, users::role_named};
use jobsheet_domain::{Role, UserId};
use jobsheet_protocol::{Invitation, Invitee};
use sqlx::{Row, sqlite::SqliteRow, types::Text};

/// Replaces any other for that email.
pub async fn save(
    db: &mut Connection,
    Invitation {
        invitee,
        expires_ms,
    }: &Invitation,
    token_hash: &str,
    inviter: UserId,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO invitations (email, name, role, token_hash, inviter_id, expires_ms)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (email) DO UPDATE SET name = $2, role = $3, token_hash = $4,
             inviter_id = $5, expires_ms = $6",
    )
    .bind(&invitee.email)
    .bind(&invitee.name)
    .bind(invitee.role.as_str())
    .bind(token_hash)
    .bind(Text(inviter))
    .bind(expires_ms)
    .execute(db)
    .await
    .map(drop)
}

/// Those that can still be accepted, in order of email; with `token_hash`, only that one. An admin
/// who is removed must not be able to come back by a link that they made.
pub async fn open(
    db: &mut Connection,
    token_hash: Option<&str>,
    now_ms: i64,
) -> sqlx::Result<Vec<Invitation>> {
    sqlx::query(
        "SELECT * FROM invitations
         WHERE expires_ms > $1 AND token_hash = COALESCE($2, token_hash)
         AND inviter_id IN (SELECT id FROM users WHERE role = $3 AND NOT is_disabled)
         AND email NOT IN (SELECT email FROM users)
         ORDER BY email",
    )
    .bind(now_ms)
    .bind(token_hash)
    .bind(Role::Admin.as_str())
    .try_map(invitation)
    .fetch_all(db)
    .await
}

pub async fn remove(db: &mut Connection, email: &str) -> sqlx::Result<()> {
    let query = sqlx::query("DELETE FROM invitations WHERE email = $1").bind(email);
    query.execute(db).await.map(drop)
}

fn invitation(row: SqliteRow) -> sqlx::Result<Invitation> {
    let role = role_named(row.try_get("role")?);
    Ok(Invitation {
        invitee: Invitee {
            name: row.try_get("name")?,
            email: row.try_get("email")?,
            role: role.ok_or_else(|| unreadable("role of", "an invitation"))?,
        },
        expires_ms: row.try_get("expires_ms")?,
    })
}
