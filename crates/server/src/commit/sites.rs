//! What follows for sites when their jobs change: their history, and who holds them.

use crate::store::{
    self, Connection,
    feed::{self, Feed, FeedRow},
    history::Version,
    jobs, records,
};
use jobsheet_domain::{Audience, Job, JobId, Record, UnitId};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The sites that one batch has touched. A job may name one that does not exist.
#[derive(Default)]
pub struct Sites(BTreeMap<UnitId, Touch>);

#[derive(Default)]
pub struct Touch {
    /// The changed jobs that are at the site, or were.
    pub jobs: BTreeSet<JobId>,
    /// Those of them that go to no device, and so bring the site to none.
    pub withheld: BTreeSet<JobId>,
    /// Whether the stored site differs from the one that its holders have.
    pub has_changed: bool,
    /// Whether a job has left the site, or left someone's feed.
    pub may_lose_holders: bool,
    /// Who created it, if this batch did.
    pub creator: Option<Audience>,
}

impl Sites {
    pub fn touch(&mut self, site: impl Into<UnitId>) -> &mut Touch {
        self.0.entry(site.into()).or_default()
    }

    /// Call this once the batch's `changed` jobs, its records and their feed rows are saved.
    /// Returns the further rows that it saves, whose versions follow `version`.
    pub async fn follow_jobs(
        mut self,
        db: &mut Connection,
        changed: &[Job],
        version: Version,
    ) -> store::Result<Vec<FeedRow>> {
        let mut sites = records::load(db, &self.ids(|_| true)).await?;
        // A job that names a customer as its site must not bring that to an engineer.
        let is_site = |record: &Record| record.site().is_some();
        self.0.retain(|id, _| sites.get(id).is_some_and(is_site));
        let earlier = jobs::at(db, &self.ids(|touch| touch.creator.is_some())).await?;
        for job in earlier.values() {
            if let Some(site) = job.site() {
                self.touch(site).jobs.insert(job.id);
            }
        }
        let jobs = earlier.values().chain(changed).map(|job| (job.id, job));
        let updated = self.update_histories(&mut sites, &jobs.collect());
        records::save(db, &Vec::from_iter(&updated)).await?;
        self.update_feeds(db, changed, version).await
    }

    fn ids(&self, test: impl Fn(&Touch) -> bool) -> Vec<UnitId> {
        let touches = self.0.iter().filter(|(_, touch)| test(touch));
        touches.map(|(id, _)| *id).collect()
    }

    /// Takes out, and returns, the sites whose history is now different.
    fn update_histories(
        &mut self,
        sites: &mut HashMap<UnitId, Record>,
        jobs: &HashMap<JobId, &Job>,
    ) -> Vec<Record> {
        let updated = self.0.iter_mut().filter_map(|(id, touch)| {
            let mut record = sites.remove(id)?;
            let site = record.site_mut()?;
            let before = site.history.clone();
            for job in touch.jobs.iter().map(|job| jobs[job]) {
                match job.site() == Some(id.record()) {
                    true => site.remember(job),
                    false => site.forget(job.id),
                }
            }
            let is_different = site.history != before;
            touch.has_changed |= is_different;
            is_different.then_some(record)
        });
        updated.collect()
    }

    async fn update_feeds(
        self,
        db: &mut Connection,
        changed: &[Job],
        version: Version,
    ) -> store::Result<Vec<FeedRow>> {
        let mut holders = feed::holders(db, &self.ids(|_| true)).await?;
        let mut entitled = feed::holders_of_jobs_at(db, &self.ids(Touch::needs_recount)).await?;
        for job in changed {
            let is_withheld = |touch: &Touch| touch.withheld.contains(&job.id);
            if let Some(site) = job.site()
                && !self.0.get(&site.into()).is_some_and(is_withheld)
            {
                let audiences = entitled.entry(site.into()).or_default();
                audiences.extend(job.audiences());
            }
        }
        let mut rows = Vec::new();
        for ((unit, touch), version) in self.0.into_iter().zip(version + 1..) {
            let before = holders.remove(&unit).unwrap_or_default();
            let mut after = entitled.remove(&unit).unwrap_or_default();
            after.insert(Audience::Office);
            if !touch.needs_recount() {
                after.extend(&before);
            }
            let to_tell = touch.audiences_to_tell(&before, &after).into_iter();
            rows.extend(to_tell.map(|audience| FeedRow {
                feed: Feed::Own(audience),
                unit,
                version,
                is_present: after.contains(&audience),
                is_own_work: false,
                listed_ms: None,
            }));
        }
        feed::save(db, &rows).await?;
        Ok(rows)
    }
}

impl Touch {
    /// A recount reads every job at the site, which would make a long import quadratic.
    fn needs_recount(&self) -> bool {
        self.may_lose_holders || self.creator.is_some()
    }

    /// The creator gets a row even with no job there, as a row is what lets them change the site.
    fn audiences_to_tell(
        &self,
        before: &BTreeSet<Audience>,
        after: &BTreeSet<Audience>,
    ) -> BTreeSet<Audience> {
        let mut audiences = match self.has_changed {
            true => before | after,
            false => before ^ after,
        };
        audiences.extend(self.creator);
        audiences
    }
}
