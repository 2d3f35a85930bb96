//! What only an admin may do.

use super::{
    body::{self, FormBody},
    role::require_admin,
};
use crate::{
    Error, Server,
    accounts::{access, invite, restore},
    store::{
        invitations, lineage,
        sessions::Session,
        users::{self, Account},
    },
    unsent,
};
use axum::{
    Extension, Json, Router,
    body::Body,
    extract::State,
    middleware::from_fn,
    routing::{get, post},
};
use jobsheet_protocol::{AccessChange, ImportedWork, Invited, Invitee, Member, Staff, paths};

pub fn routes() -> Router<Server> {
    Router::new()
        .route(paths::STAFF, get(staff))
        .route(paths::INVITATIONS, post(invite))
        .route(paths::ACCESS, post(change_access))
        .route(paths::UNSENT, post(import_unsent))
        .route_layer(from_fn(require_admin))
}

async fn staff(State(server): State<Server>) -> Result<Json<Staff>, Error> {
    let restore = restore::unchecked(&server.store).await?;
    let mut db = server.store.snapshot().await?;
    let member = |Account { person, email, .. }| Member { person, email };
    Ok(Json(Staff {
        members: users::list(&mut db)
            .await?
            .into_iter()
            .map(member)
            .collect(),
        invitations: invitations::open(&mut db, None, server.clock.now_ms()).await?,
        restore,
    }))
}

async fn invite(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
    FormBody(invitee): FormBody<Invitee>,
) -> Result<Json<Invited>, Error> {
    let (inviter, now_ms) = (session.account.person.id, server.clock.now_ms());
    invite::invite(&server.store, inviter, invitee, now_ms)
        .await
        .map(Json)
}

async fn change_access(
    State(Server { store, .. }): State<Server>,
    FormBody(change): FormBody<AccessChange>,
) -> Result<Json<()>, Error> {
    let changed = match change {
        AccessChange::SetRole { user, role } => access::set_role(&store, user, role).await,
        AccessChange::SetDisabled { user, is_disabled } => {
            access::set_disabled(&store, user, is_disabled).await
        }
        AccessChange::WithdrawInvitation { email } => invite::withdraw(&store, &email).await,
        AccessChange::DismissRestore { noticed_ms } => {
            Ok(lineage::dismiss(&store, noticed_ms).await?)
        }
        AccessChange::RevokeDevice { device } => {
            access::revoke_device(&store, device).await.map(drop)
        }
    };
    changed.map(Json)
}

async fn import_unsent(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
    body: Body,
) -> Result<Json<ImportedWork>, Error> {
    let user = session.account.person.id;
    let (json, claim) = body::read_unsent(&server.budgets, user, body).await?;
    // In a task of its own, so that a client hanging up cannot cut a commit short.
    let task = tokio::spawn(async move {
        let _claim = claim;
        let file = tokio::task::spawn_blocking(move || unsent::File::parse(&json)).await??;
        unsent::import(&server.store, &server.images, file, server.clock.now_ms()).await
    });
    Ok(Json(task.await??.describe()))
}
