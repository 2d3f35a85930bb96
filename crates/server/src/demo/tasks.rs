//! The demo's work. No title contains another, so that each can be searched for.

use super::sites::{
    ARCADE, CARE_HOME, DEPOT, FLATS, HOTEL, INSURER, LIBRARY, OFFICES, POOL, SCHOOL, STUDIOS,
    SURGERY, Site,
};
use jobsheet_domain::{Form, Item, examples};

pub struct Task {
    pub title: &'static str,
    pub site: &'static Site,
    /// The name of one of the site's assets.
    pub asset: &'static str,
    pub checks: Checks,
    pub description: &'static str,
}

pub enum Checks {
    Ticks(&'static [&'static str]),
    Template(fn() -> Form),
}

/// A task that was finished on an earlier day.
pub struct Finished {
    pub task: Task,
    pub note: &'static str,
    /// The name of a part in the catalogue.
    pub part: &'static str,
    pub units: i64,
    pub engineer: usize,
    pub days_ago: i64,
    /// For the checklist's numbers, in order.
    pub readings: &'static [&'static str],
}

impl Checks {
    pub fn form(&self) -> Form {
        match self {
            Self::Ticks(labels) => Form {
                items: labels.iter().copied().map(Item::tick).collect(),
                ..Form::default()
            },
            Self::Template(example) => Form {
                version: Some(1),
                ..example()
            },
        }
    }
}

const fn task(
    title: &'static str,
    site: &'static Site,
    asset: &'static str,
    checks: Checks,
    description: &'static str,
) -> Task {
    Task {
        title,
        site,
        asset,
        checks,
        description,
    }
}

const GAS: Checks = Checks::Ticks(&[
    "Isolate gas and power",
    "Inspect flue and seals",
    "Record combustion readings",
    "Test for tightness",
]);
const WATER: Checks = Checks::Ticks(&[
    "Isolate and drain the section",
    "Carry out the repair",
    "Refill, vent and check for leaks",
]);
const COOLING: Checks = Checks::Ticks(&[
    "Clean filters and coils",
    "Check refrigerant pressures",
    "Record air temperatures",
]);
const CONTROLS: Checks = Checks::Ticks(&[
    "Note the settings as found",
    "Test sensors and wiring",
    "Show the customer what changed",
]);
const AIR: Checks = Checks::Ticks(&[
    "Lock off the fan",
    "Inspect belts, bearings and filters",
    "Measure airflow",
]);
const LIFT: Checks = Checks::Ticks(&[
    "Put out barriers and notices",
    "Test doors and safety edges",
    "Test the alarm and intercom",
    "Sign the log card",
]);
const BOILER_SERVICE: Checks = Checks::Template(examples::boiler_service);
const AIR_CONDITIONING_SERVICE: Checks = Checks::Template(examples::air_conditioning_service);
const LIFT_CHECK: Checks = Checks::Template(examples::lift_check);

/// Each engineer's day.
#[rustfmt::skip]
pub const DAILY: [[Task; 10]; 2] = [
    [
        task("Annual boiler service", &HOTEL, "Main boiler", GAS,
             "Two floor-standing gas boilers. Service one at a time, so that the building keeps its heat."),
        task("No hot water on second floor", &SCHOOL, "Water heater", WATER,
             "Taps have run cold since yesterday evening. The other floors are fine."),
        task("Replace circulation pump", &SURGERY, "Heating pump", WATER,
             "The heating pump is noisy and running hot. Its replacement is on the van."),
        task("Air conditioning dripping in reception", &DEPOT, "Reception cassette", COOLING,
             "Water is staining the ceiling tiles. The condensate drain is probably blocked."),
        task("Passenger lift doors sticking", &FLATS, "Passenger lift", LIFT,
             "The doors reopen two or three times at the ground floor before closing."),
        task("Thermostat reading high", &POOL, "Heating controls", CONTROLS,
             "The meeting room shows 26 °C when it feels cold. Check where the sensor is sited."),
        task("Quarterly chiller inspection", &INSURER, "Chiller", COOLING,
             "Planned visit. Look at the fan guard that was reported loose last time."),
        task("Radiator valve leaking", &LIBRARY, "Radiator circuit", WATER,
             "A slow drip in the east corridor. Staff have put a tray under it."),
        task("Combi boiler yearly service", &FLATS, "Combi boiler", BOILER_SERVICE,
             "The tenant is in after 15:00. Look at the system pressure, which was low last time."),
        task("Wall unit seasonal service", &SURGERY, "Wall unit", AIR_CONDITIONING_SERVICE,
             "Planned visit, once the last patient has gone."),
    ],
    [
        task("Goods lift stopping short", &OFFICES, "Goods lift", LIFT,
             "The car stops about 30 mm below the landing when loaded."),
        task("Heat pump showing fault code", &SCHOOL, "Heat pump", CONTROLS,
             "It trips on low flow each morning, and runs again after a reset."),
        task("Change air handler filters", &ARCADE, "Mall air handler", AIR,
             "Panel and bag filters for both units. Take the old ones away."),
        task("Server room cooling alarm", &INSURER, "Server room cooler", COOLING,
             "The duty unit has stopped. The standby is holding the room at 24 °C."),
        task("Gas safety check", &CARE_HOME, "Kitchen water heater", GAS,
             "The yearly check of the water heater and the kitchen interlock."),
        task("Extractor fan vibrating", &STUDIOS, "Roof fan", AIR,
             "A rumble from the roof fan can be heard on the top floor."),
        task("Recharge expansion vessel", &POOL, "Pressurisation set", WATER,
             "System pressure climbs when hot, and the relief valve is weeping."),
        task("Platform lift battery test", &SURGERY, "Platform lift", LIFT,
             "Prove that it lowers on battery, and replace the battery if it is weak."),
        task("Atrium car monthly check", &ARCADE, "Scenic lift", LIFT_CHECK,
             "Planned visit. See how the new door rollers have bedded in."),
        task("Office heating plant overhaul", &OFFICES, "Lead boiler", BOILER_SERVICE,
             "The yearly service, once the offices have emptied."),
    ],
];

