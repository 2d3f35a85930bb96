//! Accounts that their users create, by a link from an admin.

use super::{Checked, EMAIL_TAKEN, NewAccount, check_email, check_name, password::Hasher, secret};
use crate::{
    Error,
    clock::DAY_MS,
    store::{
        Connection, Store, invitations,
        users::{self, Account},
    },
};
use jobsheet_domain::UserId;
use jobsheet_protocol::{Invitation, Invited, Invitee, Joining};

const INVITATION_MS: i64 = 7 * DAY_MS;

pub async fn invite(
    store: &Store,
    inviter: UserId,
    invitee: Invitee,
    now_ms: i64,
) -> Result<Invited, Error> {
    let invitation = Invitation {
        invitee: Invitee {
            name: check_name("The name", &invitee.name)?,
            email: check_email(&invitee.email)?,
            ..invitee
        },
        expires_ms: now_ms + INVITATION_MS,
    };
    let mut db = store.writer().await?;
    if users::by_email(&mut db, &invitation.invitee.email)
        .await?
        .is_some()
    {
        return Err(Error::invalid(EMAIL_TAKEN));
    }
    let token = secret::new_token();
    invitations::save(&mut db, &invitation, &secret::digest(&token), inviter).await?;
    Ok(Invited { invitation, token })
}

pub async fn withdraw(store: &Store, email: &str) -> Result<(), Error> {
    Ok(invitations::remove(&mut *store.writer().await?, email).await?)
}

pub async fn accept(
    store: &Store,
    hasher: &Hasher,
    Joining { token, password }: Joining,
    now_ms: i64,
) -> Result<Account, Error> {
    // Before hashing, so that a stranger cannot keep the hasher busy.
    let Invitee { name, email, role } =
        invitee(&mut *store.reader().await?, &token, now_ms).await?;
    let new = NewAccount {
        name,
        email,
        role,
        password,
        firm_name: None,
    };
    let checked = Checked::new(store, hasher, new).await?;
    let mut writing = store.write().await?;
    // Again, as it may have been used or withdrawn during the hashing.
    let email = invitee(writing.db(), &token, now_ms).await?.email;
    invitations::remove(writing.db(), &email).await?;
    checked.save(writing).await
}

async fn invitee(db: &mut Connection, token: &str, now_ms: i64) -> Result<Invitee, Error> {
    let mut found = invitations::open(db, Some(&secret::digest(token)), now_ms).await?;
    let spent = || Error::invalid("This link has been used or has expired. Ask for a new one.");
    Ok(found.pop().ok_or_else(spent)?.invitee)
}
