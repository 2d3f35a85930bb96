//! The one form for a record or an asset, new or not.

use super::RecordChoice;
use crate::{
    components::{self, TextField},
    state::{
        Session,
        changes::{CUSTOMER, Changes},
    },
    words,
};
use jobsheet_browser::time;
use jobsheet_domain::{AssetId, Edit, Kind, Properties, Property, RecordId};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct RecordForm {
    pub changes: Changes,
    /// `None` while what the form describes has yet to be created.
    pub record: Option<RecordId>,
    pub asset: Option<AssetId>,
    pub properties: &'static [Property],
}

impl RecordForm {
    pub fn creating(kind: Kind, draft_name: String) -> Self {
        Self {
            changes: Changes::new(Session::current(), draft_name),
            record: None,
            asset: None,
            properties: kind.properties(),
        }
    }

    pub fn editing(kind: Kind, record: RecordId, draft_name: String) -> Self {
        Self {
            record: Some(record),
            ..Self::creating(kind, draft_name)
        }
    }

    pub fn text(self, property: Property) -> String {
        let typed = self.changes.draft.typed(words::record::property(property));
        typed.unwrap_or_else(|| self.saved(property))
    }

    pub fn set(self, property: Property, text: String) {
        let label = words::record::property(property);
        self.changes.touch(label, &untrack(|| self.saved(property)));
        self.changes.draft.set(label, text);
    }

    pub fn values(self) -> Properties {
        let value = |&property: &Property| (property, self.value(property));
        self.properties.iter().map(value).collect()
    }

    pub fn customer(self) -> Option<RecordId> {
        let chosen = self.changes.chosen(CUSTOMER);
        chosen.unwrap_or_else(|| self.saved_customer())
    }

    pub fn save(self) {
        self.save_with(Ok(None));
    }

    /// Saves one intent for each value that differs, so that a clash on one spares the others.
    pub fn save_with(self, other: Result<Option<Edit>, String>) {
        match (self.record, untrack(|| self.edits(other?))) {
            (Some(record), Ok(edits)) => self.changes.save_edits(record.into(), edits, None),
            (_, outcome) => self.changes.draft.error.set(outcome.err()),
        }
    }

    pub fn property_edits(self) -> Vec<Edit> {
        let edit = |&property: &Property| {
            let label = words::record::property(property);
            Some(Edit::Property {
                asset: self.asset,
                property,
                swap: self.changes.swap(label, self.value(property))?,
            })
        };
        self.properties.iter().filter_map(edit).collect()
    }

    fn edits(self, other: Option<Edit>) -> Result<Vec<Edit>, String> {
        let zone = self
            .changes
            .draft
            .text(words::record::property(Property::TimeZone));
        if !zone.trim().is_empty() && !time::is_zone(zone.trim()) {
            return Err(words::record::unknown_zone(zone.trim()));
        }
        let mut edits = self.property_edits();
        let customer = self.changes.swap(CUSTOMER, self.customer());
        edits.extend(customer.map(|swap| Edit::Customer { swap }));
        edits.extend(other);
        Ok(edits)
    }

    fn value(self, property: Property) -> String {
        self.text(property).trim().to_owned()
    }

    fn saved(self, property: Property) -> String {
        let saved = self.changes.session.read(|state| {
            let record = state.record(self.record?)?;
            let properties = match self.asset {
                Some(asset) => &record.asset(asset)?.properties,
                None => &record.properties,
            };
            Some(properties.get(property).to_owned())
        });
        saved.unwrap_or_default()
    }

    fn saved_customer(self) -> Option<RecordId> {
        let session = self.changes.session;
        session.read(|state| state.record(self.record?)?.site()?.customer)
    }

    fn set_customer(self, customer: Option<RecordId>) {
        let saved = untrack(|| self.saved_customer());
        self.changes.touch(CUSTOMER, &saved);
        self.changes.choose(CUSTOMER, &customer);
    }
}

/// Draws the field for a logo, which only the office's module has.
type LogoField = fn(RecordForm) -> AnyView;

/// Everything that a record of one kind has, apart from a template's items. Only the office holds
/// customers to choose from.
#[component]
pub fn RecordFields(
    form: RecordForm,
    kind: Kind,
    #[prop(optional)] logo: Option<LogoField>,
) -> impl IntoView {
    let session = form.changes.session;
    let is_office = session.peek(|state| state.me().role.is_office());
    let customer = (kind == Kind::Site && is_office).then(|| {
        let chosen = Signal::derive(move || form.customer());
        let on_pick = Callback::new(move |customer| form.set_customer(customer));
        view! { <RecordChoice kind=Kind::Customer chosen on_pick /> }
    });
    view! {
        <div class="card">
            <PropertyFields form logo />
            {customer}
        </div>
    }
    .into_any()
}

#[component]
pub fn PropertyFields(
    form: RecordForm,
    #[prop(optional_no_strip)] logo: Option<LogoField>,
) -> impl IntoView {
    let field = |&property: &Property| {
        let kind = match property {
            Property::Logo => return logo.map(|field| field(form)).into_any(),
            Property::Hazards | Property::AccessNotes => components::Kind::Lines,
            Property::Phone => components::Kind::Phone,
            _ => components::Kind::Line,
        };
        let label = words::record::property(property);
        let value = Signal::derive(move || form.text(property));
        let placeholder = match property {
            Property::TimeZone => "Such as Europe/London",
            _ => "",
        };
        view! { <TextField label kind value placeholder on_input=move |text| form.set(property, text) /> }
            .into_any()
    };
    let fields = Vec::from_iter(form.properties.iter().map(field));
    view! { <div class="field-row properties">{fields}</div> }.into_any()
}

/// Those of `shown` that have a value, to be read and not changed.
pub fn facts(properties: &Properties, shown: &[Property]) -> AnyView {
    let fact = |&property: &Property| {
        let text = properties.get(property);
        (!text.is_empty() && property != Property::Logo).then(|| {
            view! {
                <dt>{words::record::property(property)}</dt>
                <dd class="prose" dir="auto">
                    {text.to_owned()}
                </dd>
            }
        })
    };
    let facts = Vec::from_iter(shown.iter().filter_map(fact));
    view! { <dl class="facts record-facts">{facts}</dl> }.into_any()
}

/// The entries of a list that was typed one to a line.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}
