//! Watching a tab's screen: a job's quantity never dips and never doubles.

use super::{Accepted, Fate, Oracle};
use crate::{Check, names, user::PART};
use jobsheet_client::State;
use jobsheet_domain::{Action, Edit, Event, Intent, IntentId, Job, JobId, Part, Quantity};
use std::collections::{BTreeMap, BTreeSet};

/// The jobs that a tab last showed, each with the uses of a part that it counted.
#[derive(Default)]
pub struct Screen(BTreeMap<JobId, BTreeSet<IntentId>>);

impl Screen {
    /// The tab has accepted `intent`, so the next screen must count it.
    pub fn expect(&mut self, intent: &Intent) {
        if matches!(intent.action, Action::AddPart { .. }) {
            self.0
                .entry(intent.unit.job())
                .or_default()
                .insert(intent.id);
        }
    }
}

impl Oracle {
    pub fn shown(&self, device: usize, who: &str, screen: &mut Screen, state: &State) {
        let jobs = BTreeMap::from_iter(state.jobs().map(|row| (row.job.id, &row.job)));
        let now = BTreeMap::from_iter(jobs.iter().map(|(id, job)| (*id, self.counted(who, job))));
        for (job, before) in &screen.0 {
            let Some(uses) = now.get(job) else {
                self.journal
                    .check(Check::Overlay, self.may_leave(*job), || {
                        format!("{who} no longer shows job {}", names::id(job.0))
                    });
                continue;
            };
            let mut gone = before.difference(uses).map(|id| &self.ledger[id]);
            let dip = gone.find(|it| !self.may_dip(device, it));
            self.journal.check(Check::Overlay, dip.is_none(), || {
                let intent = dip.map(|it| names::intent(&it.intent)).unwrap_or_default();
                format!("{who} no longer counts {intent}")
            });
        }
        screen.0 = now;
    }

    /// The quantity must be the sum of what users entered, with each use counted once.
    fn counted(&self, who: &str, job: &Job) -> BTreeSet<IntentId> {
        let parts = job
            .timeline
            .iter()
            .filter(|it| matches!(it.event, Event::Part { .. }));
        let uses = BTreeSet::from_iter(parts.map(|it| IntentId(it.id.0)));
        let entered = uses
            .iter()
            .filter_map(|id| match self.ledger.get(id)?.intent.action {
                Action::AddPart { quantity, .. } => Some(quantity),
                _ => None,
            });
        let entered = entered.fold(Quantity::ZERO, |sum, one| sum + one);
        let shown = job.quantity_of(&Part::named(PART));
        self.journal.check(Check::Overlay, shown == entered, || {
            format!(
                "{who} shows {shown} on job {}, for {entered} stored",
                names::id(job.id.0)
            )
        });
        uses
    }

    fn may_dip(&self, device: usize, part: &Accepted) -> bool {
        // A device resends its own before it pulls, unless that is stuck. Another's must wait.
        let awaits_resend =
            part.was_undone && (part.device != device || part.was_held || part.has_returned);
        let has_fallen = |it: &Accepted| it.was_rejected || it.fate == Fate::Discarded;
        let mut creations = self.of_job(part.intent.unit.job());
        awaits_resend
            || has_fallen(part)
            || part.is_beyond_recall
            || creations.any(|it| matches!(it.intent.action, Action::Create(_)) && has_fallen(it))
    }

    fn may_leave(&self, job: JobId) -> bool {
        let may_remove = |it: &Accepted| match it.intent.action {
            Action::Create(_) => it.was_rejected,
            Action::Delete | Action::Edit(Edit::Assign { .. }) => true,
            _ => false,
        };
        self.is_shaken || self.of_job(job).any(may_remove)
    }

    fn of_job(&self, job: JobId) -> impl Iterator<Item = &Accepted> {
        self.ledger
            .values()
            .filter(move |it| it.intent.unit.job() == job)
    }
}
