//! The changes that a reply carries.

use super::cursor::{Origin, Place, Stage};
use crate::{
    clock::HOUR_MS,
    store::{
        Connection,
        feed::{self, Filter, Item},
        history::Head,
        users,
    },
};
use jobsheet_domain::{Audience, JobId};
use jobsheet_protocol::Changes;
use serde_json::value::RawValue;
use std::collections::BTreeSet;

/// Either side of now: enough to cover today in any time zone.
const NEAR_MS: i64 = 36 * HOUR_MS;

/// One audience's view of one snapshot.
pub struct Pull<'a> {
    pub db: &'a mut Connection,
    pub head: &'a Head,
    pub audience: Audience,
    pub now_ms: i64,
}

/// Some items, and where the next page starts.
struct Turn {
    items: Vec<Item>,
    stage: Stage,
    after: i64,
}

impl Pull<'_> {
    /// The page after `place`, with the jobs in `named` whether or not they fall on it.
    pub async fn changes(
        mut self,
        place: Option<Place>,
        mut named: BTreeSet<JobId>,
    ) -> sqlx::Result<(Changes<Box<RawValue>>, Place)> {
        let is_office = self.audience == Audience::Office;
        let place = place.filter(|place| place.is_office == is_office);
        let mut turn = match place {
            Some(place) => self.page(place.stage, place.after).await?,
            None => self.first_page().await?,
        };
        for item in &turn.items {
            named.remove(&item.job);
        }
        let named = Vec::from_iter(named);
        turn.items
            .extend(feed::items(self.db, self.audience, &named).await?);

        let people_version = self.head.people_version;
        let people = match place {
            Some(place) if place.people_version == people_version => None,
            _ => Some(users::people(self.db).await?),
        };
        let mut changes = Changes {
            reset: place.is_none(),
            jobs: Vec::new(),
            removed: Vec::new(),
            people,
            more: turn.stage != Stage::Following || turn.after < self.head.mark.version,
        };
        for item in turn.items {
            match item.document {
                Some(document) => changes.jobs.push(document),
                None => changes.removed.push(item.job),
            }
        }
        let next = Place {
            is_office,
            people_version,
            stage: turn.stage,
            after: turn.after,
        };
        Ok((changes, next))
    }

    async fn first_page(&mut self) -> sqlx::Result<Turn> {
        let version = self.head.mark.version;
        if feed::fits_one_page(self.db, self.audience).await? {
            let page = feed::page(self.db, self.audience, 0..=version, Filter::Present).await?;
            return Ok(Turn {
                items: page.items,
                stage: Stage::Following,
                after: version,
            });
        }
        let at_ms = self.now_ms;
        self.page(Stage::Near(Origin { version, at_ms }), 0).await
    }

    async fn page(&mut self, stage: Stage, after: i64) -> sqlx::Result<Turn> {
        let near = |at_ms: i64| at_ms.saturating_sub(NEAR_MS)..=at_ms.saturating_add(NEAR_MS);
        let (last, filter) = match stage {
            Stage::Near(Origin { version, at_ms }) => {
                (version, Filter::PresentListedIn(near(at_ms)))
            }
            Stage::Far(Origin { version, at_ms }) => {
                (version, Filter::PresentListedOutside(near(at_ms)))
            }
            Stage::Following => (self.head.mark.version, Filter::Changes),
        };
        let page = feed::page(self.db, self.audience, after + 1..=last, filter).await?;
        let (stage, after) = match (page.stopped_at, stage) {
            (Some(version), _) => (stage, version),
            (None, Stage::Near(origin)) => (Stage::Far(origin), 0),
            (None, Stage::Far(_) | Stage::Following) => (Stage::Following, last),
        };
        Ok(Turn {
            items: page.items,
            stage,
            after,
        })
    }
}
