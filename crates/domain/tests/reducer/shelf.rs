//! One record, and shorthand for what people do to it.

use crate::scene::*;

#[derive(Clone)]
pub struct Shelf {
    id: RecordId,
    pub slot: Option<Record>,
}

impl Shelf {
    pub fn empty(id: RecordId) -> Self {
        Self { id, slot: None }
    }

    pub fn with(record: NewRecord) -> Self {
        Self::empty(SITE).after(OFFICE, create_record(record))
    }

    /// A site with a [`BOILER`].
    pub fn site() -> Self {
        Self::with(NewRecord::Site { customer: None }).after(OFFICE, add_asset(BOILER))
    }

    pub fn record(&self) -> &Record {
        self.slot.as_ref().unwrap()
    }

    pub fn apply(&mut self, user: UserId, action: Action) -> Result<(), Rejection> {
        let intent = Intent {
            unit: self.id.into(),
            ..Scene::default().intent(action)
        };
        acting_as(user, |actor| {
            apply_to_record(&mut self.slot, &intent, actor)
        })
    }

    #[track_caller]
    pub fn after(mut self, user: UserId, action: Action) -> Self {
        assert_eq!(self.apply(user, action), Ok(()));
        self
    }

    /// Why `action` is refused. It must leave the record exactly as it was.
    #[track_caller]
    pub fn refusal(&self, user: UserId, action: Action) -> Rejection {
        let mut copy = self.clone();
        let rejection = copy.apply(user, action).unwrap_err();
        assert_eq!(copy.slot, self.slot, "{rejection:?} changed the record");
        rejection
    }
}

pub fn create_record(record: NewRecord) -> Action {
    let properties = Properties::from_iter([(Property::Name, "Name")]);
    Action::CreateRecord { record, properties }
}

pub fn add_asset(asset: AssetId) -> Action {
    let properties = Properties::from_iter([(Property::Name, "Name")]);
    Action::AddAsset { asset, properties }
}

pub fn set(asset: Option<AssetId>, property: Property, from: &str, to: &str) -> Action {
    let swap = swap(from, to);
    Action::Edit(Edit::Property {
        asset,
        property,
        swap,
    })
}

pub fn archive(asset: Option<AssetId>, is_archived: bool) -> Action {
    Action::Archive { asset, is_archived }
}

pub fn sell(from: Option<RecordId>, to: Option<RecordId>) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Customer { swap })
}

pub fn ticks(label: &str) -> Vec<Item> {
    vec![Item::tick(label)]
}

pub fn revise(from: &str, to: &str) -> Action {
    let (from, to) = (ticks(from), ticks(to));
    let swap = Swap { from, to };
    Action::Edit(Edit::Items { swap })
}
