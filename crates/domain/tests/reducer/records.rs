//! Customers, sites, assets, templates, parts and the letterhead.

use crate::{scene::*, shelf::*};
use Property::{Hazards, Logo, Make, Name, Registration, Serial};

fn template() -> Shelf {
    Shelf::with(NewRecord::Template {
        items: ticks("Old"),
    })
}

#[test]
fn engineer_creates_nothing_but_a_site_with_no_customer() {
    let (shelf, customer) = (Shelf::empty(SITE), Some(RecordId(NO_SUCH)));
    for record in [
        NewRecord::Customer,
        NewRecord::Part,
        NewRecord::Site { customer },
        NewRecord::Template {
            items: ticks("Old"),
        },
    ] {
        assert_eq!(
            shelf.refusal(ENGINEER, create_record(record)),
            Rejection::NotAllowed
        );
    }
    let shelf = shelf.after(ENGINEER, create_record(NewRecord::Site { customer: None }));
    assert_eq!(shelf.record().kind(), Kind::Site);
}

#[test]
fn engineer_who_has_held_a_site_keeps_its_assets_and_notes_and_a_stranger_does_not() {
    let shelf = Shelf::site();
    for action in [
        add_asset(AssetId(NO_SUCH)),
        set(Some(BOILER), Serial, "", "SN-1"),
        set(None, Hazards, "", "Dog"),
        archive(Some(BOILER), true),
    ] {
        assert_eq!(shelf.refusal(STRANGER, action.clone()), Rejection::NotYours);
        assert_ne!(shelf.clone().after(ENGINEER, action).slot, shelf.slot);
    }
}

#[test]
fn everything_else_is_the_offices_to_change() {
    for (shelf, action) in [
        (Shelf::site(), archive(None, true)),
        (Shelf::site(), sell(None, Some(RecordId(NO_SUCH)))),
        (
            Shelf::with(NewRecord::Customer),
            set(None, Name, "Name", "New"),
        ),
        (Shelf::with(NewRecord::Part), archive(None, true)),
        (template(), revise("Old", "New")),
        (
            Shelf::empty(RecordId::LETTERHEAD),
            set(None, Name, "", "Firm"),
        ),
    ] {
        assert_eq!(
            shelf.refusal(ENGINEER, action.clone()),
            Rejection::NotAllowed
        );
        assert_ne!(shelf.clone().after(OFFICE, action).slot, shelf.slot);
    }
}

#[test]
fn engineer_sets_their_own_registration_and_no_one_elses() {
    let shelf = Shelf::empty(RecordId::registration(ENGINEER));
    let register = set(None, Registration, "", "123456");
    assert_eq!(
        shelf.refusal(COLLEAGUE, register.clone()),
        Rejection::NotAllowed
    );
    let shelf = shelf.after(ENGINEER, register);
    assert_eq!(shelf.record().properties.get(Registration), "123456");
}

#[test]
fn edits_to_an_asset_merge_by_property_and_clash_on_one() {
    let serial = |from, to| set(Some(BOILER), Serial, from, to);
    let shelf = Shelf::site()
        .after(OFFICE, serial("", "SN-1"))
        .after(ENGINEER, set(Some(BOILER), Make, "", "Acme"));
    let merged = Properties::from_iter([(Name, "Name"), (Make, "Acme"), (Serial, "SN-1")]);
    assert_eq!(shelf.record().asset(BOILER).unwrap().properties, merged);
    assert_eq!(
        shelf.refusal(ENGINEER, serial("", "SN-7")),
        clash(serial("SN-1", "SN-7"))
    );
}

#[test]
fn visit_keeps_the_template_version_that_it_began_with() {
    let start = |shelf: &Shelf| add_checklist(shelf.record().form().unwrap());
    let revised = template().after(OFFICE, revise("Old", "New"));
    let scene = Scene::assigned().after_all(ENGINEER, [start(&template()), start(&revised)]);
    let added = scene.job().checklists[1..].iter();
    let forms = added.map(|list| (list.form.version, list.form.items.clone()));
    assert_eq!(
        Vec::from_iter(forms),
        [(Some(1), ticks("Old")), (Some(2), ticks("New"))]
    );
}

#[test]
fn template_version_rises_only_when_its_items_change() {
    let shelf = template()
        .after(OFFICE, revise("Old", "New"))
        .after(OFFICE, revise("Old", "New"))
        .after(OFFICE, set(None, Name, "Name", "Renamed"));
    assert_eq!(shelf.record().form().unwrap().version, Some(2));
    assert_eq!(
        shelf.refusal(OFFICE, revise("Old", "Other")),
        clash(revise("New", "Other"))
    );
}

