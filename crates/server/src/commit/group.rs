//! One transaction for one batch or several. Batches that cannot affect each other are read and
//! written together, as each statement is a round trip to PostgreSQL.

use super::{
    Batch,
    decide::{Plan, decide},
    facts, old_imports,
};
use crate::store::{
    self, Connection, audit, feed,
    history::{Notice, Writing},
    jobs, records,
};
use jobsheet_protocol::Outcome;
use std::collections::HashSet;

/// All of `batches`, or none of them. Gives each one's outcomes.
pub async fn attempt(
    mut writing: Writing<'_>,
    batches: Vec<Batch>,
) -> store::Result<Vec<Vec<Outcome>>> {
    let (mut outcomes, mut rest) = (Vec::new(), batches.as_slice());
    while !rest.is_empty() {
        let round;
        (round, rest) = rest.split_at(independent(rest));
        outcomes.extend(stage(&mut writing, round).await?);
    }
    writing.finish().await?;
    Ok(outcomes)
}

/// How many at the front can be decided from one reading, as they would be one by one.
fn independent(batches: &[Batch]) -> usize {
    let mut named = HashSet::new();
    for (at, pair) in batches.windows(2).enumerate() {
        named.extend(pair[0].names());
        if pair[1].may_read_sites() || pair[1].names().any(|it| named.contains(&it)) {
            return at + 1;
        }
    }
    batches.len()
}

/// Decides `round` and writes what follows, which counts only once the transaction is finished.
async fn stage(writing: &mut Writing<'_>, round: &[Batch]) -> store::Result<Vec<Vec<Outcome>>> {
    let (mut plans, mut version) = (Vec::new(), writing.version);
    for (batch, facts) in round.iter().zip(facts::load(writing, round).await?) {
        let mut plan = decide(facts, version, batch.author, &batch.submissions);
        old_imports::withhold(&mut plan, batch.now_ms);
        version = plan.decisions.last().map_or(version, |it| it.version);
        plans.push(plan);
    }
    save(writing.db(), round, &plans).await?;
    let mut outcomes = Vec::new();
    for (batch, mut plan) in round.iter().zip(plans) {
        if let Some(last) = plan.decisions.last() {
            let site_rows = plan.sites.follow_jobs(writing.db(), &plan.jobs, version);
            let site_rows = site_rows.await?;
            let end = site_rows.last().map_or(last.version, |row| row.version);
            version = version.max(end);
            plan.feed.extend(site_rows);
            writing.advance(end, Notice::of(Some(batch.author.device), &plan.feed));
            let decided = plan.decisions.into_iter().map(|it| it.outcome);
            writing.decided.extend(decided);
        }
        outcomes.push(plan.outcomes);
    }
    Ok(outcomes)
}

async fn save(db: &mut Connection, round: &[Batch], plans: &[Plan<'_>]) -> store::Result<()> {
    let (mut decisions, mut changed) = (Vec::new(), Vec::new());
    for (&Batch { now_ms, .. }, plan) in round.iter().zip(plans) {
        decisions.extend(plan.decisions.iter().map(|it| (it, now_ms)));
        changed.extend(plan.jobs.iter().map(|job| jobs::Changed {
            job,
            stored: plan.stored_keys.get(&job.id.into()),
            now_ms,
        }));
    }
    let records = Vec::from_iter(plans.iter().flat_map(|plan| &plan.records));
    let rows = Vec::from_iter(plans.iter().flat_map(|plan| &plan.feed).copied());
    audit::insert(db, &decisions).await?;
    jobs::save(db, &changed).await?;
    records::save(db, &records).await?;
    feed::save(db, &rows).await
}
