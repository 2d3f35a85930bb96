//! Reading what batches are decided from.

use super::{Author, Batch, decide::Facts};
use crate::store::{
    self, Connection, audit, feed, history::Writing, jobs, lineage, records, users,
};
use jobsheet_domain::{Audience, Role};
use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

/// For each of `batches`, no two of which may name the same thing.
pub async fn load(writing: &mut Writing<'_>, batches: &[Batch]) -> store::Result<Vec<Facts>> {
    let people = writing.people().await?;
    let db = writing.db();
    let mut units = Vec::from_iter(batches.iter().flat_map(Batch::units));
    let mut jobs = jobs::load(db, &units).await?;
    units.retain(|unit| !jobs.contains_key(unit));
    let mut records = records::load(db, &units).await?;
    let ids = Vec::from_iter(batches.iter().flat_map(Batch::intent_ids));
    let mut entries = audit::entries_by_id(db, &ids).await?;
    let authors = Vec::from_iter(batches.iter().map(|batch| batch.author.user));
    let roles = users::roles(db, &authors).await?;
    let mut all = Vec::new();
    for batch in batches {
        let mut facts = Facts {
            role: match roles.get(&batch.author.user) {
                Some(role) => *role,
                None if batch.author.user == Author::SERVER.user => Role::Dispatcher,
                None => return Err(store::Error::Missing),
            },
            people: people.clone(),
            entries: take(&mut entries, batch.intent_ids()),
            jobs: take(&mut jobs, batch.units()),
            records: take(&mut records, batch.units()),
            held: HashSet::new(),
            is_recovering: false,
        };
        if !facts.role.is_office() {
            add_held(db, batch, &mut facts).await?;
        }
        all.push(facts);
    }
    Ok(all)
}

async fn add_held(db: &mut Connection, batch: &Batch, facts: &mut Facts) -> store::Result<()> {
    let engineer = batch.author.user;
    let mut doubtful = Vec::from_iter(batch.sites().chain(facts.records.keys().copied()));
    for (unit, job) in &facts.jobs {
        match job.is_for(Audience::Engineer(engineer)) {
            true => _ = facts.held.insert(*unit),
            false => doubtful.push(*unit),
        }
    }
    let held = feed::ever_held(db, engineer, &doubtful).await?;
    facts.held.extend(held);
    if facts.jobs.keys().any(|job| !facts.held.contains(job)) {
        facts.is_recovering = lineage::get(db).await?.is_recovering(batch.now_ms);
    }
    Ok(())
}

fn take<K: Eq + Hash, V>(from: &mut HashMap<K, V>, keys: impl Iterator<Item = K>) -> HashMap<K, V> {
    keys.filter_map(|key| from.remove_entry(&key)).collect()
}
