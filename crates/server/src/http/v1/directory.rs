//! Reading what jobs refer to: records and people.

use super::{
    Problem,
    extract::{Path, Query},
    page::{Page, Paging, parse_cursor},
};
use crate::{
    Server,
    store::{browse, records, users},
};
use axum::{Json, extract::State};
use jobsheet_domain::{People, Record, RecordId, UserId};
use std::collections::BTreeMap;

pub type Emails = BTreeMap<UserId, String>;

pub async fn records(
    State(server): State<Server>,
    Query(Paging { cursor, limit }): Query<Paging>,
) -> Result<Json<Page<Record>>, Problem> {
    let mut db = server.store.reader().await?;
    let found = browse::records(&mut db, parse_cursor(cursor)?, limit.0).await?;
    Ok(Json(Page::of(found)))
}

pub async fn record(
    State(server): State<Server>,
    Path(id): Path<RecordId>,
) -> Result<Json<Record>, Problem> {
    let found = records::load(&mut *server.store.reader().await?, &[id.into()]).await?;
    let record = found.into_values().next();
    record.map(Json).ok_or(Problem::NotFound)
}

pub async fn people(State(server): State<Server>) -> Result<Json<People>, Problem> {
    let mut db = server.store.reader().await?;
    Ok(Json(users::people(&mut db).await?))
}

pub async fn emails(State(server): State<Server>) -> Result<Json<Emails>, Problem> {
    let accounts = users::list(&mut *server.store.reader().await?).await?;
    let emails = accounts.into_iter().map(|it| (it.person.id, it.email));
    Ok(Json(emails.collect()))
}
