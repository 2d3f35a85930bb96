//! The changes that a reply carries.

use super::cursor::{Origin, Place, Stage};
use crate::{
    clock::HOUR_MS,
    store::{
        self, Connection,
        feed::Feed,
        history::{Head, Version},
        pages::{self, Filter, Item, State},
        users,
    },
};
use jobsheet_domain::{Audience, UnitId};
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
    after: Version,
}

impl Pull<'_> {
    /// The page after `place`, which is in this audience's scope, with the units in `named`
    /// whether or not they fall on it.
    pub async fn changes(
        mut self,
        place: Option<Place>,
        mut named: BTreeSet<UnitId>,
    ) -> store::Result<(Changes<Box<RawValue>, Box<RawValue>>, Place)> {
        let is_office = self.audience == Audience::Office;
        let place = place.filter(|place| place.removals_after() >= self.head.trimmed_version);
        let mut turn = match place {
            Some(place) => self.page(place.stage, place.after).await?,
            None => self.first_page().await?,
        };
        for item in &turn.items {
            named.remove(&item.unit);
        }
        let named = Vec::from_iter(named);
        turn.items
            .extend(pages::items(self.db, self.audience, &named).await?);

        let people_version = self.head.people_version;
        let people = match place {
            Some(place) if place.people_version == people_version => None,
            _ => Some(users::people(self.db).await?),
        };
        let mut changes = Changes {
            reset: place.is_none(),
            jobs: Vec::new(),
            records: Vec::new(),
            removed: Vec::new(),
            people,
            more: turn.stage != Stage::Following || turn.after < self.head.mark.version,
        };
        for item in turn.items {
            match item.state {
                State::Job(document) => changes.jobs.push(document),
                State::Record(document) => changes.records.push(document),
                State::Absent => changes.removed.push(item.unit),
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

    async fn first_page(&mut self) -> store::Result<Turn> {
        let version = self.head.mark.version;
        if pages::fits_one_page(self.db, self.audience).await? {
            let sources = self.every_feed(&Filter::Present);
            let page = pages::page(self.db, &sources, 0..=version).await?;
            return Ok(Turn {
                items: page.items,
                stage: Stage::Following,
                after: version,
            });
        }
        let at_ms = self.now_ms;
        self.page(Stage::Near(Origin { version, at_ms }), 0).await
    }

    async fn page(&mut self, stage: Stage, after: Version) -> store::Result<Turn> {
        let last = match stage {
            Stage::Near(origin) | Stage::Far(origin) | Stage::Catalogue(origin) => origin.version,
            Stage::Following => self.head.mark.version,
        };
        let sources = self.sources(stage);
        let page = pages::page(self.db, &sources, after + 1..=last).await?;
        let (stage, after) = match (page.stopped_at, stage) {
            (Some(version), _) => (stage, version),
            (None, Stage::Near(origin)) => (Stage::Far(origin), 0),
            (None, Stage::Far(origin)) if !pages::is_empty(self.db, Feed::Catalogue).await? => {
                (Stage::Catalogue(origin), 0)
            }
            (None, _) => (Stage::Following, last),
        };
        Ok(Turn {
            items: page.items,
            stage,
            after,
        })
    }

    fn sources(&self, stage: Stage) -> Vec<(Feed, Filter)> {
        let own = Feed::Own(self.audience);
        let near = |at_ms: i64| at_ms.saturating_sub(NEAR_MS)..=at_ms.saturating_add(NEAR_MS);
        match stage {
            Stage::Near(origin) => vec![
                (own, Filter::Within(near(origin.at_ms))),
                (Feed::Shared, Filter::Present),
            ],
            Stage::Far(origin) => vec![(own, Filter::Outside(near(origin.at_ms)))],
            Stage::Catalogue(_) => vec![(Feed::Catalogue, Filter::Present)],
            Stage::Following => self.every_feed(&Filter::Changes).into(),
        }
    }

    fn every_feed(&self, filter: &Filter) -> [(Feed, Filter); 3] {
        Feed::all_for(self.audience).map(|feed| (feed, filter.clone()))
    }
}
