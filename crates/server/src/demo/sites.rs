//! The demo's customers, each with one site. Every name, make and place is invented, the postcodes
//! are in an unused area, and the phone numbers are from the range that is reserved for fiction.

pub struct Site {
    pub name: &'static str,
    pub address: &'static str,
    pub phone: &'static str,
    pub access_notes: &'static str,
    pub hazards: &'static str,
    /// The name, make, model, serial number and location of each.
    pub assets: &'static [[&'static str; 5]],
}

#[rustfmt::skip]
pub const ALL: [&Site; 12] = [
    &OFFICES, &HOTEL, &SCHOOL, &SURGERY, &DEPOT, &FLATS,
    &POOL, &INSURER, &LIBRARY, &CARE_HOME, &STUDIOS, &ARCADE,
];

#[rustfmt::skip]
pub const OFFICES: Site = Site {
    name: "Placeholder House",
    address: "1 Specimen Square, Exampleton ZZ1 1AA",
    phone: "07700 900100",
    access_notes: "Sign in at reception. The plant room is in basement 2, where there is no signal.",
    hazards: "Asbestos lagging on the old flue: do not disturb it.",
    assets: &[
        ["Lead boiler", "Fauxtherm", "FS 120", "FA-495573", "Basement 2 plant room"],
        ["Heating circuit", "Pseudoflow", "HC 65", "PS-997417", "Basement 2 plant room"],
        ["Goods lift", "Upsadaisy", "Hauler 1000", "UP-626415", "Loading bay"],
    ],
};

#[rustfmt::skip]
pub const HOTEL: Site = Site {
    name: "The Imaginary Hotel",
    address: "48 Figment Parade, Exampleton ZZ1 4BD",
    phone: "07700 900101",
    access_notes: "Use the staff door by the loading bay. No drilling before 10:00.",
    hazards: "The boiler house steps are steep, and slippery when wet.",
    assets: &[
        ["Main boiler", "Fauxtherm", "FS 200", "FA-196371", "Boiler house"],
        ["Cold store", "Chillusion", "Frost 8", "CH-173193", "Behind the kitchen"],
        ["Kitchen extract fan", "Thinair", "Roofline 450", "TH-609346", "Kitchen roof"],
    ],
};

#[rustfmt::skip]
pub const SCHOOL: Site = Site {
    name: "Mockford Primary School",
    address: "Pretend Lane, Mockford ZZ3 2EF",
    phone: "07700 900102",
    access_notes: "Bring photo ID. The caretaker escorts all visitors.",
    hazards: "Children on site. Never leave tools or open panels unattended.",
    assets: &[
        ["Water heater", "Fauxtherm", "Aqua 60", "FA-327982", "Second-floor tank room"],
        ["Heat pump", "Fauxtherm", "Ambient 40", "FA-691726", "Compound behind the hall"],
    ],
};

#[rustfmt::skip]
pub const SURGERY: Site = Site {
    name: "Sample Street Surgery",
    address: "12 Sample Street, Exampleton ZZ2 7GH",
    phone: "07700 900103",
    access_notes: "Park in bay 4. Keep the corridor clear for wheelchairs.",
    hazards: "Clinical waste is stored beside the plant cupboard.",
    assets: &[
        ["Heating pump", "Pseudoflow", "Circa 32", "PS-282307", "Plant cupboard"],
        ["Wall unit", "Chillusion", "Breeze 35", "CH-621061", "Waiting room"],
        ["Platform lift", "Upsadaisy", "Step 300", "UP-846152", "Side entrance"],
    ],
};

#[rustfmt::skip]
pub const DEPOT: Site = Site {
    name: "Notional Logistics",
    address: "Unit 9, Makebelieve Trading Estate, Mockford ZZ3 9JL",
    phone: "07700 900104",
    access_notes: "Hi-vis and boots beyond the gatehouse. Ask for a roof permit.",
    hazards: "Fork-lift trucks in the yard. The roof lights are fragile.",
    assets: &[
        ["Reception cassette", "Chillusion", "Quad 50", "CH-336925", "Reception ceiling"],
        ["Warm air heaters", "Fauxtherm", "Gale 45", "FA-774071", "Warehouse, at 6 m"],
        ["Goods hoist", "Upsadaisy", "Hauler 500", "UP-550862", "Mezzanine"],
    ],
};

