//! Giving and taking away access: roles, disabled accounts and revoked sign-ins.

use super::{commit_sessions, sign_in::REVOKED_MS};
use crate::{
    Error,
    store::{Store, devices, sessions, tokens, users},
};
use jobsheet_domain::{DeviceId, Person, Role, UserId};

pub async fn set_role(store: &Store, user: UserId, role: Role) -> Result<(), Error> {
    change(store, user, |person| person.role = role).await
}

/// Disabling also revokes, so that enabling again revives no cookie or token.
pub async fn set_disabled(store: &Store, user: UserId, is_disabled: bool) -> Result<(), Error> {
    change(store, user, |person| person.is_disabled = is_disabled).await
}

/// Has every device where the user is signed in drop its jobs, and deletes their API tokens.
/// Returns the number of sign-ins.
pub async fn revoke_user(store: &Store, user: UserId) -> Result<u64, Error> {
    revoke(store, user, None).await
}

/// The same for one device. It is the sign-in that ends, whichever device it names afterwards.
pub async fn revoke_device(store: &Store, device: DeviceId) -> Result<u64, Error> {
    let found = devices::find(&mut *store.reader().await?, device).await?;
    let found = found.ok_or_else(|| Error::invalid("No device has that id."))?;
    revoke(store, found.owner, Some(device)).await
}

async fn revoke(store: &Store, user: UserId, device: Option<DeviceId>) -> Result<u64, Error> {
    let mut writing = store.write().await?;
    let revoked = sessions::revoke(writing.db(), user, device, REVOKED_MS).await?;
    if device.is_none() {
        tokens::remove_all_of(writing.db(), user).await?;
    }
    commit_sessions(writing, user).await?;
    Ok(revoked)
}

/// Under the counter lock, so that two admins cannot each remove the other.
async fn change(store: &Store, user: UserId, edit: impl FnOnce(&mut Person)) -> Result<(), Error> {
    let mut writing = store.write().await?;
    let people = users::people(writing.db()).await?;
    let before = people.get(user);
    let before = before.ok_or_else(|| Error::invalid("No account has that id."))?;
    let mut after = before.clone();
    edit(&mut after);
    let is_admin = |person: &Person| person.role == Role::Admin && !person.is_disabled;
    let has_another = people.iter().any(|it| it.id != user && is_admin(it));
    if is_admin(before) && !is_admin(&after) && !has_another {
        return Err(Error::invalid(
            "That is the last enabled admin. Make someone else an admin first.",
        ));
    }
    users::set_access(writing.db(), &after).await?;
    if after.is_disabled {
        sessions::revoke(writing.db(), user, None, REVOKED_MS).await?;
        tokens::remove_all_of(writing.db(), user).await?;
    }
    Ok(writing.commit_people().await?)
}
