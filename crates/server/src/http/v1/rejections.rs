//! What engineers could not do, until the office has dealt with it.

use super::{
    Problem,
    extract::Query,
    jobs::AuditEntry,
    page::{Page, Paging, parse_cursor},
};
use crate::{
    Server,
    store::{
        browse::{self, Audited, Slice},
        jobs,
    },
};
use axum::{Json, extract::State};
use jobsheet_domain::JobId;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Unresolved {
    job: JobId,
    /// Empty if the job was never created.
    title: String,
    entry: AuditEntry,
}

pub async fn list(
    State(server): State<Server>,
    Query(Paging { cursor, limit }): Query<Paging>,
) -> Result<Json<Page<Unresolved>>, Problem> {
    let mut db = server.store.reader().await?;
    let Slice { items, stopped_at } =
        browse::unresolved(&mut db, parse_cursor(cursor)?, limit.0).await?;
    let units = Vec::from_iter(items.iter().map(|it| it.entry.submission.unit()));
    let jobs = jobs::load(&mut db, &units).await?;
    let titled = |audited: Audited| {
        let unit = audited.entry.submission.unit();
        let title = jobs.get(&unit).map(|job| job.details.title.clone());
        Unresolved {
            job: unit.job(),
            title: title.unwrap_or_default(),
            entry: audited.into(),
        }
    };
    let items = Vec::from_iter(items.into_iter().map(titled));
    Ok(Json(Page::of(Slice { items, stopped_at })))
}
