//! Deciding a batch: from stored facts to the rows to write, with no I/O, clock or randomness.

use super::{Author, Entry, Sites, Submission, resent::apply_in_any_order};
use crate::store::{
    feed::{Feed, FeedRow},
    history::Version,
    jobs::Keys,
};
use jobsheet_domain::{
    Action, Actor, Audience, Intent, IntentId, Job, People, Record, Rejection, Role, UnitId,
    apply_to_record,
};
use jobsheet_protocol::{Outcome, Unopened};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

/// What is stored about a batch's intents and units, read under the counter lock.
pub struct Facts {
    pub people: Arc<People>,
    /// The author's, now.
    pub role: Role,
    /// For the batch's intents, and those whose evidence it removes.
    pub entries: HashMap<IntentId, Entry>,
    pub jobs: HashMap<UnitId, Job>,
    pub records: HashMap<UnitId, Record>,
    /// The jobs and sites that have ever been the author's. The office needs none.
    pub held: HashSet<UnitId>,
    /// Whether devices may still be resending after a restore. False if the author needs no excuse.
    pub is_recovering: bool,
}

/// Everything that one transaction is to write.
#[derive(Default)]
pub struct Plan<'a> {
    /// For each submission in turn, stopping short at one that is too new.
    pub outcomes: Vec<Outcome>,
    /// For those that had not been decided before, in order.
    pub decisions: Vec<Decision<'a>>,
    pub jobs: Vec<Job>,
    /// For those of the jobs that were there before.
    pub stored_keys: HashMap<UnitId, Keys>,
    pub records: Vec<Record>,
    /// For every unit but the sites, whose holders depend on jobs outside the batch.
    pub feed: Vec<FeedRow>,
    pub sites: Sites,
}

/// A new row of the audit trail.
pub struct Decision<'a> {
    pub author: Author,
    pub submission: &'a Submission,
    pub kind: &'static str,
    pub version: Version,
    pub outcome: Outcome,
    /// The rejected intent that this one has dealt with.
    pub resolves: Option<IntentId>,
}

/// `version` is the last that has been issued.
pub fn decide(facts: Facts, version: Version, author: Author, batch: &[Submission]) -> Plan<'_> {
    let keys = facts.jobs.iter().map(|(unit, job)| (*unit, Keys::of(job)));
    let stored_keys = keys.collect();
    let mut decider = Decider {
        facts,
        version,
        author,
        changed_jobs: BTreeMap::new(),
        changed_records: BTreeMap::new(),
        raised_before: HashSet::new(),
        plan: Plan::default(),
    };
    let outcomes = batch.iter().map_while(|one| decider.outcome(one)).collect();
    Plan {
        outcomes,
        stored_keys,
        ..decider.finish()
    }
}

/// Keeps `facts` up to date as it goes, so that a batch decides as its intents would one by one.
struct Decider<'a> {
    facts: Facts,
    version: Version,
    author: Author,
    changed_jobs: BTreeMap<UnitId, Change>,
    /// Each with the version of the last intent applied.
    changed_records: BTreeMap<UnitId, Version>,
    /// The creations in this batch whose job or record was there already.
    raised_before: HashSet<IntentId>,
    plan: Plan<'a>,
}

#[derive(Default)]
struct Change {
    /// Of the last intent applied.
    version: Version,
    /// Everyone whom the job was for at any point in the batch.
    audiences: BTreeSet<Audience>,
    /// Whether at any point the job was there, and not for the author as an engineer.
    was_anothers: bool,
}

impl<'a> Decider<'a> {
    fn outcome(&mut self, submission: &'a Submission) -> Option<Outcome> {
        let (id, outcome) = (submission.id(), self.judge(submission)?);
        if outcome == Outcome::Rejected(Rejection::IdReused) && submission.unit() == id.into() {
            self.raised_before.insert(id);
        }
        Some(outcome)
    }

    fn judge(&mut self, submission: &'a Submission) -> Option<Outcome> {
        if let Some(entry) = self.facts.entries.get(&submission.id()) {
            return entry.answer(self.author.user, submission);
        }
        let version = self.version + 1;
        let opened = submission.open();
        let (kind, result) = match opened {
            Some(Ok(intent)) => (intent.action.kind(), self.apply(intent, version)),
            Some(Err(Unopened::TooNew)) => return None,
            Some(Err(Unopened::Malformed)) => ("malformed", Err(Rejection::Malformed)),
            None => ("withdrawal", Err(Rejection::Withdrawn)),
        };
        let resolves = match opened.and_then(Result::ok).map(|intent| &intent.action) {
            Some(Action::Resolve { rejected, .. }) if result.is_ok() => Some(*rejected),
            _ => None,
        };
        let outcome = result.map_or_else(Outcome::Rejected, |()| Outcome::Applied);
        let entry = Entry {
            user: self.author.user,
            submission: submission.clone(),
            outcome: outcome.clone(),
        };
        self.version = version;
        self.facts.entries.insert(submission.id(), entry);
        self.plan.decisions.push(Decision {
            author: self.author,
            submission,
            kind,
            version,
            outcome: outcome.clone(),
            resolves,
        });
        Some(outcome)
    }

