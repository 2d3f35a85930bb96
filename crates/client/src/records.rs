//! Looking up and searching customers, sites, templates and parts.

use crate::{
    State,
    search::Words,
    unit::{RecordRow, Unit},
};
use jobsheet_domain::{Action, Edit, Job, Kind, Property, Record, RecordId, Setting, Swap};
use std::{cell::OnceCell, collections::BinaryHeap, sync::Arc};

const KINDS: usize = Kind::Registration as usize + 1;

/// Each kind's records by name, sorted on first use.
#[derive(Default)]
pub(crate) struct RecordIndex {
    by_kind: [OnceCell<Vec<Arc<RecordRow>>>; KINDS],
    version: u64,
}

impl RecordIndex {
    pub fn invalidate(&mut self) {
        self.by_kind = Default::default();
        self.version += 1;
    }
}

impl RecordRow {
    /// Made on first use. The name comes first, so this is also what records are sorted by.
    fn search_text(&self) -> &str {
        self.search_text.get_or_init(|| {
            let assets = self.record.site().into_iter().flat_map(|site| &site.assets);
            let assets = assets.flat_map(|asset| asset.properties.iter());
            let mut text = String::new();
            for (property, value) in self.record.properties.iter().chain(assets) {
                if property != Property::Logo {
                    text.extend([value, "\n"]);
                }
            }
            text.to_lowercase()
        })
    }
}

impl State {
    pub fn record(&self, id: RecordId) -> Option<&Arc<Record>> {
        Some(&self.unit(id.into())?.as_record()?.record)
    }

    /// The name of the firm's time zone. Empty if it has set none.
    pub fn time_zone(&self) -> &str {
        let letterhead = self.record(RecordId::LETTERHEAD);
        letterhead.map_or("", |it| it.properties.get(Property::TimeZone))
    }

    /// The edit to the letterhead that gives a firm with no time zone this one.
    pub fn adopt_zone(&self, name: &str) -> Option<Action> {
        let property = Property::TimeZone;
        (self.time_zone().is_empty() && property.is_well_formed(name)).then(|| {
            let (from, to) = (String::new(), name.into());
            Action::Edit(Edit::Property {
                asset: None,
                property,
                swap: Swap { from, to },
            })
        })
    }

    pub fn site_of(&self, job: &Job) -> Option<&Arc<Record>> {
        self.record(job.site()?).filter(|it| it.site().is_some())
    }

    pub fn setting_of(&self, job: &Job) -> Setting {
        job.setting(self.site_of(job).map(Arc::as_ref))
    }

    /// By name, those with every word of `text` in their properties or their assets'.
    pub fn find_records(&self, kind: Kind, text: &str, with_archived: bool) -> Vec<Arc<Record>> {
        let words = Words::new(text);
        let sorted = self.record_index.by_kind[kind as usize].get_or_init(|| self.sorted(kind));
        let found = sorted.iter().filter(|row| {
            words.are_in(|| row.search_text()) && (with_archived || !row.record.is_archived)
        });
        found.map(|row| Arc::clone(&row.record)).collect()
    }

    /// Changes whenever a record might have, so that screens can skip a search.
    pub fn records_version(&self) -> u64 {
        self.record_index.version
    }

    fn sorted(&self, kind: Kind) -> Vec<Arc<RecordRow>> {
        let rows = self.units().filter_map(Unit::as_record);
        let rows = Vec::from_iter(rows.filter(|row| row.record.kind() == kind));
        // A heap sorts with a fraction of the code that one more `sort` adds to the download.
        let keys = rows.iter().enumerate();
        let keys =
            BinaryHeap::from_iter(keys.map(|(at, row)| (row.search_text(), row.record.id, at)));
        let sorted = keys.into_sorted_vec().into_iter();
        sorted.map(|(.., at)| Arc::clone(rows[at])).collect()
    }
}
