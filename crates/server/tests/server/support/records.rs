//! Shorthand for records.

use super::{APPLIED, Device, new_job, outcomes};
use jobsheet_domain::{
    Action, AssetId, Edit, JobId, NewJob, NewRecord, Place, Properties, Property, RecordId, Site,
    Swap, UserId,
};
use uuid::Uuid;

pub const SITE: NewRecord = NewRecord::Site { customer: None };

pub fn record_id() -> RecordId {
    RecordId(Uuid::new_v4())
}

fn named(name: &str) -> Properties {
    Properties::from_iter([(Property::Name, name)])
}

pub fn new_record(record: NewRecord) -> Action {
    let properties = named("Mill");
    Action::CreateRecord { record, properties }
}

pub fn new_asset() -> Action {
    Action::AddAsset {
        asset: AssetId(Uuid::new_v4()),
        properties: named("Boiler"),
    }
}

pub fn set(property: Property, from: &str, to: &str) -> Action {
    let (from, to) = (from.into(), to.into());
    Action::Edit(Edit::Property {
        asset: None,
        property,
        swap: Swap { from, to },
    })
}

fn place(site: RecordId) -> Place {
    Place { site, asset: None }
}

pub fn new_job_at(site: RecordId, engineer: Option<UserId>) -> NewJob {
    NewJob {
        place: Some(place(site)),
        ..new_job(engineer)
    }
}

pub fn relocate(from: Option<RecordId>, to: Option<RecordId>) -> Action {
    let (from, to) = (from.map(place), to.map(place));
    let swap = Swap { from, to };
    Action::Edit(Edit::Place { swap })
}

impl Device {
    pub async fn add(&mut self, record: NewRecord) -> RecordId {
        let id = record_id();
        assert_eq!(self.act(id, new_record(record)).await, APPLIED);
        id
    }

    pub async fn create_at(&mut self, site: RecordId, engineer: &Self) -> JobId {
        let intent = self.creation(new_job_at(site, Some(engineer.user())));
        let job = intent.unit.job();
        assert_eq!(outcomes(&self.push(&[intent]).await), [APPLIED]);
        job
    }

    /// The ids of the records that it holds once it has caught up.
    pub async fn held(&mut self) -> Vec<RecordId> {
        self.catch_up().await;
        self.records.keys().copied().collect()
    }

    pub fn site(&self, id: RecordId) -> &Site {
        self.records[&id].site().unwrap()
    }
}
