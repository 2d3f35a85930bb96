//! The client at the lowest rate limit that the server allows.

use super::{photos::is_served, tab::Tab};
use crate::support::{Firm, one_valve};
use jobsheet_client::Next;
use jobsheet_domain::{Quantity, Role};
use std::num::NonZeroU32;

#[tokio::test]
async fn it_waits_as_long_as_it_is_told_and_delivers_everything() {
    let firm = Firm::with(|config| config.policy.requests_per_minute = NonZeroU32::new(60)).await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    let mut engineer = firm.hire("engineer", Role::Engineer).await;
    let job = office.create(Some(engineer.user())).await;
    let mut tab = Tab::synced(&engineer).await;
    let names = Vec::from_iter((0..30).map(|n| format!("photo {n}")));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    tab.act(job, one_valve()).await;
    tab.add_photos(job, &names).await;
    while engineer.browser.profile().await.is_ok() {}

    let mut waits = 0;
    while tab.waiting() > 0 {
        for next in [tab.round().await, tab.upload().await] {
            if let Next::NotBefore { ms } = next {
                assert!(ms >= 10_000 && waits < 30, "{ms} ms, after {waits} waits");
                assert!(tab.asides().iter().all(Option::is_none));
                firm.advance(ms.into());
                waits += 1;
            }
        }
    }
    assert!(waits >= 5);
    assert!(tab.rejections().is_empty());
    assert_eq!(Tab::synced(&office).await.valves(job), Quantity::units(1));
    firm.advance(60_000);
    for name in names {
        assert!(is_served(&office, job, name).await);
    }
}
