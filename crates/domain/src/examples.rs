//! Templates to start from. Their ranges are illustrations: a firm sets its own from the makers'
//! instructions and the rules that it works under.

use crate::{Form, Item, ItemKind, Scale};

pub fn all() -> [Form; 3] {
    [boiler_service(), air_conditioning_service(), lift_check()]
}

pub fn boiler_service() -> Form {
    let items = vec![
        optional("Gas and power isolated", ItemKind::Tick),
        required("Flue and seals", ItemKind::Verdict),
        required("Ventilation", ItemKind::Verdict),
        required("Inlet working pressure", number("mbar", "17", "23")),
        required("Carbon monoxide", number("ppm", "0", "350")),
        required("CO/CO₂ ratio", number("", "0", "0.004")),
        optional("System pressure, cold", number("bar", "1", "1.5")),
        required("Tightness test", ItemKind::Verdict),
        optional("Heat exchanger", choice("Clean|Cleaned today|Needs work")),
        optional("Data plate", ItemKind::Photo),
        optional("Advice given", ItemKind::Text),
    ];
    form("Boiler service", items)
}

pub fn air_conditioning_service() -> Form {
    let items = vec![
        optional("Filters and coils cleaned", ItemKind::Tick),
        required("Refrigerant", choice("R32|R410A|R290|Other")),
        required("Leak check", ItemKind::Verdict),
        optional("Suction pressure", number("bar", "7", "10")),
        required("Air on to the coil", number("°C", "18", "32")),
        required("Air off the coil", number("°C", "6", "16")),
        optional("Refrigerant added", number("kg", "0", "")),
        required("Condensate drain", ItemKind::Verdict),
        optional("Outdoor unit", ItemKind::Photo),
        optional("Advice given", ItemKind::Text),
    ];
    form("Air-conditioning service", items)
}

pub fn lift_check() -> Form {
    let items = vec![
        required("Barriers and notices out", ItemKind::Tick),
        required("Doors and safety edges", ItemKind::Verdict),
        required("Alarm and intercom", ItemKind::Verdict),
        required("Brake", ItemKind::Verdict),
        required("Stopping accuracy", number("mm", "-10", "10")),
        optional("Door closing force", number("N", "", "150")),
        optional("Ropes", choice("Good|Worn|Replace|None fitted")),
        required("Signed log card", ItemKind::Photo),
        optional("Advice given", ItemKind::Text),
    ];
    form("Lift check", items)
}

fn form(name: &str, items: Vec<Item>) -> Form {
    Form {
        name: name.into(),
        version: None,
        items,
    }
}

fn optional(label: &str, kind: ItemKind) -> Item {
    Item {
        kind,
        ..Item::tick(label)
    }
}

fn required(label: &str, kind: ItemKind) -> Item {
    Item {
        is_required: true,
        ..optional(label, kind)
    }
}

fn choice(choices: &str) -> ItemKind {
    ItemKind::Choice(choices.split('|').map(String::from).collect())
}

/// An empty end is an open one.
fn number(unit: &str, min: &str, max: &str) -> ItemKind {
    ItemKind::Number(Box::new(Scale {
        unit: unit.into(),
        min: min.parse().ok(),
        max: max.parse().ok(),
    }))
}
