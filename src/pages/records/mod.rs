//! What the firm keeps between jobs. The job's pages and the office's use some of these parts.

mod assets;
mod choice;
mod controls;
mod form;
mod history;
mod list;
mod page;

pub use page::{RecordPage, editor};

pub(super) use assets::{AddAsset, CorrectAsset, asset_facts};
pub use choice::{AssetChoice, RecordChoice, Select};
pub use controls::{Checkbox, FoldedForm, Pages, archived_chip, badge, focus_soon, replace_page};
pub use form::{PropertyFields, RecordFields, RecordForm, lines};
pub(super) use history::History;
pub use list::{Find, RecordList};

use super::for_param;
use jobsheet_client::State;
use jobsheet_domain::{
    Action, Actor, Intent, IntentId, Kind, Record, RecordId, Rejection, apply_to_record,
};
use leptos::prelude::*;
use std::sync::Arc;

/// A record as the device has it now, if it does.
pub(super) type Held = Memo<Option<Arc<Record>>>;

/// The records of one kind, which the office lists and adds to.
#[derive(Clone, Copy)]
pub struct Shelf {
    pub kind: Kind,
    /// Its name in addresses.
    pub slug: &'static str,
    pub label: &'static str,
}

impl Shelf {
    pub const ALL: [Self; 4] = [
        Self::new(Kind::Site, "site", "Sites"),
        Self::new(Kind::Customer, "customer", "Customers"),
        Self::new(Kind::Template, "template", "Checklists"),
        Self::new(Kind::Part, "part", "Parts"),
    ];

    const fn new(kind: Kind, slug: &'static str, label: &'static str) -> Self {
        Self { kind, slug, label }
    }

    pub fn named(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shelf| shelf.slug == slug)
    }

    fn of(kind: Kind) -> Option<Self> {
        Self::ALL.into_iter().find(|shelf| shelf.kind == kind)
    }

    pub fn href(self) -> String {
        format!("/records?kind={}", self.slug)
    }
}

pub fn href(record: RecordId) -> String {
    format!("/records/{record}")
}

/// What the reducer would make of `action`, from a user who holds the record.
pub fn verdict(state: &State, id: RecordId, action: Action) -> Result<(), Rejection> {
    let intent = Intent {
        id: IntentId(id.0),
        unit: id.into(),
        done_ms: 0,
        action,
    };
    let actor = Actor {
        user: state.me().id,
        role: state.me().role,
        has_held_unit: true,
        has_held_site: false,
        people: state.people(),
    };
    let mut copy = state.record(id).map(|record| Record::clone(record));
    apply_to_record(&mut copy, &intent, actor)
}