#[test]
fn template_is_held_to_a_checklists_limits() {
    let (items, subject) = (Vec::new(), Subject::ChecklistItem);
    for action in [
        revise("Old", ""),
        create_record(NewRecord::Template { items }),
    ] {
        assert_eq!(
            template().refusal(OFFICE, action),
            Rejection::Required { subject }
        );
    }
}

#[test]
fn id_that_is_taken_or_reserved_creates_nothing() {
    let reserved = [RecordId::LETTERHEAD, RecordId::registration(ENGINEER)];
    for id in reserved {
        assert_eq!(
            Shelf::empty(id).refusal(OFFICE, create_record(NewRecord::Part)),
            Rejection::IdReused
        );
        let intent = Intent {
            unit: id.into(),
            ..Scene::default().intent(note("Hello"))
        };
        assert_eq!(
            apply_as(ENGINEER, &mut None, &intent),
            Err(Rejection::IdReused)
        );
    }
    for action in [create_record(NewRecord::Part), add_asset(BOILER)] {
        assert_eq!(Shelf::site().refusal(OFFICE, action), Rejection::IdReused);
    }
}

#[test]
fn change_that_does_not_fit_its_record_is_named() {
    let subject = Subject::Property(Name);
    for (shelf, action, rejection) in [
        (
            Shelf::empty(SITE),
            archive(None, true),
            Rejection::UnknownRecord,
        ),
        (
            Shelf::site(),
            archive(Some(AssetId(NO_SUCH)), true),
            Rejection::Gone,
        ),
        (
            Shelf::site(),
            set(None, Name, "Name", " "),
            Rejection::Required { subject },
        ),
        (
            Shelf::site(),
            set(None, Serial, "", "SN-1"),
            Rejection::Malformed,
        ),
        (Shelf::site(), note("Hello"), Rejection::Malformed),
        (template(), add_asset(BOILER), Rejection::Malformed),
    ] {
        assert_eq!(shelf.refusal(OFFICE, action), rejection);
    }
    assert_eq!(
        Scene::assigned().refusal(OFFICE, archive(None, true)),
        Rejection::Malformed
    );
}

#[test]
fn logo_is_base64_and_nothing_else() {
    let (shelf, subject) = (Shelf::empty(RecordId::LETTERHEAD), Subject::Property(Logo));
    assert_eq!(
        shelf.refusal(OFFICE, set(None, Logo, "", "<svg/>")),
        Rejection::OutOfRange { subject }
    );
    shelf.after(OFFICE, set(None, Logo, "", "iVBORw0+/g=="));
}

#[test]
fn every_property_is_limited_in_length() {
    for (shelf, asset, kind) in [
        (Shelf::site(), None, Kind::Site),
        (Shelf::site(), Some(BOILER), Kind::Asset),
        (Shelf::with(NewRecord::Part), None, Kind::Part),
        (
            Shelf::empty(RecordId::LETTERHEAD).after(OFFICE, set(None, Name, "", "Name")),
            None,
            Kind::Letterhead,
        ),
    ] {
        for &property in kind.properties() {
            let (subject, max_chars) = (Subject::Property(property), property.max_chars());
            let old = if property == Name { "Name" } else { "" };
            let fill = |chars| set(asset, property, old, &"/".repeat(chars));
            assert_eq!(
                shelf.refusal(OFFICE, fill(max_chars + 1)),
                Rejection::TooLong { subject, max_chars }
            );
            shelf.clone().after(OFFICE, fill(max_chars));
        }
    }
}

#[test]
fn site_full_of_assets_takes_no_more() {
    let (subject, max) = (Subject::Assets, limits::SITE_ASSETS);
    let another = |number| add_asset(AssetId(Uuid::from_u64_pair(1, number as u64)));
    let full = (1..max).fold(Shelf::site(), |shelf, number| {
        shelf.after(OFFICE, another(number))
    });
    assert_eq!(
        full.refusal(OFFICE, another(max)),
        Rejection::TooMany { subject, max }
    );
}

#[test]
fn customers_and_sites_are_not_on_every_phone() {
    let shelves = [
        Shelf::with(NewRecord::Customer),
        Shelf::site(),
        Shelf::with(NewRecord::Part),
        template(),
    ];
    assert_eq!(
        shelves.map(|shelf| shelf.record().is_for_everyone()),
        [false, false, true, true]
    );
}
