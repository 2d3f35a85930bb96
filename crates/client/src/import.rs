//! Intents from a file. Their ids come from its rows, so the server may have them already.

use crate::{
    ActError, Client, Entry, State,
    change::Change,
    ports::{Environment, Store},
};
use jobsheet_domain::{Action, Intent, JobId, Life, Rejection, UnitId};
use rustc_hash::FxHashSet;

impl<S: Store, E: Environment> Client<S, E> {
    /// Queues the intents that `plan` gives, all or none, and passes on its other result. It is
    /// asked again if another tab commits first.
    pub async fn import<T>(
        &self,
        plan: impl Fn(&State) -> (Vec<Intent>, T),
    ) -> Result<T, ActError> {
        let commit = self.commit(|state| {
            let (intents, value) = plan(state);
            let mut change = state.plan_append(&intents)?;
            for entry in change.entries.values_mut().flatten() {
                entry.is_imported = true;
            }
            Ok(((!intents.is_empty()).then_some(change), value))
        });
        commit.await
    }
}

impl State {
    /// The job's title, if this device knows it to have been raised, even if it was then deleted.
    pub fn known_title(&self, id: JobId) -> Option<String> {
        let job = &self.unit(id.into())?.as_job()?.job;
        (job.life != Life::Missing).then(|| job.details.title.clone())
    }

    /// Takes out the rejections that only say that an import was a repeat. The rest of such a row
    /// leaves the outbox too, or a later batch would change the job that is there.
    pub(crate) fn forgive_repeats(
        &self,
        rejected: &mut Vec<(&Entry, &Rejection)>,
        change: &mut Change,
    ) {
        let now = rejected.iter().map(|(it, why)| (it.intent.unit, *why));
        let earlier = self.attention().map(|it| (it.unit(), &it.first.rejection));
        // These have no job, so their retry needs the whole row.
        let jobless = now
            .chain(earlier)
            .filter(|(_, why)| **why == Rejection::RejectedBefore);
        let jobless = FxHashSet::<UnitId>::from_iter(jobless.map(|(unit, _)| unit));
        rejected.retain(|(entry, rejection)| {
            let is_repeat =
                **rejection == Rejection::IdReused && !jobless.contains(&entry.intent.unit);
            let is_there = is_repeat || matches!(rejection, Rejection::ReferenceTaken { .. });
            if is_there && matches!(entry.intent.action, Action::Create(_)) {
                let rest = self.entries_of(entry.intent.unit);
                let rest = rest.filter(|it| it.is_imported);
                change.entries.extend(rest.map(|it| (it.counter(), None)));
            }
            !(is_repeat && entry.is_imported)
        });
    }
}
