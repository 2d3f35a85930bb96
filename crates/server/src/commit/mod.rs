//! The one path by which jobs change. An intent's effect, receipt and feed rows commit together.

mod decide;
mod submission;

pub use decide::{Decision, FeedRow};
pub use submission::{Author, Entry, Submission};

use crate::store::{
    Store, audit, feed,
    history::{Notice, Writing},
    jobs, users,
};
use decide::{Facts, decide};
use jobsheet_protocol::Outcome;

/// Decides `batch` in order, and returns the outcomes of the longest prefix that is now durable.
/// It stops short at a submission that is too new, or that cannot be stored.
pub async fn commit(
    store: &Store,
    author: Author,
    batch: &[Submission],
    now_ms: i64,
) -> Vec<Outcome> {
    let mut outcomes = Vec::with_capacity(batch.len());
    let mut stride = batch.len();
    while let rest @ [first, ..] = &batch[outcomes.len()..] {
        let part = &rest[..stride.min(rest.len())];
        let writing = match store.write().await {
            Ok(writing) => writing,
            // No intent is to blame, so a smaller part would only wait as long again.
            Err(error) => {
                tracing::error!(%error, "cannot take the counter lock");
                break;
            }
        };
        match attempt(writing, author, part, now_ms).await {
            Ok(decided) => {
                let has_stopped = decided.len() < part.len();
                outcomes.extend(decided);
                if has_stopped {
                    break;
                }
            }
            Err(_) if part.len() > 1 => stride = part.len() / 2,
            Err(error) => {
                tracing::error!(%error, intent = %first.id(), "cannot store an intent");
                break;
            }
        }
    }
    outcomes
}

/// One transaction: all of `part`, or none of it.
async fn attempt(
    mut writing: Writing<'_>,
    author: Author,
    part: &[Submission],
    now_ms: i64,
) -> sqlx::Result<Vec<Outcome>> {
    let facts = load(&mut writing, author, part).await?;
    let plan = decide(facts, author, part);
    if let Some(last) = plan.decisions.last() {
        audit::insert(writing.db(), author, &plan.decisions, now_ms).await?;
        jobs::save(writing.db(), &plan.jobs, now_ms).await?;
        feed::save(writing.db(), &plan.feed).await?;
        let notice = Notice {
            device: Some(author.device),
            audiences: Some(plan.feed.iter().map(|row| row.audience).collect()),
        };
        writing.commit(last.version, &notice).await?;
    }
    Ok(plan.outcomes)
}

async fn load(
    writing: &mut Writing<'_>,
    author: Author,
    part: &[Submission],
) -> sqlx::Result<Facts> {
    let version = writing.version;
    let db = writing.db();
    // A withdrawal needs no job, and may be the way out when the job is what cannot be read.
    let intents = part.iter().filter_map(Submission::envelope);
    let mut named: Vec<_> = intents.map(|intent| intent.job).collect();
    named.sort_unstable();
    named.dedup();
    let jobs = jobs::load(db, &named).await?;
    named.retain(|job| jobs.contains_key(job));
    let people = users::people(db).await?;
    let person = people.get(author.user).ok_or(sqlx::Error::RowNotFound)?;
    Ok(Facts {
        version,
        role: person.role,
        people,
        entries: audit::entries(db, part).await?,
        jobs,
        held: feed::ever_held(db, author.user, &named).await?,
    })
}
