//! The demo's work. No title contains another, so that each can be searched for.

pub struct Task {
    pub title: &'static str,
    pub description: &'static str,
    pub checklist: &'static [&'static str],
}

/// A task that was finished on an earlier day.
pub struct Finished {
    pub task: Task,
    pub note: &'static str,
    pub part: &'static str,
    pub units: i64,
}

const fn task(
    title: &'static str,
    description: &'static str,
    checklist: &'static [&'static str],
) -> Task {
    Task {
        title,
        description,
        checklist,
    }
}

const GAS: &[&str] = &[
    "Isolate gas and power",
    "Inspect flue and seals",
    "Record combustion readings",
    "Test for tightness",
];
const WATER: &[&str] = &[
    "Isolate and drain the section",
    "Carry out the repair",
    "Refill, vent and check for leaks",
];
const COOLING: &[&str] = &[
    "Clean filters and coils",
    "Check refrigerant pressures",
    "Record air temperatures",
];
const CONTROLS: &[&str] = &[
    "Note the settings as found",
    "Test sensors and wiring",
    "Show the customer what changed",
];
const AIR: &[&str] = &[
    "Lock off the fan",
    "Inspect belts, bearings and filters",
    "Measure airflow",
];
const LIFT: &[&str] = &[
    "Put out barriers and notices",
    "Test doors and safety edges",
    "Test the alarm and intercom",
    "Sign the log card",
];

/// Each engineer's day.
#[rustfmt::skip]
pub const DAILY: [[Task; 8]; 2] = [
    [
        task("Annual boiler service", "Two floor-standing gas boilers. Service one at a time, so that the building keeps its heat.", GAS),
        task("No hot water on second floor", "Taps have run cold since yesterday evening. The other floors are fine.", WATER),
        task("Replace circulation pump", "The heating pump is noisy and running hot. Its replacement is on the van.", WATER),
        task("Air conditioning dripping in reception", "Water is staining the ceiling tiles. The condensate drain is probably blocked.", COOLING),
        task("Passenger lift doors sticking", "The doors reopen two or three times at the ground floor before closing.", LIFT),
        task("Thermostat reading high", "The meeting room shows 26 °C when it feels cold. Check where the sensor is sited.", CONTROLS),
        task("Quarterly chiller inspection", "Planned visit. Look at the fan guard that was reported loose last time.", COOLING),
        task("Radiator valve leaking", "A slow drip in the east corridor. Staff have put a tray under it.", WATER),
    ],
    [
        task("Goods lift stopping short", "The car stops about 30 mm below the landing when loaded.", LIFT),
        task("Heat pump showing fault code", "It trips on low flow each morning, and runs again after a reset.", CONTROLS),
        task("Change air handler filters", "Panel and bag filters for both units. Take the old ones away.", AIR),
        task("Server room cooling alarm", "The duty unit has stopped. The standby is holding the room at 24 °C.", COOLING),
        task("Gas safety check", "The yearly check of the water heater and the kitchen interlock.", GAS),
        task("Extractor fan vibrating", "A rumble from the roof fan can be heard on the top floor.", AIR),
        task("Recharge expansion vessel", "System pressure climbs when hot, and the relief valve is weeping.", WATER),
        task("Platform lift battery test", "Prove that it lowers on battery, and replace the battery if it is weak.", LIFT),
    ],
];

#[rustfmt::skip]
pub const UPCOMING: [Task; 6] = [
    task("Flush underfloor heating", "Two loops are slow to warm. Flush them and add inhibitor.", WATER),
    task("Six-monthly hoist rope examination", "Measure wear and tension on every rope.", LIFT),
    task("Commission new split system", "The installers have finished. Pressure test, charge and hand over.", COOLING),
    task("Rebalance ventilation dampers", "The layout has changed, and the new offices are stuffy.", AIR),
    task("Upgrade time clock", "Swap the mechanical clock for a seven-day programmer.", CONTROLS),
    task("Clean warm air heater burners", "Three suspended heaters. The customer provides the access tower.", GAS),
];

#[rustfmt::skip]
pub const UNASSIGNED: [Task; 3] = [
    task("Survey for plant room refit", "The customer wants a price for replacing the controls.", CONTROLS),
    task("Cold store icing up", "Ice is building on the evaporator. Stock is not yet at risk.", COOLING),
    task("Landing call button unlit", "The third-floor button works but does not light.", LIFT),
];

#[rustfmt::skip]
pub const FINISHED: [Finished; 4] = [
    Finished {
        task: task("Burner locking out", "It fails to light about one time in three.", GAS),
        note: "The electrode was cracked. Replaced it, and had ten clean starts in a row.",
        part: "Ignition electrode", units: 1,
    },
    Finished {
        task: task("Squealing drive belts", "The supply fan squeals at start-up.", AIR),
        note: "Both belts were glazed. Fitted a matched pair and realigned the pulleys.",
        part: "Wedge belt SPZ 1250", units: 2,
    },
    Finished {
        task: task("Burst pipe in roof space", "The customer has shut off the supply.", WATER),
        note: "Cut out the split length and lagged the run. The rest of the lagging is thin too.",
        part: "22 mm copper coupler", units: 2,
    },
    Finished {
        task: task("Worn door rollers", "The car doors scrape as they open.", LIFT),
        note: "Changed all four rollers and cleaned the track. The doors now run quietly.",
        part: "Door hanger roller", units: 4,
    },
];
