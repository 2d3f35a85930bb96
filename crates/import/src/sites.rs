//! The sites and assets that imported jobs are for.

use crate::{Row, identity::derive, row::KEPT_ASSET, text};
use jobsheet_domain::{
    Action, AssetId, Intent, IntentId, NewRecord, Place, Properties, Property, Record, RecordId,
    limits,
};
use std::collections::{HashMap, hash_map::Entry};

/// The assets of each site that has been stored or planned.
#[derive(Default)]
pub struct Sites(HashMap<RecordId, Vec<AssetId>>);

impl Row {
    /// The site that it needs: one for each customer and address at which a row names an asset.
    pub fn site(&self) -> Option<RecordId> {
        let details = &self.job.details;
        self.asset
            .as_ref()
            .filter(|_| !details.address.is_empty())?;
        let [customer, address] = [&details.customer, &details.address].map(|it| text::fold(it));
        Some(RecordId(derive(&["site", &customer, &address])))
    }
}

impl Sites {
    pub fn knows(&self, site: RecordId) -> bool {
        self.0.contains_key(&site)
    }

    /// Call this for a row's stored site before placing the row.
    pub fn learn(&mut self, record: &Record) {
        let assets = record.site().into_iter().flat_map(|site| &site.assets);
        self.0
            .insert(record.id, assets.map(|asset| asset.id).collect());
    }

    /// Everything that a new row needs, in order.
    pub fn intents(&mut self, mut row: Row, now_ms: i64) -> Vec<Intent> {
        let mut intents = self.place(&mut row, now_ms);
        intents.extend(row.intents(now_ms));
        intents
    }

    /// Puts the row's job at its asset, and returns the intents that must come before the job's.
    /// An asset that cannot be recorded is kept on the job as text.
    pub fn place(&mut self, row: &mut Row, now_ms: i64) -> Vec<Intent> {
        let site = row.site();
        let Some(name) = row.asset.take() else {
            return Vec::new();
        };
        let fits = name.chars().count() <= Property::Name.max_chars();
        let placed = site
            .filter(|_| fits)
            .and_then(|site| self.plan(site, &name, row, now_ms));
        placed.unwrap_or_else(|| {
            row.job.extras.push((KEPT_ASSET.to_owned(), name));
            Vec::new()
        })
    }

    /// `None` if the site is full.
    fn plan(
        &mut self,
        site: RecordId,
        name: &str,
        row: &mut Row,
        now_ms: i64,
    ) -> Option<Vec<Intent>> {
        let asset = AssetId(derive(&["asset", &site.to_string(), &text::fold(name)]));
        let intent = |id, action| Intent {
            id: IntentId(id),
            unit: site.into(),
            done_ms: now_ms,
            action,
        };
        let mut intents = Vec::new();
        let entry = self.0.entry(site);
        if let Entry::Vacant(_) = entry {
            intents.push(intent(site.0, create_site(row)));
        }
        let assets = entry.or_default();
        if !assets.contains(&asset) {
            if assets.len() >= limits::SITE_ASSETS {
                return None;
            }
            assets.push(asset);
            let properties = Properties::from_iter([(Property::Name, name)]);
            intents.push(intent(asset.0, Action::AddAsset { asset, properties }));
        }
        let asset = Some(asset);
        row.job.place = Some(Place { site, asset });
        Some(intents)
    }
}

fn create_site(row: &Row) -> Action {
    let details = &row.job.details;
    let name = match details.customer.is_empty() {
        true => &details.address,
        false => &details.customer,
    };
    Action::CreateRecord {
        record: NewRecord::Site { customer: None },
        properties: Properties::from_iter([
            (
                Property::Name,
                text::headline(name, Property::Name.max_chars()),
            ),
            (Property::Address, details.address.clone()),
        ]),
    }
}
