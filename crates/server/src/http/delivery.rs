//! Devices say what they have stored, and the office asks.

use super::{body::FormBody, role::require_office};
use crate::{
    Error, Server, delivery,
    store::{devices, sessions::Session},
    sync,
};
use axum::{
    Extension, Json, Router,
    extract::State,
    middleware::from_fn,
    routing::{get, post},
};
use jobsheet_protocol::{Confirmation, DeviceSummary, Undelivered, paths};
use std::collections::HashSet;

pub fn routes() -> Router<Server> {
    Router::new()
        .route(paths::UNDELIVERED, get(undelivered))
        .route(paths::DEVICES, get(list_devices))
        .route_layer(from_fn(require_office))
        .route(paths::CONFIRM, post(confirm))
}

async fn confirm(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
    FormBody(confirmation): FormBody<Confirmation>,
) -> Result<Json<()>, Error> {
    let (user, now_ms) = (session.account.person.id, server.clock.now_ms());
    sync::confirm(&server.store, user, confirmation, now_ms)
        .await
        .map(Json)
}

async fn undelivered(State(server): State<Server>) -> Result<Json<Vec<Undelivered>>, Error> {
    let mut db = server.store.snapshot().await?;
    Ok(Json(
        delivery::undelivered(&mut db, server.clock.now_ms()).await?,
    ))
}

async fn list_devices(State(server): State<Server>) -> Result<Json<Vec<DeviceSummary>>, Error> {
    let mut db = server.store.snapshot().await?;
    let signed_in = devices::signed_in(&mut db, server.clock.now_ms()).await?;
    let signed_in: HashSet<_> = signed_in.iter().map(|device| device.id).collect();
    let all = devices::list(&mut db).await?;
    let summaries = all.into_iter().map(|(_, device)| DeviceSummary {
        id: device.id,
        user: device.owner,
        is_signed_in: signed_in.contains(&device.id),
        contact_ms: device.contact_ms,
        health: device.health,
    });
    Ok(Json(summaries.collect()))
}
