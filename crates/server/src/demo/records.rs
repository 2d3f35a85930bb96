//! The intents that make the demo's records.

use super::{
    ENGINEERS,
    batch::Batch,
    derived_id,
    sites::{self, Site},
    stationery::{LETTERHEAD, PARTS},
};
use jobsheet_domain::{
    Action, AssetId, Edit, Form, NewRecord, Place, Property, RecordId, Swap, examples,
};

pub fn write(office: &mut Batch, done_ms: i64) {
    let mut clerk = Clerk { office, done_ms };
    for (property, text) in LETTERHEAD {
        clerk.set(RecordId::LETTERHEAD, property, text);
    }
    for (n, engineer) in (1..).zip(ENGINEERS) {
        let record = RecordId::registration(engineer.id());
        clerk.set(record, Property::Registration, &format!("DEMO-{n:06}"));
    }
    for Form { name, items, .. } in examples::all() {
        let (id, template) = (id_of("template", &name), NewRecord::Template { items });
        clerk.create(id, template, &[(Property::Name, &name)]);
    }
    for (code, name) in PARTS {
        let properties = [(Property::Name, name), (Property::Code, code)];
        clerk.create(id_of("part", code), NewRecord::Part, &properties);
    }
    for site in sites::ALL {
        clerk.add_site(site);
        clerk.add_assets(site);
    }
}

pub fn place(site: &Site, asset: &str) -> Place {
    Place {
        site: site_id(site),
        asset: Some(asset_id(site, asset)),
    }
}

fn id_of(kind: &str, name: &str) -> RecordId {
    RecordId(derived_id(&format!("{kind} {name}")))
}

fn site_id(site: &Site) -> RecordId {
    id_of("site", site.name)
}

fn asset_id(site: &Site, name: &str) -> AssetId {
    AssetId(derived_id(&format!("{name} at {}", site.name)))
}

struct Clerk<'a> {
    office: &'a mut Batch,
    done_ms: i64,
}

impl Clerk<'_> {
    fn add_site(&mut self, site: &Site) {
        let contact = [
            (Property::Name, site.name),
            (Property::Address, site.address),
            (Property::Phone, site.phone),
        ];
        let notes = [
            (Property::Hazards, site.hazards),
            (Property::AccessNotes, site.access_notes),
        ];
        let id = id_of("customer", site.name);
        self.create(id, NewRecord::Customer, &contact);
        let record = NewRecord::Site { customer: Some(id) };
        self.create(site_id(site), record, &[&contact[..], &notes].concat());
    }

    fn add_assets(&mut self, site: &Site) {
        use Property::{Location, Make, Model, Name, Serial};
        for texts @ [name, ..] in site.assets {
            let properties = [Name, Make, Model, Serial, Location].into_iter();
            let action = Action::AddAsset {
                asset: asset_id(site, name),
                properties: properties.zip(*texts).collect(),
            };
            self.office
                .change(site_id(site), name, self.done_ms, action);
        }
    }

    fn create(&mut self, id: RecordId, record: NewRecord, properties: &[(Property, &str)]) {
        let properties = properties.iter().copied().collect();
        let action = Action::CreateRecord { record, properties };
        self.office.create(id, self.done_ms, action);
    }

    fn set(&mut self, id: RecordId, property: Property, text: &str) {
        let (from, to) = (String::new(), text.to_owned());
        let action = Action::Edit(Edit::Property {
            asset: None,
            property,
            swap: Swap { from, to },
        });
        let name = format!("{property:?}");
        self.office.change(id, &name, self.done_ms, action);
    }
}
