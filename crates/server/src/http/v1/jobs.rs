//! Reading jobs, their audit trails and their photos.

use super::{
    Problem, ROOT,
    extract::{Path, Query},
    page::{Limit, Page, Paging, parse_cursor},
};
use crate::{
    Server,
    store::{
        browse::{self, Audited},
        jobs,
    },
};
use axum::{Json, extract::State, http::header, response::IntoResponse};
use jobsheet_domain::{
    Action, DeviceId, Digest, EvidenceId, IntentId, Job, JobId, Rejection, Stamp, UserId,
};
use jobsheet_protocol::Outcome;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const SEARCH_CHARS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Words that must all be somewhere in the job's details or notes, in any case.
    #[serde(default)]
    #[schemars(length(max = SEARCH_CHARS))]
    q: String,
    /// The last reply's `next`.
    cursor: Option<String>,
    #[serde(default)]
    limit: Limit,
}

/// An intent that has been decided.
#[derive(Serialize, JsonSchema)]
pub struct AuditEntry {
    intent: IntentId,
    user: UserId,
    /// The device, token or recurring service that sent it.
    device: DeviceId,
    kind: String,
    /// By its author's clock. Null for a withdrawal.
    done_ms: Option<i64>,
    /// When the server decided it.
    synced_ms: i64,
    /// Null for a withdrawal, or if it was malformed.
    action: Option<Action>,
    /// Null if it was applied.
    rejection: Option<Rejection>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedPhoto {
    id: EvidenceId,
    stamp: Stamp,
    caption: String,
    /// Until it is true, the files may still be on the engineer's phone.
    is_stored: bool,
    url: String,
    thumbnail_url: String,
}

impl From<Audited> for AuditEntry {
    fn from(audited: Audited) -> Self {
        let envelope = audited.entry.submission.envelope();
        Self {
            intent: audited.entry.submission.id(),
            user: audited.entry.user,
            device: audited.device,
            kind: audited.kind,
            done_ms: envelope.map(|envelope| envelope.done_ms),
            synced_ms: audited.synced_ms,
            action: envelope.and_then(|envelope| Some(envelope.open().ok()?.action)),
            rejection: match audited.entry.outcome {
                Outcome::Applied => None,
                Outcome::Rejected(rejection) => Some(rejection),
            },
        }
    }
}

pub async fn list(
    State(server): State<Server>,
    Query(Search { q, cursor, limit }): Query<Search>,
) -> Result<Json<Page<Job>>, Problem> {
    if q.chars().count() > SEARCH_CHARS {
        let detail = format!("q: must be at most {SEARCH_CHARS} characters");
        return Err(Problem::BadRequest(detail));
    }
    let mut db = server.store.reader().await?;
    let found = browse::jobs(&mut db, &q, parse_cursor(cursor)?, limit.0).await?;
    Ok(Json(Page::of(found)))
}

pub async fn get(
    State(server): State<Server>,
    Path(id): Path<JobId>,
) -> Result<Json<Job>, Problem> {
    load(&server, id).await.map(Json)
}

/// A trail outlives its job, and exists for one whose creation was rejected.
pub async fn audit(
    State(server): State<Server>,
    Path(id): Path<JobId>,
    Query(Paging { cursor, limit }): Query<Paging>,
) -> Result<Json<Page<AuditEntry>>, Problem> {
    let after = parse_cursor(cursor)?;
    let mut db = server.store.reader().await?;
    let trail = browse::audit(&mut db, id.into(), after, limit.0).await?;
    if after.is_none() && trail.items.is_empty() {
        return Err(Problem::NotFound);
    }
    Ok(Json(Page::of(trail)))
}

pub async fn photos(
    State(server): State<Server>,
    Path(id): Path<JobId>,
) -> Result<Json<Vec<ListedPhoto>>, Problem> {
    let job = load(&server, id).await?;
    let url = |digest| format!("{ROOT}/jobs/{id}/images/{digest}");
    let photos = job.photos().map(|(happening, photo)| ListedPhoto {
        id: happening.id,
        stamp: happening.stamp,
        caption: photo.caption.clone(),
        is_stored: !happening.is_on_its_way(),
        url: url(&photo.images.full),
        thumbnail_url: url(&photo.images.thumbnail),
    });
    Ok(Json(photos.collect()))
}

pub async fn image(
    State(server): State<Server>,
    Path((id, digest)): Path<(JobId, Digest)>,
) -> Result<impl IntoResponse, Problem> {
    if !load(&server, id).await?.has_image(&digest) {
        return Err(Problem::NotFound);
    }
    let bytes = server.images.get(id, &digest).await?;
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], bytes))
}

async fn load(server: &Server, id: JobId) -> Result<Job, Problem> {
    let found = jobs::load(&mut *server.store.reader().await?, &[id.into()]).await?;
    let job = found.into_values().find(Job::exists);
    job.ok_or(Problem::NotFound)
}
