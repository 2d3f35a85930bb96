//! What screens read: the replica with the outbox applied.
//!
//! There is no undo. When an entry leaves the outbox, its job is worked out again.

use crate::{Entry, Row, State};
use jobsheet_domain::{Audience, Intent, JobId, apply};
use std::{collections::HashSet, sync::Arc};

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
        self.row(id).filter(|row| row.job.is_for(self.audience()))
    }

    /// The user's list, in no order. A departed job stays on it until its work is sent.
    pub fn jobs(&self) -> impl Iterator<Item = &Arc<Row>> {
        let audience = self.audience();
        let unchanged = self
            .replica
            .iter()
            .filter(|row| !row.has_departed && !self.overlay.contains_key(&row.job.id));
        unchanged
            .chain(self.overlay.values())
            .filter(move |row| row.job.is_for(audience))
    }

    pub(crate) fn is_listed(&self, row: &Row) -> bool {
        !row.has_departed || self.overlay.contains_key(&row.job.id)
    }

    pub fn badge(&self, job: JobId) -> Badge {
        self.badge_where(job, |_| true)
    }

    /// The badge for those of a job's intents that `is_about` picks.
    pub fn badge_where(&self, job: JobId, is_about: impl Fn(&Intent) -> bool) -> Badge {
        let items = self.attention().filter(|item| item.job() == job);
        let mut refusals = items.flat_map(|item| item.refusals());
        if refusals.any(|refusal| is_about(&refusal.intent)) {
            return Badge::NeedsAttention;
        }
        let entries = self.entries_of(job).filter(|entry| is_about(&entry.intent));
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

    pub(crate) fn row(&self, id: JobId) -> Option<&Arc<Row>> {
        self.overlay.get(&id).or_else(|| self.replica.get(id))
    }

    pub(crate) fn rebuild_overlay(&mut self) {
        self.overlay.clear();
        self.update_overlay(self.outbox.jobs().collect());
    }

    pub(crate) fn update_overlay(&mut self, jobs: Vec<JobId>) {
        for id in jobs.into_iter().collect::<HashSet<_>>() {
            match self.replay(id) {
                Some(row) => self.overlay.insert(id, row),
                None => self.overlay.remove(&id),
            };
        }
    }

    fn replay(&self, id: JobId) -> Option<Arc<Row>> {
        let entries = self.entries_of(id).filter(|entry| !entry.is_resend);
        let mut entries = entries.peekable();
        entries.peek()?;
        let base = self.replica.get(id);
        let mut job = base.map(|row| row.job.clone());
        let actor = self.actor();
        for entry in entries {
            // An entry that no longer fits stays queued: only the server may reject it.
            let _ = apply(&mut job, &entry.intent, actor);
        }
        // Evidence alone makes a placeholder, which only the server's word should show.
        let job = job.filter(|job| base.is_some() || job.life != jobsheet_domain::Life::Missing)?;
        Some(Row::new(job, base.is_some_and(|row| row.has_departed)))
    }

    fn audience(&self) -> Audience {
        let me = self.me();
        Audience::of(me.id, me.role)
    }
}
