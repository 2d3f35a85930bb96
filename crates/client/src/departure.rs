//! A job or site that has left the user's scope is kept exactly as long as something needs it.

use crate::{Attention, Entry, State, change::Change, unit::Unit};
use jobsheet_domain::UnitId;
use jobsheet_protocol::Counter;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

impl State {
    pub(crate) fn keep_needed_departures(&self, change: &mut Change) {
        let departed = self.departed_after(change);
        if departed.is_empty() {
            return;
        }
        let needed = self.needed_after(change, &departed);
        for unit in departed {
            let kept = needed.contains(&unit.id()).then(|| unit.to_departed());
            if kept.is_none() || change.clears_replica {
                change.units.insert(unit.id(), kept);
            }
        }
    }

    /// After a reset, that is everything which the first page has not brought back.
    fn departed_after(&self, change: &Change) -> Vec<Unit> {
        let mut departed = match change.clears_replica {
            true => Vec::from_iter(self.replica.iter().cloned()),
            false => Vec::from_iter(self.replica.departed().cloned()),
        };
        departed.retain(|unit| !change.units.contains_key(&unit.id()));
        let changed = change.units.values().flatten();
        departed.extend(changed.filter(|unit| unit.has_departed()).cloned());
        departed
    }

    fn needed_after(&self, change: &Change, departed: &[Unit]) -> FxHashSet<UnitId> {
        let mut needed: Vec<UnitId> = Vec::new();
        for entry in after(self.outbox.iter(), &change.entries, Entry::counter) {
            needed.push(entry.intent.unit);
            needed.extend(entry.intent.action.site().map(UnitId::from));
        }
        let items = after(self.attention.values(), &change.attention, Attention::key);
        needed.extend(items.map(Attention::unit));
        let is_timed = |unit: &&Unit| unit.as_job().is_some_and(|row| self.is_timing(&row.job));
        needed.extend(departed.iter().filter(is_timed).map(Unit::id));
        // A job's report and its signatures take in the asset, which is part of the site.
        let site_of = |id: &UnitId| {
            let changed = change.units.get(id).map(Option::as_ref);
            let unit = changed.unwrap_or_else(|| self.replica.get(*id))?;
            unit.as_job()?.job.site().map(UnitId::from)
        };
        needed.extend(Vec::from_iter(needed.iter().filter_map(site_of)));
        needed.into_iter().collect()
    }
}

/// The records that there will be once `changes` are made.
fn after<'a, T>(
    before: impl Iterator<Item = &'a T>,
    changes: &'a BTreeMap<Counter, Option<T>>,
    key: fn(&T) -> Counter,
) -> impl Iterator<Item = &'a T> {
    let untouched = before.filter(move |record| !changes.contains_key(&key(record)));
    untouched.chain(changes.values().flatten())
}