    fn apply(&mut self, intent: &Intent, version: Version) -> Result<(), Rejection> {
        let (facts, unit) = (&self.facts, &intent.unit);
        let creation = IntentId(unit.0);
        // The rest of an imported row, such as its status, must not change a job that was there.
        if self.raised_before.contains(&creation) && creation.which_offshoot(intent.id.0).is_some()
        {
            return Err(Rejection::IdReused);
        }
        match intent.action.is_for_record() {
            true if !facts.jobs.contains_key(unit) => self.apply_to_record(intent, version),
            false if !facts.records.contains_key(unit) => self.apply_to_job(intent, version),
            _ => Err(Rejection::IdReused),
        }
    }

    fn apply_to_job(&mut self, intent: &Intent, version: Version) -> Result<(), Rejection> {
        let unit = intent.unit;
        let mut slot = self.facts.jobs.remove(&unit);
        let audiences = slot.as_ref().map(Job::audiences).unwrap_or_default();
        let author = Audience::Engineer(self.author.user);
        let was_anothers = slot.as_ref().is_some_and(|job| !job.is_for(author));
        let site = slot.as_ref().and_then(Job::site);
        let result = apply_in_any_order(&mut slot, intent, self.actor(intent), &self.facts);
        let Some(job) = slot else { return result };
        if result.is_ok() {
            let change = self.changed_jobs.entry(unit).or_default();
            change.version = version;
            change.was_anothers |= was_anothers;
            change.audiences.extend(&audiences);
            change.audiences.extend(job.audiences());
            for site in site.into_iter().chain(job.site()) {
                self.plan.sites.touch(site).jobs.insert(job.id);
            }
            if let Some(site) = site
                && (job.site() != Some(site) || audiences.iter().any(|it| !job.is_for(*it)))
            {
                self.plan.sites.touch(site).may_lose_holders = true;
            }
            if job.is_for(author) {
                self.facts.held.insert(unit);
            }
        }
        self.facts.jobs.insert(unit, job);
        result
    }

    fn apply_to_record(&mut self, intent: &Intent, version: Version) -> Result<(), Rejection> {
        let unit = intent.unit;
        let mut slot = self.facts.records.remove(&unit);
        let is_new = slot.is_none();
        let result = apply_to_record(&mut slot, intent, self.actor(intent));
        let Some(record) = slot else { return result };
        if result.is_ok() {
            self.changed_records.insert(unit, version);
        }
        if is_new && record.site().is_some() {
            let creator = Audience::of(self.author.user, self.facts.role);
            self.plan.sites.touch(unit).creator = Some(creator);
            self.facts.held.insert(unit);
        }
        self.facts.records.insert(unit, record);
        result
    }

    fn actor(&self, intent: &Intent) -> Actor<'_> {
        let has_held = |unit: UnitId| self.facts.held.contains(&unit);
        Actor {
            user: self.author.user,
            role: self.facts.role,
            has_held_unit: has_held(intent.unit),
            has_held_site: intent.action.site().map(UnitId::from).is_some_and(has_held),
            people: &self.facts.people,
        }
    }

    fn finish(mut self) -> Plan<'a> {
        let author = Audience::Engineer(self.author.user);
        for (unit, change) in self.changed_jobs {
            let job = self
                .facts
                .jobs
                .remove(&unit)
                .expect("a changed job is kept");
            let rows = change.audiences.into_iter().map(|audience| FeedRow {
                feed: Feed::Own(audience),
                unit,
                version: change.version,
                is_present: job.is_for(audience),
                is_own_work: audience == author && !change.was_anothers,
                listed_ms: Some(job.listed_ms()),
            });
            self.plan.feed.extend(rows);
            self.plan.jobs.push(job);
        }
        for (unit, version) in self.changed_records {
            let record = self.facts.records.remove(&unit);
            let record = record.expect("a changed record is kept");
            match record.site() {
                Some(_) => self.plan.sites.touch(unit).has_changed = true,
                None => self.plan.feed.push(FeedRow {
                    feed: Feed::home_of(&record),
                    unit,
                    version,
                    is_present: true,
                    is_own_work: false,
                    listed_ms: None,
                }),
            }
            self.plan.records.push(record);
        }
        self.plan
    }
}