#[rustfmt::skip]
pub const FLATS: Site = Site {
    name: "Fable Court Apartments",
    address: "Fable Court, Storybook Road, Exampleton ZZ2 3NP",
    phone: "07700 900105",
    access_notes: "The concierge holds the keys until 17:00.",
    hazards: "Low beams in the motor room.",
    assets: &[
        ["Passenger lift", "Upsadaisy", "Glide 8", "UP-324008", "Main stair"],
        ["Combi boiler", "Fauxtherm", "Compact 30", "FA-564453", "Flat 12, kitchen"],
    ],
};

#[rustfmt::skip]
pub const POOL: Site = Site {
    name: "Nonesuch Leisure Centre",
    address: "Daydream Park, Upper Fibbing ZZ4 1QR",
    phone: "07700 900106",
    access_notes: "Overshoes at the poolside. The duty manager has the plant room fob.",
    hazards: "Chlorine is stored next to the plant room. Leave at once if the alarm sounds.",
    assets: &[
        ["Heating controls", "Pseudoflow", "Tempo 7", "PS-622077", "Meeting room"],
        ["Air handler", "Thinair", "Modula 9", "TH-705501", "Pool hall gallery"],
        ["Pressurisation set", "Pseudoflow", "Steady 200", "PS-103438", "Plant room"],
    ],
};

#[rustfmt::skip]
pub const INSURER: Site = Site {
    name: "Hypothetical Insurance",
    address: "200 Conjecture Way, Exampleton ZZ1 8ST",
    phone: "07700 900107",
    access_notes: "Security needs the van's registration. The goods entrance is at the rear.",
    hazards: "No edge protection on the north side of the roof.",
    assets: &[
        ["Chiller", "Chillusion", "Glacier 180", "CH-596090", "Roof"],
        ["Server room cooler", "Chillusion", "Rack 14", "CH-690520", "Third floor"],
        ["Supply fan", "Thinair", "Modula 4", "TH-416947", "Roof plant room"],
    ],
};

#[rustfmt::skip]
pub const LIBRARY: Site = Site {
    name: "Tall Tale Library",
    address: "3 Fiction Row, Upper Fibbing ZZ4 5UW",
    phone: "07700 900108",
    access_notes: "Ring the side bell before opening time. Keep noise down near the reading room.",
    hazards: "",
    assets: &[
        ["Radiator circuit", "Pseudoflow", "HC 40", "PS-421619", "East corridor"],
        ["Time clock", "Pseudoflow", "Tempo 1", "PS-264225", "Boiler cupboard"],
    ],
};

#[rustfmt::skip]
pub const CARE_HOME: Site = Site {
    name: "Mirage Garden Care Home",
    address: "27 Mirage Gardens, Mockford ZZ3 6XY",
    phone: "07700 900109",
    access_notes: "Tell the nurse in charge before isolating anything.",
    hazards: "Oxygen is in use in some bedrooms. Hot work needs a permit.",
    assets: &[
        ["Kitchen water heater", "Fauxtherm", "Aqua 90", "FA-657888", "Kitchen store"],
        ["Underfloor heating", "Pseudoflow", "Loop 12", "PS-479108", "Day room cupboard"],
        ["Laundry boiler", "Fauxtherm", "FS 60", "FA-666392", "Laundry"],
    ],
};

#[rustfmt::skip]
pub const STUDIOS: Site = Site {
    name: "Whimsy Works Studios",
    address: "The Old Mill, Whimsy Wharf, Exampleton ZZ2 2AB",
    phone: "07700 900110",
    access_notes: "The yard gate is narrow: fold the mirrors. Stairs only above the third floor.",
    hazards: "Unguarded water at the wharf edge.",
    assets: &[
        ["Roof fan", "Thinair", "Roofline 315", "TH-440353", "Roof"],
        ["Cold water main", "Pseudoflow", "Boost 22", "PS-415079", "Roof space"],
        ["Split system", "Chillusion", "Breeze 50", "CH-220152", "Studio 4"],
    ],
};

#[rustfmt::skip]
pub const ARCADE: Site = Site {
    name: "Phantom Arcade",
    address: "5 Illusion Walk, Upper Fibbing ZZ4 8DE",
    phone: "07700 900111",
    access_notes: "Report to the centre office. Barriers are kept behind the service desk.",
    hazards: "",
    assets: &[
        ["Scenic lift", "Upsadaisy", "Vista 13", "UP-693306", "Atrium"],
        ["Mall air handler", "Thinair", "Modula 12", "TH-995565", "Service deck"],
    ],
};
