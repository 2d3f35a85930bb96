//! Recurring services.

use crate::{scene::*, shelf::*};

const YEARLY: Service = Service {
    place: Some(Place {
        site: SITE,
        asset: None,
    }),
    template: None,
    engineer: Some(ENGINEER),
    first: MORNING,
    every: Interval::Months(12),
    lead_days: 14,
};

fn edit(to: Service) -> Action {
    let swap = Box::new(Swap { from: YEARLY, to });
    Action::Edit(Edit::Service { swap })
}

fn shelf() -> Shelf {
    Shelf::with(NewRecord::Service(YEARLY))
}

#[test]
fn only_the_office_keeps_services() {
    let creation = create_record(NewRecord::Service(YEARLY));
    assert_eq!(
        Shelf::empty(SITE).refusal(ENGINEER, creation),
        Rejection::NotAllowed
    );
    for action in [edit(YEARLY), archive(None, true)] {
        assert_eq!(shelf().refusal(ENGINEER, action), Rejection::NotAllowed);
    }
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let out = |subject| Rejection::OutOfRange { subject };
    let first = Schedule {
        start_ms: 0,
        ..MORNING
    };
    for (service, why) in [
        (
            Service {
                place: None,
                ..YEARLY
            },
            Rejection::Required {
                subject: Subject::Site,
            },
        ),
        (
            Service {
                every: Interval::Weeks(0),
                ..YEARLY
            },
            out(Subject::Interval),
        ),
        (
            Service {
                every: Interval::Months(121),
                ..YEARLY
            },
            out(Subject::Interval),
        ),
        (
            Service {
                lead_days: 366,
                ..YEARLY
            },
            out(Subject::LeadDays),
        ),
        (Service { first, ..YEARLY }, out(Subject::Start)),
        (
            Service {
                engineer: Some(UserId(NO_SUCH)),
                ..YEARLY
            },
            Rejection::UnknownEngineer,
        ),
    ] {
        let creation = create_record(NewRecord::Service(service));
        assert_eq!(Shelf::empty(SITE).refusal(OFFICE, creation), why);
        assert_eq!(shelf().refusal(OFFICE, edit(service)), why);
    }
}

#[test]
fn different_fields_merge_and_a_clash_can_be_retried() {
    let (engineer, lead_days) = (None, 7);
    let shelf = shelf()
        .after(OFFICE, edit(Service { engineer, ..YEARLY }))
        .after(
            OFFICE,
            edit(Service {
                lead_days,
                ..YEARLY
            }),
        );
    let merged = Service {
        engineer,
        lead_days,
        ..YEARLY
    };
    assert_eq!(shelf.record().service(), Some(&merged));

    let lead_days = 30;
    let Rejection::Clash { retry } = shelf.refusal(
        OFFICE,
        edit(Service {
            lead_days,
            ..YEARLY
        }),
    ) else {
        panic!("no clash");
    };
    let shelf = shelf.after(OFFICE, Action::Edit(*retry));
    assert_eq!(
        shelf.record().service(),
        Some(&Service {
            lead_days,
            ..merged
        })
    );
}
