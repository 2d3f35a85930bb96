//! Rows down the commit path, a batch at a time.

use crate::{
    commit::{Author, Entry, commit_intents},
    store::{self, Connection, Store, audit, jobs, records},
};
use anyhow::{bail, ensure};
use jobsheet_domain::{Action, Intent, IntentId, Life, Rejection, UnitId};
use jobsheet_import::{Row, Sites};
use jobsheet_protocol::Outcome;
use std::collections::{BTreeSet, HashMap};
use uuid::Uuid;

/// In one transaction: few enough that a device's sync never waits long for the lock.
const COMMIT_UNITS: usize = 2_000;
/// Held in memory, to be sorted into transactions.
const BATCH_ROWS: usize = 10 * COMMIT_UNITS;
const BATCH_BYTES: usize = 4 << 20;

#[derive(Debug, Default)]
pub struct Tally {
    pub added: u64,
    pub already_there: u64,
    /// Of those added, the ones whose engineer has no account.
    pub unassigned: u64,
    /// A sentence for each of those already there that may be another job with the same reference.
    pub doubts: Vec<String>,
}

pub struct Import<'a> {
    /// `None` for a dry run where there is no database yet.
    store: Option<&'a Store>,
    is_dry_run: bool,
    now_ms: i64,
    batch: Vec<Row>,
    batch_bytes: usize,
    sites: Sites,
    tally: Tally,
}

impl<'a> Import<'a> {
    pub fn new(store: Option<&'a Store>, is_dry_run: bool, now_ms: i64) -> Self {
        Self {
            store,
            is_dry_run,
            now_ms,
            batch: Vec::new(),
            batch_bytes: 0,
            sites: Sites::default(),
            tally: Tally::default(),
        }
    }

    pub async fn add(&mut self, row: Row) -> anyhow::Result<()> {
        self.batch_bytes += row.size_bytes;
        self.batch.push(row);
        if self.batch.len() >= BATCH_ROWS || self.batch_bytes >= BATCH_BYTES {
            self.flush().await?;
        }
        Ok(())
    }

    pub async fn finish(mut self) -> anyhow::Result<Tally> {
        self.flush().await?;
        Ok(self.tally)
    }

    async fn flush(&mut self) -> anyhow::Result<()> {
        self.batch_bytes = 0;
        let spent = match self.store {
            Some(store) => self.take_stock(store).await?,
            None => HashMap::new(),
        };
        let mut intents = Vec::new();
        for row in self.batch.drain(..) {
            self.tally.added += 1;
            self.tally.unassigned += u64::from(row.lacks_account());
            let (id, first) = (IntentId(row.id.0), intents.len());
            intents.extend(self.sites.intents(row, self.now_ms));
            if spent.contains_key(&id) {
                rename(&mut intents[first..], id);
            }
        }
        match self.store {
            Some(store) if !self.is_dry_run => self.commit_sorted(store, intents).await,
            _ => Ok(()),
        }
    }

    /// Drops the rows whose jobs exist, deleted or not, and looks up the sites of the rest.
    /// Gives the rejected creations that have spent the ids of any of those.
    async fn take_stock(&mut self, store: &Store) -> store::Result<HashMap<IntentId, Entry>> {
        let db = &mut *store.reader().await?;
        let ids = Vec::from_iter(self.batch.iter().map(|row| row.id.into()));
        let stored = jobs::load(db, &ids).await?;
        let retitled = self.batch.iter().filter(|row| {
            let job = stored.get(&row.id.into());
            job.is_some_and(|job| row.may_be_other_than(&job.details.title))
        });
        let doubts = doubts(db, &Vec::from_iter(retitled)).await?;
        self.tally.doubts.extend(doubts);
        let life = |row: &Row| stored.get(&row.id.into()).map(|job| &job.life);
        (self.batch).retain(|row| matches!(life(row), None | Some(Life::Missing)));
        self.tally.already_there += (ids.len() - self.batch.len()) as u64;
        let sites = self.batch.iter().filter_map(Row::site);
        let unseen = BTreeSet::from_iter(sites.filter(|site| !self.sites.knows(*site)));
        let unseen = Vec::from_iter(unseen.into_iter().map(UnitId::from));
        for site in records::load(db, &unseen).await?.values() {
            self.sites.learn(site);
        }
        let ids = Vec::from_iter(self.batch.iter().map(|row| IntentId(row.id.0)));
        audit::entries_by_id(db, &ids).await
    }

    /// Ids are scattered, so in the file's order each transaction would rewrite most of every index.
    /// In the order of their ids, it keeps to a part of each.
    async fn commit_sorted(
        &mut self,
        store: &Store,
        mut intents: Vec<Intent>,
    ) -> anyhow::Result<()> {
        if intents.len() <= COMMIT_UNITS {
            return self.commit(store, &intents).await;
        }
        // Stable, so that a unit's intents keep their order. Sites go before the jobs at them.
        intents.sort_by_key(|intent| (!intent.action.is_for_record(), intent.unit));
        let units = intents.chunk_by(|one, next| one.unit == next.unit);
        let lengths = Vec::from_iter(units.map(<[_]>::len));
        let mut rest = intents.as_slice();
        for lengths in lengths.chunks(COMMIT_UNITS) {
            let part;
            (part, rest) = rest.split_at(lengths.iter().sum());
            self.commit(store, part).await?;
        }
        Ok(())
    }

    async fn commit(&mut self, store: &Store, intents: &[Intent]) -> anyhow::Result<()> {
        let outcomes = commit_intents(store, Author::SERVER, intents, self.now_ms).await;
        ensure!(
            outcomes.len() == intents.len(),
            "the database is busy or the disk is full; run the import again to carry on"
        );
        for (intent, outcome) in intents.iter().zip(outcomes) {
            let is_creation = matches!(intent.action, Action::Create(_));
            match outcome {
                Outcome::Applied => {}
                // Another import got there between the look and the commit.
                Outcome::Rejected(Rejection::IdReused) => {
                    self.tally.added -= u64::from(is_creation);
                    self.tally.already_there += u64::from(is_creation);
                }
                Outcome::Rejected(why) => bail!("{} was refused: {why:?}", intent.unit),
            }
        }
        Ok(())
    }
}

/// Moves the offshoots of `old` to new ids. The job and its first visit keep theirs.
fn rename(intents: &mut [Intent], old: IntentId) {
    let new = IntentId(Uuid::new_v4());
    let moved = |id| old.which_offshoot(id).map_or(id, |n| new.offshoot(n).0);
    for intent in intents {
        intent.id.0 = moved(intent.id.0);
        if let Some(visit) = intent.action.reference_mut().filter(|id| **id != old.0) {
            *visit = moved(*visit);
        }
    }
}

/// Goes by the title that a job was created with, as the office may have changed it since.
async fn doubts(db: &mut Connection, rows: &[&Row]) -> store::Result<Vec<String>> {
    let ids = Vec::from_iter(rows.iter().map(|row| IntentId(row.id.0)));
    let creations = audit::entries_by_id(db, &ids).await?;
    let doubts = rows.iter().zip(&ids).filter_map(|(row, id)| {
        let first = creations.get(id)?.submission.new_job()?;
        let (first, details) = (first.details.title, &row.job.details);
        row.may_be_other_than(&first).then(|| {
            format!(
                "line {}: {:?} is skipped, as reference {:?} was imported as {first:?}",
                row.line, details.title, details.reference
            )
        })
    });
    Ok(doubts.collect())
}
