//! Submitting an intent under an idempotency key.

use super::{Problem, extract::Strict};
use crate::{
    Server,
    commit::{Author, Submission, commit_intents},
    store::audit,
};
use axum::{Extension, Json, extract::State, http::HeaderMap};
use jobsheet_domain::{Action, Intent, IntentId, Rejection, UnitId, UserId};
use jobsheet_protocol::{Envelope, Outcome, StallCause};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::slice;

pub const KEY_HEADER: &str = "Idempotency-Key";
pub const KEY_CHARS: usize = 255;

const ID_REUSED: Outcome = Outcome::Rejected(Rejection::IdReused);

#[derive(Deserialize, JsonSchema)]
pub struct NewIntent {
    /// The job or record to act on. Leave it out to create one.
    unit: Option<UnitId>,
    action: Action,
}

#[derive(Serialize, JsonSchema)]
pub struct Applied {
    /// Also the id of any visit, checklist or evidence that it added.
    intent: IntentId,
    /// The job or record.
    unit: UnitId,
}

pub async fn submit(
    State(server): State<Server>,
    Extension(author): Extension<Author>,
    headers: HeaderMap,
    Strict(NewIntent { unit, action }, claim): Strict<NewIntent>,
) -> Result<Json<Applied>, Problem> {
    let id = intent_id(author.user, key(&headers)?);
    let creates = matches!(action, Action::Create(_) | Action::CreateRecord { .. });
    let unit = match (unit, creates) {
        (None, true) => id.into(),
        (Some(unit), false) => unit,
        (None, false) => return Err(Problem::bad_request("missing field `unit`")),
        (Some(_), true) => return Err(Problem::bad_request("unit: leave it out to create one")),
    };
    let intent = Intent {
        id,
        unit,
        done_ms: server.clock.now_ms(),
        action,
    };
    if let Some((_, stall)) = server.images.first_unproven(&[&intent]).await {
        return Err(match stall.cause {
            StallCause::LacksImages => {
                Problem::bad_request("photo_stored: the server lacks these files")
            }
            _ => Problem::Unavailable,
        });
    }
    // In a task of its own, so that a client hanging up cannot cut a commit short.
    let task = tokio::spawn(async move {
        let _claim = claim;
        decide(server, author, intent).await
    });
    match task.await?? {
        Outcome::Applied => Ok(Json(Applied { intent: id, unit })),
        Outcome::Rejected(rejection) => Err(Problem::Rejected(rejection)),
    }
}

async fn decide(server: Server, author: Author, intent: Intent) -> Result<Outcome, Problem> {
    let batch = slice::from_ref(&intent);
    let mut outcomes = commit_intents(&server.store, author, batch, intent.done_ms).await;
    let outcome = outcomes.pop().ok_or(Problem::Unavailable)?;
    if outcome != ID_REUSED {
        return Ok(outcome);
    }
    // A repeat is stamped later than the first, so compare it as of then. Looking for the first
    // only now, and not before committing, is what lets two that race agree.
    let batch = [submission(&intent)];
    let entries = audit::entries(&mut *server.store.reader().await?, &batch).await?;
    let first = entries.get(&intent.id).ok_or(Problem::Unavailable)?;
    let envelope = first.submission.envelope().ok_or(Problem::KeyReused)?;
    let done_ms = envelope.done_ms;
    let answer = first.answer(author.user, &submission(&Intent { done_ms, ..intent }));
    let repeated = answer.filter(|answer| *answer == first.outcome);
    repeated.ok_or(Problem::KeyReused)
}

fn submission(intent: &Intent) -> Submission {
    Submission::from(Envelope::new(1, intent))
}

fn key(headers: &HeaderMap) -> Result<&str, Problem> {
    let key = headers.get(KEY_HEADER).filter(|key| !key.is_empty());
    let key = key.ok_or(Problem::KeyRequired)?.to_str().ok();
    key.filter(|key| key.len() <= KEY_CHARS).ok_or_else(|| {
        let detail = format!("{KEY_HEADER}: must be at most {KEY_CHARS} ASCII characters");
        Problem::BadRequest(detail)
    })
}

/// By user and not by token, so that a retry is still a repeat once the token has been replaced.
fn intent_id(user: UserId, key: &str) -> IntentId {
    let digest = Sha256::digest(format!("api {user} {key}"));
    IntentId(uuid::Builder::from_custom_bytes(std::array::from_fn(|at| digest[at])).into_uuid())
}
