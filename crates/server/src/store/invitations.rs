//! Invitations. Only a token's hash is stored, so a copy of the database lets nobody join.

use super::{Connection, FromRow, Result, Row, params, unreadable, users::role_named};
use jobsheet_domain::{Role, UserId};
use jobsheet_protocol::{Invitation, Invitee};

/// Replaces any other for that email.
pub async fn save(
    db: &mut Connection,
    Invitation {
        invitee,
        expires_ms,
    }: &Invitation,
    token_hash: &str,
    inviter: UserId,
) -> Result<()> {
    let sql = "INSERT INTO invitations (email, name, role, token_hash, inviter_id, expires_ms)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (email) DO UPDATE SET name = $2, role = $3, token_hash = $4,
            inviter_id = $5, expires_ms = $6";
    let (Invitee { email, name, .. }, role) = (invitee, invitee.role.as_str());
    let params = params![email, name, role, token_hash, inviter, expires_ms];
    db.execute(sql, params).await.map(drop)
}

/// Those that can still be accepted, in order of email; with `token_hash`, only that one. An admin
/// who is removed must not be able to come back by a link that they made.
pub async fn open(
    db: &mut Connection,
    token_hash: Option<&str>,
    now_ms: i64,
) -> Result<Vec<Invitation>> {
    let sql = "SELECT * FROM invitations
        WHERE expires_ms > $1 AND token_hash = COALESCE($2, token_hash)
        AND inviter_id IN (SELECT id FROM users WHERE role = $3 AND NOT is_disabled)
        AND email NOT IN (SELECT email FROM users)
        ORDER BY email";
    db.all(sql, params![now_ms, token_hash, Role::Admin.as_str()])
        .await
}

pub async fn remove(db: &mut Connection, email: &str) -> Result<()> {
    let sql = "DELETE FROM invitations WHERE email = $1";
    db.execute(sql, params![email]).await.map(drop)
}

pub async fn remove_all(db: &mut Connection) -> Result<()> {
    db.execute("DELETE FROM invitations", params![])
        .await
        .map(drop)
}

impl FromRow for Invitation {
    fn from_row(row: &Row) -> Result<Self> {
        let role = role_named(row.get("role")?);
        Ok(Self {
            invitee: Invitee {
                name: row.get("name")?,
                email: row.get("email")?,
                role: role.ok_or_else(|| unreadable("role of", "an invitation"))?,
            },
            expires_ms: row.get("expires_ms")?,
        })
    }
}
