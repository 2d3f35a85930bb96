//! The one path by which jobs and records change. An intent's effect, receipt and feed rows commit
//! together.

mod decide;
mod direct;
mod group;
mod old_imports;
mod resent;
mod sites;
mod submission;

pub use decide::Decision;
pub use direct::commit_intents;
pub use group::Queue;
pub use sites::Sites;
pub use submission::{Author, Entry, Submission};

use crate::store::{
    self, Store, audit, feed,
    history::{Notice, Writing},
    jobs, lineage, records, users,
};
use decide::{Facts, decide};
use jobsheet_domain::{Role, UnitId};
use jobsheet_protocol::Outcome;
use std::collections::{BTreeSet, HashSet};

/// Decides `batch` in order, and returns the outcomes of the longest prefix that is now durable.
/// It stops short at a submission that is too new, or that cannot be stored.
pub async fn commit(
    store: &Store,
    author: Author,
    batch: &[Submission],
    now_ms: i64,
) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    // No intent is to blame for this, so a smaller part would only wait as long again.
    if let Err(error) = commit_into(&mut outcomes, store, author, batch, now_ms).await {
        tracing::error!(%error, "cannot take the counter lock");
    }
    outcomes
}

async fn commit_into(
    outcomes: &mut Vec<Outcome>,
    store: &Store,
    author: Author,
    batch: &[Submission],
    now_ms: i64,
) -> store::Result<()> {
    if (1..=group::MOST_SUBMISSIONS).contains(&batch.len())
        && let Some(decided) = group::commit(store, author, batch, now_ms).await?
    {
        *outcomes = decided;
        return Ok(());
    }
    let mut stride = batch.len();
    while let rest @ [first, ..] = &batch[outcomes.len()..] {
        let part = &rest[..stride.min(rest.len())];
        match attempt(store.write().await?, author, part, now_ms).await {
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
    Ok(())
}

/// One transaction: all of `part`, or none of it.
async fn attempt(
    mut writing: Writing<'_>,
    author: Author,
    part: &[Submission],
    now_ms: i64,
) -> store::Result<Vec<Outcome>> {
    let outcomes = stage(&mut writing, author, part, now_ms).await?;
    writing.finish().await?;
    Ok(outcomes)
}

/// Decides `part` and writes what follows, which counts only once the transaction is finished.
async fn stage(
    writing: &mut Writing<'_>,
    author: Author,
    part: &[Submission],
    now_ms: i64,
) -> store::Result<Vec<Outcome>> {
    let facts = load(writing, author, part, now_ms).await?;
    let mut plan = decide(facts, author, part);
    old_imports::withhold(&mut plan, now_ms);
    if let Some(last) = plan.decisions.last() {
        let db = writing.db();
        audit::insert(db, author, &plan.decisions, now_ms).await?;
        jobs::save(db, &plan.jobs, now_ms).await?;
        records::save(db, &plan.records).await?;
        feed::save(db, &plan.feed).await?;
        let site_rows = plan.sites.follow_jobs(db, &plan.jobs, last.version).await?;
        let version = site_rows.last().map_or(last.version, |row| row.version);
        plan.feed.extend(site_rows);
        let notice = Notice::of(Some(author.device), &plan.feed);
        writing.advance(version, &notice).await?;
        let decided = plan.decisions.into_iter().map(|it| it.outcome);
        writing.decided.extend(decided);
    }
    Ok(plan.outcomes)
}

async fn load(
    writing: &mut Writing<'_>,
    author: Author,
    part: &[Submission],
    now_ms: i64,
) -> store::Result<Facts> {
    let version = writing.version;
    let people = writing.people().await?;
    let db = writing.db();
    // A withdrawal needs no unit, and may be the way out when the unit is what cannot be read.
    let intents = || part.iter().filter_map(Submission::envelope);
    let named = distinct(intents().map(|intent| intent.unit));
    let jobs = jobs::load(db, &named).await?;
    let others = distinct(named.into_iter().filter(|unit| !jobs.contains_key(unit)));
    let records = records::load(db, &others).await?;
    let role = match users::find(db, author.user).await? {
        Some(account) => account.person.role,
        None if author.user == Author::SERVER.user => Role::Dispatcher,
        None => return Err(store::Error::Missing),
    };
    let (mut held, mut is_recovering) = (HashSet::new(), false);
    if !role.is_office() {
        let sites = intents().filter_map(|intent| intent.open().ok()?.action.site());
        let existing = jobs.keys().chain(records.keys()).copied();
        let units = distinct(existing.chain(sites.map(UnitId::from)));
        held = feed::ever_held(db, author.user, &units).await?;
        if jobs.keys().any(|job| !held.contains(job)) {
            is_recovering = lineage::get(db).await?.is_recovering(now_ms);
        }
    }
    // Creations are passed over unopened, as an import has thousands.
    let changes = intents().filter(|intent| intent.unit != intent.id.into());
    let removed = changes.filter_map(|intent| resent::removed_by(&intent.open().ok()?.action));
    let ids = BTreeSet::from_iter(part.iter().map(Submission::id).chain(removed));
    let ids = Vec::from_iter(ids);
    Ok(Facts {
        version,
        role,
        people,
        entries: audit::entries_by_id(db, &ids).await?,
        jobs,
        records,
        held,
        is_recovering,
    })
}

fn distinct(units: impl Iterator<Item = UnitId>) -> Vec<UnitId> {
    Vec::from_iter(BTreeSet::from_iter(units))
}