#[rustfmt::skip]
pub const UPCOMING: [Task; 6] = [
    task("Flush underfloor heating", &CARE_HOME, "Underfloor heating", WATER,
         "Two loops are slow to warm. Flush them and add inhibitor."),
    task("Six-monthly hoist rope examination", &DEPOT, "Goods hoist", LIFT,
         "Measure wear and tension on every rope."),
    task("Commission new split system", &STUDIOS, "Split system", COOLING,
         "The installers have finished. Pressure test, charge and hand over."),
    task("Rebalance ventilation dampers", &INSURER, "Supply fan", AIR,
         "The layout has changed, and the new offices are stuffy."),
    task("Upgrade time clock", &LIBRARY, "Time clock", CONTROLS,
         "Swap the mechanical clock for a seven-day programmer."),
    task("Clean warm air heater burners", &DEPOT, "Warm air heaters", GAS,
         "Three suspended heaters. The customer provides the access tower."),
];

#[rustfmt::skip]
pub const UNASSIGNED: [Task; 3] = [
    task("Survey for plant room refit", &OFFICES, "Heating circuit", CONTROLS,
         "The customer wants a price for replacing the controls."),
    task("Cold store icing up", &HOTEL, "Cold store", COOLING,
         "Ice is building on the evaporator. Stock is not yet at risk."),
    task("Landing call button unlit", &ARCADE, "Scenic lift", LIFT,
         "The third-floor button works but does not light."),
];

#[rustfmt::skip]
pub const FINISHED: [Finished; 8] = [
    Finished {
        task: task("Burner locking out", &OFFICES, "Lead boiler", GAS,
                   "It fails to light about one time in three."),
        note: "The electrode was cracked. Replaced it, and had ten clean starts in a row.",
        part: "Ignition electrode", units: 1,
        engineer: 0, days_ago: 1, readings: &[],
    },
    Finished {
        task: task("Squealing drive belts", &POOL, "Air handler", AIR,
                   "The supply fan squeals at start-up."),
        note: "Both belts were glazed. Fitted a matched pair and realigned the pulleys.",
        part: "Wedge belt SPZ 1250", units: 2,
        engineer: 1, days_ago: 2, readings: &[],
    },
    Finished {
        task: task("Burst pipe in roof space", &STUDIOS, "Cold water main", WATER,
                   "The customer has shut off the supply."),
        note: "Cut out the split length and lagged the run. The rest of the lagging is thin too.",
        part: "22 mm copper coupler", units: 2,
        engineer: 0, days_ago: 3, readings: &[],
    },
    Finished {
        task: task("Worn door rollers", &ARCADE, "Scenic lift", LIFT,
                   "The car doors scrape as they open."),
        note: "Changed all four rollers and cleaned the track. The doors now run quietly.",
        part: "Door hanger roller", units: 4,
        engineer: 1, days_ago: 4, readings: &[],
    },
    Finished {
        task: task("Flue gas analysis", &HOTEL, "Main boiler", BOILER_SERVICE,
                   "Planned visit, before the heating season."),
        note: "Carbon monoxide was high at full rate. Turned the burner down until it can be stripped.",
        part: "Burner door seal", units: 1,
        engineer: 1, days_ago: 25, readings: &["20", "410", "0.0038", "1.2"],
    },
    Finished {
        task: task("Lukewarm washroom taps", &SCHOOL, "Water heater", BOILER_SERVICE,
                   "The water never gets properly hot. Service the heater while there."),
        note: "The sensor was reading high, so I changed it. The tank has a good deal of scale.",
        part: "Temperature sensor", units: 1,
        engineer: 1, days_ago: 18, readings: &["19.5", "85", "0.0009", "1.3"],
    },
    Finished {
        task: task("Winter readiness visit", &FLATS, "Combi boiler", BOILER_SERVICE,
                   "The landlord's check between tenants."),
        note: "System pressure was low. Topped it up and found no leak, so suspect the vessel.",
        part: "Corrosion inhibitor, 500 ml", units: 1,
        engineer: 1, days_ago: 21, readings: &["20.5", "62", "0.0007", "0.6"],
    },
    Finished {
        task: task("Waiting room too warm", &SURGERY, "Wall unit", AIR_CONDITIONING_SERVICE,
                   "The unit runs all day and barely cools."),
        note: "The filter was choked, and the air off the coil is still a little warm with a new one.",
        part: "Wall unit filter", units: 1,
        engineer: 1, days_ago: 12, readings: &["8.4", "25", "17.5", "0"],
    },
];
