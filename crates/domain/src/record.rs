//! What the firm keeps between jobs: customers, sites, templates, parts, services and its letterhead.

use crate::{AssetId, Field, Form, Item, PastVisit, RecordId, Service, limits};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Record {
    pub id: RecordId,
    pub properties: Properties,
    /// No longer offered for new work. Nothing is deleted, as jobs refer to it.
    pub is_archived: bool,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Customer,
    Site(Site),
    Template(Template),
    Part,
    Service(Service),
    /// At [`RecordId::LETTERHEAD`]. Its first edit creates it.
    Letterhead,
    /// At [`RecordId::registration`]. Its first edit creates it.
    Registration,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Site {
    pub customer: Option<RecordId>,
    pub assets: Vec<Asset>,
    /// Newest first. The server keeps it in step with the jobs.
    pub history: Vec<PastVisit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Asset {
    pub id: AssetId,
    pub properties: Properties,
    pub is_archived: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Template {
    /// Starts at 1, and rises with each change to the items.
    pub version: u32,
    pub items: Vec<Item>,
}

/// What has [`Properties`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Customer,
    Site,
    Asset,
    Template,
    Part,
    Service,
    Letterhead,
    Registration,
}

/// Edits merge property by property.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Encode, Decode,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Property {
    Name,
    Phone,
    Email,
    Address,
    Hazards,
    AccessNotes,
    Make,
    Model,
    Serial,
    Location,
    Code,
    /// A PNG file in base64.
    Logo,
    Registration,
    /// The firm's, by its IANA name. With none, each machine or device uses its own.
    TimeZone,
}

/// Holds no empty text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Properties(BTreeMap<Property, String>);

impl Record {
    pub fn kind(&self) -> Kind {
        match self.content {
            Content::Customer => Kind::Customer,
            Content::Site(_) => Kind::Site,
            Content::Template(_) => Kind::Template,
            Content::Part => Kind::Part,
            Content::Service(_) => Kind::Service,
            Content::Letterhead => Kind::Letterhead,
            Content::Registration => Kind::Registration,
        }
    }

    pub fn name(&self) -> &str {
        self.properties.get(Property::Name)
    }

    pub fn site(&self) -> Option<&Site> {
        match &self.content {
            Content::Site(site) => Some(site),
            _ => None,
        }
    }

    pub fn site_mut(&mut self) -> Option<&mut Site> {
        match &mut self.content {
            Content::Site(site) => Some(site),
            _ => None,
        }
    }

    pub fn service(&self) -> Option<&Service> {
        match &self.content {
            Content::Service(service) => Some(service),
            _ => None,
        }
    }

    /// What a site and its customer have for one of a job's details.
    pub fn detail<'a>(&'a self, customer: Option<&'a Self>, field: Field) -> Option<&'a str> {
        let (property, sources) = match field {
            Field::Customer => (Property::Name, [customer, Some(self)]),
            Field::Phone => (Property::Phone, [Some(self), customer]),
            Field::Address => (Property::Address, [Some(self), customer]),
            Field::Title | Field::AccessNotes | Field::Description | Field::Reference => {
                return None;
            }
        };
        let sources = sources.into_iter().flatten();
        let mut texts = sources.map(|record| record.properties.get(property));
        texts.find(|text| !text.is_empty())
    }

    pub fn asset(&self, id: AssetId) -> Option<&Asset> {
        self.site()?.assets.iter().find(|asset| asset.id == id)
    }

    /// Whether this site is archived, or `asset` at it.
    pub fn is_archived_for(&self, asset: Option<AssetId>) -> bool {
        let asset = asset.and_then(|id| self.asset(id));
        self.is_archived || asset.is_some_and(|asset| asset.is_archived)
    }

    /// A copy of a template for one visit.
    pub fn form(&self) -> Option<Form> {
        let Content::Template(template) = &self.content else {
            return None;
        };
        Some(Form {
            name: self.name().into(),
            version: Some(template.version),
            items: template.items.clone(),
        })
    }
}

impl Kind {
    /// In the order in which forms show them.
    pub fn properties(self) -> &'static [Property] {
        use Property::*;
        match self {
            Self::Customer => &[Name, Phone, Email, Address],
            Self::Site => &[Name, Address, Phone, Hazards, AccessNotes],
            Self::Asset => &[Name, Make, Model, Serial, Location],
            Self::Template | Self::Service => &[Name],
            Self::Part => &[Name, Code],
            Self::Letterhead => &[Name, Address, Phone, Email, Registration, TimeZone, Logo],
            Self::Registration => &[Registration],
        }
    }

    pub(crate) fn requires(self, property: Property) -> bool {
        property == Property::Name && self != Self::Letterhead
    }
}

impl Property {
    pub fn is_well_formed(self, text: &str) -> bool {
        let is_spelt_with = |marks: &[u8]| {
            let mut bytes = text.bytes();
            bytes.all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
        };
        match self {
            Self::Logo => is_spelt_with(b"+/="),
            // A browser takes an abbreviation such as BST for some other country's zone.
            Self::TimeZone => {
                is_spelt_with(b"+-/_") && (matches!(text, "" | "UTC") || text.contains('/'))
            }
            _ => true,
        }
    }

    pub fn max_chars(self) -> usize {
        match self {
            Self::Name | Self::Make | Self::Model | Self::Serial => limits::TITLE_CHARS,
            Self::Email | Self::Location => limits::LINE_CHARS,
            Self::Phone => limits::PHONE_CHARS,
            Self::Address => limits::ADDRESS_CHARS,
            Self::Hazards | Self::AccessNotes => limits::PROSE_CHARS,
            Self::Code | Self::Registration | Self::TimeZone => limits::CODE_CHARS,
            Self::Logo => limits::LOGO_CHARS,
        }
    }
}

impl Properties {
    pub fn get(&self, property: Property) -> &str {
        self.0.get(&property).map_or("", String::as_str)
    }

    pub fn set(&mut self, property: Property, text: String) {
        match text.is_empty() {
            true => self.0.remove(&property),
            false => self.0.insert(property, text),
        };
    }

    pub fn iter(&self) -> impl Iterator<Item = (Property, &str)> {
        self.0.iter().map(|(key, text)| (*key, text.as_str()))
    }
}

impl<T: Into<String>> FromIterator<(Property, T)> for Properties {
    fn from_iter<I: IntoIterator<Item = (Property, T)>>(pairs: I) -> Self {
        let mut properties = Self::default();
        for (property, text) in pairs {
            properties.set(property, text.into());
        }
        properties
    }
}
