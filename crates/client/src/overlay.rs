//! What screens read: the replica with the outbox applied.
//!
//! There is no undo. When an entry leaves the outbox, its unit is worked out again.

use crate::{
    Entry, Row, State, Target,
    unit::{Scratch, Unit},
};
use jobsheet_domain::{EvidenceId, Intent, JobId, UnitId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// How far something is on its way to the office. The greater is the more pressing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Badge {
    Synced,
    Waiting { attempts: u32 },
    NeedsAttention,
}

impl State {
    /// A job that the user may open, even one that has left their list.
    pub fn job(&self, id: JobId) -> Option<&Arc<Row>> {
        let row = self.unit(id.into())?.as_job();
        row.filter(|row| row.job.is_for(self.audience()))
    }

    /// The user's list, in no order. A departed job stays on it until its work is sent.
    pub fn jobs(&self) -> impl Iterator<Item = &Arc<Row>> {
        let audience = self.audience();
        let stored = self.replica.jobs();
        let unchanged =
            stored.filter(|row| !row.has_departed && !self.is_changed(row.job.id.into()));
        unchanged
            .chain(self.overlay.values().filter_map(Unit::as_job))
            .filter(move |row| row.job.is_for(audience))
    }

    pub(crate) fn is_listed(&self, row: &Row) -> bool {
        !row.has_departed || self.is_changed(row.job.id.into())
    }

    /// A job is not synced until its photos are, whoever's device they are on.
    pub fn badge(&self, unit: impl Into<UnitId>) -> Badge {
        let unit = unit.into();
        let row = self.unit(unit).and_then(Unit::as_job);
        let least = match row.map_or(0, |row| row.job.photos_on_their_way()) {
            0 => Badge::Synced,
            _ => Badge::Waiting { attempts: 0 },
        };
        self.badge_of(unit, &|_| true).max(least)
    }

    /// The badge for those of a job's or record's intents that `is_about` picks.
    pub fn badge_where(
        &self,
        unit: impl Into<UnitId>,
        is_about: impl Fn(&Intent) -> bool,
    ) -> Badge {
        self.badge_of(unit.into(), &is_about)
    }

    /// The badge of each piece of a job's evidence that has anything unsettled, in one pass.
    pub fn evidence_badges(&self, job: JobId) -> FxHashMap<EvidenceId, Badge> {
        let unit = UnitId::from(job);
        let items = self.attention().filter(|item| item.unit() == unit);
        let refusals = items.flat_map(|item| item.refusals());
        let refused = refusals.map(|refusal| (&refusal.intent, Badge::NeedsAttention));
        let queued = (self.entries_of(unit)).map(|entry| (&entry.intent, self.entry_badge(entry)));
        let mut badges = FxHashMap::default();
        for (intent, badge) in refused.chain(queued) {
            if let Target::Evidence(id) = Target::of(intent) {
                let worst = badges.entry(id).or_insert(badge);
                *worst = badge.max(*worst);
            }
        }
        badges
    }

    fn badge_of(&self, unit: UnitId, is_about: &dyn Fn(&Intent) -> bool) -> Badge {
        let items = self.attention().filter(|item| item.unit() == unit);
        let mut refusals = items.flat_map(|item| item.refusals());
        if refusals.any(|refusal| is_about(&refusal.intent)) {
            return Badge::NeedsAttention;
        }
        let entries = self
            .entries_of(unit)
            .filter(|entry| is_about(&entry.intent));
        let badges = entries.map(|entry| self.entry_badge(entry));
        badges.max().unwrap_or(Badge::Synced)
    }

    pub fn entry_badge(&self, entry: &Entry) -> Badge {
        if entry.aside.is_some() {
            return Badge::NeedsAttention;
        }
        let attempts = self.head.failures.saturating_sub(entry.failures_before) + entry.strikes;
        Badge::Waiting { attempts }
    }

    pub(crate) fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.overlay.get(&id).or_else(|| self.replica.get(id))
    }

    pub(crate) fn units(&self) -> impl Iterator<Item = &Unit> {
        let unchanged = self.replica.iter().filter(|it| !self.is_changed(it.id()));
        unchanged.chain(self.overlay.values())
    }

    pub(crate) fn is_changed(&self, id: UnitId) -> bool {
        self.overlay.contains_key(&id)
    }

    pub(crate) fn rebuild_overlay(&mut self) {
        let shown = self.overlay.keys().copied();
        self.update_overlay(shown.chain(self.outbox.units()).collect());
    }

    pub(crate) fn update_overlay(&mut self, mut units: Vec<UnitId>) {
        units.retain(|id| self.is_changed(*id) || self.entries_of(*id).next().is_some());
        for id in units.into_iter().collect::<FxHashSet<_>>() {
            let (old, new) = (self.overlay.remove(&id), self.replay(id));
            if old.iter().chain(&new).any(|it| it.as_record().is_some()) {
                self.record_index.invalidate();
            }
            if let Some(unit) = new {
                self.overlay.insert(id, unit);
            }
        }
    }

    fn replay(&self, id: UnitId) -> Option<Unit> {
        let entries = self.entries_of(id).filter(|entry| !entry.is_resend);
        let mut entries = entries.peekable();
        entries.peek()?;
        let base = self.replica.get(id);
        let mut unit = Scratch::of(base);
        let actor = self.actor();
        for entry in entries.filter(|entry| !entry.awaits_upload) {
            // An entry that no longer fits stays queued: only the server may reject it.
            let _ = unit.apply(&entry.intent, actor);
        }
        unit.into_unit(base.is_some_and(Unit::has_departed))
    }
}
