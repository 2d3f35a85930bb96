//! The demo firm's own details, and the parts that it stocks.

use super::FIRM_NAME;
use jobsheet_domain::Property;

pub const LETTERHEAD: [(Property, &str); 6] = [
    (Property::Name, FIRM_NAME),
    (Property::Address, "7 Invention Yard, Exampleton ZZ1 2FG"),
    (Property::Phone, "07700 900099"),
    (Property::Email, "office@example.com"),
    (Property::Registration, "DEMO-000000"),
    (Property::Logo, LOGO),
];

/// A white house on a blue disc, 96 pixels square.
const LOGO: &str = "\
    iVBORw0KGgoAAAANSUhEUgAAAGAAAABgAgMAAACf9p+rAAAADFBMVEX///8UUJb////rgh52NjOqAAAAAXRSTlMAQObY\
    ZgAAAUhJREFUeNrN1rGRxCAMBVATUAL9UAKBIaAE90MJBFYT29ntzq4NkkDyzfhmbpbQz3zJDhDL8vtyMa7S8/hZ4vvv\
    Ne2x8VxBDJrDLEJQNvAthoKfW5obi1HOshyCnESzYpSzzAheLoFF3AirUqIVMTP4a+i1U+HVe+1cefUO286hJwOwtnrt\
    BFBo9Q4ZoFLoTW0AO23LYhJmBdJUfkMlbTlMwqyVdAufRfqlJbAIQj6gdjAsqWf5BqlBGSA3qA0saZY0HBoA8CINEkJh\
    kBEqA4AhKxy/KlEox89yQ9KZdcJGYScAMBY5IHEouGP+jq+Bx/P58yewMoR/ASODvwGLDMsdcBKsV2AlCFdgJPBXIJyu\
    5/nq5ufrNdgZws2TWj309TGhDhZ1FKnDSx936oBUR6o+hNWxrQ56/WqgXib064d6YdGvOPqlaFgvb+ry415k5d0AAAAA\
    SUVORK5CYII=";

/// The code and name of each.
pub const PARTS: [(&str, &str); 40] = [
    ("GS-101", "Ignition electrode"),
    ("GS-102", "Flame sensing probe"),
    ("GS-103", "Burner door seal"),
    ("GS-104", "Gas valve"),
    ("GS-105", "Flue seal, 100 mm"),
    ("GS-106", "Combustion fan"),
    ("GS-107", "Condensate trap"),
    ("GS-108", "Diverter valve cartridge"),
    ("WT-101", "15 mm copper coupler"),
    ("WT-102", "22 mm copper coupler"),
    ("WT-103", "22 mm copper pipe, per metre"),
    ("WT-104", "Pipe lagging, per metre"),
    ("WT-105", "Circulation pump 32-80"),
    ("WT-106", "Thermostatic radiator valve"),
    ("WT-107", "Automatic air vent"),
    ("WT-108", "Pressure relief valve, 3 bar"),
    ("WT-109", "Expansion vessel, 24 litres"),
    ("WT-110", "Corrosion inhibitor, 500 ml"),
    ("AC-101", "Refrigerant R32, per kg"),
    ("AC-102", "Refrigerant R410A, per kg"),
    ("AC-103", "Condensate pump"),
    ("AC-104", "Wall unit filter"),
    ("AC-105", "Filter drier"),
    ("AC-106", "Run capacitor, 35 µF"),
    ("AC-107", "Coil cleaner, 1 litre"),
    ("VN-101", "Wedge belt SPZ 1250"),
    ("VN-102", "Panel filter, 592 mm"),
    ("VN-103", "Bag filter, 592 mm"),
    ("VN-104", "Fan bearing, 25 mm"),
    ("VN-105", "Anti-vibration mount"),
    ("CT-101", "Temperature sensor"),
    ("CT-102", "Room thermostat"),
    ("CT-103", "Seven-day programmer"),
    ("CT-104", "Contactor, 25 A"),
    ("CT-105", "Fuse, 3 A"),
    ("LF-101", "Door hanger roller"),
    ("LF-102", "Door safety edge"),
    ("LF-103", "Landing call button"),
    ("LF-104", "Guide shoe liner"),
    ("LF-105", "Battery, 12 V 7 Ah"),
];
