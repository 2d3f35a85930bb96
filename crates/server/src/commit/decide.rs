//! Deciding a batch: from stored facts to the rows to write, with no I/O, clock or randomness.

use super::{Author, Entry, Submission};
use crate::store::history::Version;
use jobsheet_domain::{
    Actor, Audience, Intent, IntentId, Job, JobId, People, Rejection, Role, apply,
};
use jobsheet_protocol::{Outcome, Unopened};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// What is stored about a batch's intents and jobs, read under the counter lock.
pub struct Facts {
    /// The last version that has been issued.
    pub version: Version,
    pub people: People,
    /// The author's, now.
    pub role: Role,
    pub entries: HashMap<IntentId, Entry>,
    pub jobs: HashMap<JobId, Job>,
    /// The jobs that have ever been on the author's list.
    pub held: HashSet<JobId>,
}

/// Everything that one transaction is to write.
#[derive(Default)]
pub struct Plan<'a> {
    /// For each submission in turn, stopping short at one that is too new.
    pub outcomes: Vec<Outcome>,
    /// For those that had not been decided before, in order.
    pub decisions: Vec<Decision<'a>>,
    pub jobs: Vec<Job>,
    pub feed: Vec<FeedRow>,
}

/// A new row of the audit trail.
pub struct Decision<'a> {
    pub submission: &'a Submission,
    pub kind: &'static str,
    pub version: Version,
    pub outcome: Outcome,
}

pub struct FeedRow {
    pub audience: Audience,
    pub job: JobId,
    pub version: Version,
    pub is_present: bool,
}

pub fn decide(facts: Facts, author: Author, batch: &[Submission]) -> Plan<'_> {
    let mut decider = Decider {
        facts,
        author,
        changed: BTreeMap::new(),
        plan: Plan::default(),
    };
    let outcomes = batch.iter().map_while(|one| decider.outcome(one)).collect();
    Plan {
        outcomes,
        ..decider.finish()
    }
}

/// Keeps `facts` up to date as it goes, so that a batch decides as its intents would one by one.
struct Decider<'a> {
    facts: Facts,
    author: Author,
    changed: BTreeMap<JobId, Change>,
    plan: Plan<'a>,
}

#[derive(Default)]
struct Change {
    /// Of the last intent applied. No two jobs share one, so a page can end at any job.
    version: Version,
    /// Everyone whom the job was for at any point in the batch.
    audiences: BTreeSet<Audience>,
}

impl<'a> Decider<'a> {
    fn outcome(&mut self, submission: &'a Submission) -> Option<Outcome> {
        if let Some(entry) = self.facts.entries.get(&submission.id()) {
            return entry.answer(self.author.user, submission);
        }
        let version = self.facts.version + 1;
        let (kind, result) = match submission.envelope().map(|envelope| envelope.open()) {
            Some(Ok(intent)) => (intent.action.kind(), self.apply(&intent, version)),
            Some(Err(Unopened::TooNew)) => return None,
            Some(Err(Unopened::Malformed)) => ("malformed", Err(Rejection::Malformed)),
            None => ("withdrawal", Err(Rejection::Withdrawn)),
        };
        let outcome = result.map_or_else(Outcome::Rejected, |()| Outcome::Applied);
        let entry = Entry {
            user: self.author.user,
            submission: submission.clone(),
            outcome: outcome.clone(),
        };
        self.facts.version = version;
        self.facts.entries.insert(submission.id(), entry);
        self.plan.decisions.push(Decision {
            submission,
            kind,
            version,
            outcome: outcome.clone(),
        });
        Some(outcome)
    }

    fn apply(&mut self, intent: &Intent, version: Version) -> Result<(), Rejection> {
        let actor = Actor {
            user: self.author.user,
            role: self.facts.role,
            has_held_job: self.facts.held.contains(&intent.job),
            people: &self.facts.people,
        };
        let mut slot = self.facts.jobs.remove(&intent.job);
        let before = slot.as_ref().map(Job::audiences).unwrap_or_default();
        let result = apply(&mut slot, intent, actor);
        if let Some(job) = slot {
            if result.is_ok() {
                let change = self.changed.entry(job.id).or_default();
                change.version = version;
                change.audiences.extend(before);
                change.audiences.extend(job.audiences());
                if job.is_for(Audience::Engineer(actor.user)) {
                    self.facts.held.insert(job.id);
                }
            }
            self.facts.jobs.insert(job.id, job);
        }
        result
    }

    fn finish(mut self) -> Plan<'a> {
        for (id, change) in self.changed {
            let job = self.facts.jobs.remove(&id).expect("changed jobs are kept");
            let rows = change.audiences.into_iter().map(|audience| FeedRow {
                audience,
                job: id,
                version: change.version,
                is_present: job.is_for(audience),
            });
            self.plan.feed.extend(rows);
            self.plan.jobs.push(job);
        }
        self.plan
    }
}
