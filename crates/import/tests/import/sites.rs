//! The sites and assets that rows give rise to.

use crate::support::*;
use jobsheet_domain::{People, Property, apply_to_record, limits};
use jobsheet_import::Sites;

#[test]
fn each_site_and_asset_is_created_once_across_imports() {
    let mut rows =
        rows("Title,Address,Asset\nA,1 High St,Lift\nB,1 HIGH ST,lift\nC,1 High St,Pump");
    let (mut first, mut site) = (Sites::default(), None);
    let intents = first.place(&mut rows[0], 0);
    for intent in &intents {
        apply_to_record(&mut site, intent, office(&People::default())).unwrap();
    }
    let (site, place) = (site.unwrap(), rows[0].job.place.unwrap());
    let asset = site.asset(place.asset.unwrap()).unwrap();
    assert_eq!(
        (site.name(), asset.properties.get(Property::Name)),
        ("1 High St", "Lift")
    );

    let mut later = Sites::default();
    later.learn(&site);
    assert_eq!(later.place(&mut rows[1], 0), []);
    assert_eq!(rows[1].job.place, Some(place));
    assert_eq!(later.place(&mut rows[2], 0).len(), 1);
}

#[test]
fn an_asset_with_no_address_or_no_room_is_kept_as_text() {
    let crowd = (0..=limits::SITE_ASSETS).map(|n| format!("A,Works,P{n}\n"));
    let mut rows = rows(format!(
        "Title,Address,Asset\nA,,Van\n{}",
        String::from_iter(crowd)
    ));
    let mut sites = Sites::default();
    let intents = rows.iter_mut().flat_map(|row| sites.place(row, 0));
    assert_eq!(intents.count(), 1 + limits::SITE_ASSETS);
    let unplaced = rows.iter().filter(|row| row.job.place.is_none());
    assert_eq!(
        Vec::from_iter(unplaced.flat_map(extras)),
        [("Imported asset", "Van"), ("Imported asset", "P1000")]
    );
}
