//! Customers, sites, assets, templates and parts.

use super::quoted;
use jobsheet_domain::{Asset, Content, Interval, Kind, Properties, Property, Record};

pub fn property(property: Property) -> &'static str {
    match property {
        Property::Name => "Name",
        Property::Phone => "Phone",
        Property::Email => "Email",
        Property::Address => "Address",
        Property::Hazards => "Hazards",
        Property::AccessNotes => "Access notes",
        Property::Make => "Make",
        Property::Model => "Model",
        Property::Serial => "Serial number",
        Property::Location => "Location",
        Property::Code => "Code",
        Property::Logo => "Logo",
        Property::Registration => "Registration number",
        Property::TimeZone => "Time zone",
    }
}

pub fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Customer => "customer",
        Kind::Site => "site",
        Kind::Asset => "asset",
        Kind::Template => "checklist template",
        Kind::Part => "part",
        Kind::Service => "recurring service",
        Kind::Letterhead => "letterhead",
        Kind::Registration => "registration",
    }
}

pub fn name(record: &Record) -> String {
    match record.content {
        Content::Letterhead => "Letterhead",
        Content::Registration => property(Property::Registration),
        _ => record.name(),
    }
    .into()
}

/// "Boiler · Fauxtherm · FS 120 · FA-495573 · Loft".
pub fn asset(asset: &Asset) -> String {
    line(&asset.properties, Kind::Asset.properties())
}

/// What tells a record from others of the same name.
pub fn summary(record: &Record) -> String {
    let Content::Template(template) = &record.content else {
        let telling = [Property::Code, Property::Address, Property::Phone];
        return line(&record.properties, &telling);
    };
    let items = super::count(template.items.len(), "item");
    format!("Version {} · {items}", template.version)
}

/// "every 6 months".
pub fn interval(interval: Interval) -> String {
    match interval {
        Interval::Weeks(1) => "every week".into(),
        Interval::Months(1) => "every month".into(),
        Interval::Weeks(count) => format!("every {count} weeks"),
        Interval::Months(count) => format!("every {count} months"),
    }
}

/// Says which of a template's items, counting from 0, a problem is with.
pub fn item_problem(at: usize, label: &str, problem: &str) -> String {
    match label.trim() {
        "" => format!("Item {}. {problem}", at + 1),
        label => format!("Item {}, {}. {problem}", at + 1, quoted(label)),
    }
}

pub fn unknown_zone(name: &str) -> String {
    format!(
        "Not saved: {} is not a time zone, such as Europe/London.",
        quoted(name)
    )
}

fn line(properties: &Properties, shown: &[Property]) -> String {
    let texts = shown.iter().map(|property| properties.get(*property));
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join(" · ")
}
