//! Recurring services raising their jobs. The clock starts on Friday 15 January 2027, at 08:00 UTC.

use crate::support::*;
use jiff::Timestamp;
use jobsheet::{Clock, Config, Server};
use jobsheet_domain::{
    Action, AssetId, Edit, Interval, Item, NewRecord, Place, Property, RecordId, Role, Schedule,
    Service, Swap,
};

struct Contract {
    firm: Firm,
    office: Device,
    id: RecordId,
    service: Service,
}

fn at(time: &str) -> Schedule {
    let time: Timestamp = format!("{time}Z").parse().unwrap();
    Schedule::moved(None, time.as_millisecond())
}

impl Contract {
    /// In a firm in London. Times here are UTC.
    async fn new(first: &str, every: Interval, lead_days: u32) -> Self {
        Self::synced_after(0, first, every, lead_days).await
    }

    /// Created when the clock starts, and `days` without a signal.
    async fn synced_after(days: i64, first: &str, every: Interval, lead_days: u32) -> Self {
        let firm = Firm::new().await;
        let mut office = firm.hire("office", Role::Dispatcher).await;
        let zone = set(Property::TimeZone, "", "Europe/London");
        assert_eq!(office.act(RecordId::LETTERHEAD, zone).await, APPLIED);
        let site = office.add(SITE).await;
        let service = Service {
            place: Some(Place { site, asset: None }),
            template: None,
            engineer: None,
            first: at(first),
            every,
            lead_days,
        };
        firm.age(days * DAY_MS).await;
        let id = office.add(NewRecord::Service(service)).await;
        Self {
            firm,
            office,
            id,
            service,
        }
    }

    async fn edit(&mut self, change: impl FnOnce(&mut Service)) {
        let from = self.service;
        change(&mut self.service);
        let swap = Box::new(Swap {
            from,
            to: self.service,
        });
        let edit = Action::Edit(Edit::Service { swap });
        assert_eq!(self.office.act(self.id, edit).await, APPLIED);
    }

    async fn archive(&mut self, is_archived: bool) {
        let action = Action::Archive {
            asset: None,
            is_archived,
        };
        assert_eq!(self.office.act(self.id, action).await, APPLIED);
    }

    /// The starts of the office's jobs, `days` later.
    async fn after(&mut self, days: i64) -> Vec<String> {
        self.firm.age(days * DAY_MS).await;
        self.firm.server.raise_services().await.unwrap();
        self.office.catch_up().await;
        let starts = self.office.replica.values().map(|job| {
            let start = Timestamp::from_millisecond(job.listed_ms()).unwrap();
            start.strftime("%m-%d %H:%M").to_string()
        });
        let mut starts = Vec::from_iter(starts);
        starts.sort();
        starts
    }
}

#[tokio::test]
async fn a_job_is_raised_on_its_lead_day_and_stays_deleted() {
    let mut contract = Contract::new("2027-01-25T09:00", Interval::Weeks(2), 7).await;
    assert_eq!(contract.after(2).await, [""; 0]);
    assert_eq!(contract.after(1).await, ["01-25 09:00"]);
    let job = *contract.office.replica.keys().next().unwrap();
    assert_eq!(contract.office.act(job, Action::Delete).await, APPLIED);
    assert_eq!(contract.after(0).await, [""; 0]);
    assert_eq!(contract.after(14).await, ["02-08 09:00"]);
}

#[tokio::test]
async fn months_keep_their_day_and_their_time_by_the_clock() {
    let mut contract = Contract::new("2027-01-31T09:00", Interval::Months(1), 140).await;
    let starts = [
        "01-31 09:00",
        "02-28 09:00",
        "03-31 08:00",
        "04-30 08:00",
        "05-31 08:00",
    ];
    assert_eq!(contract.after(0).await, starts);
}

#[tokio::test]
async fn a_skipped_hour_moves_only_its_own_occurrence() {
    let mut contract = Contract::new("2027-03-21T01:30", Interval::Weeks(1), 80).await;
    assert_eq!(
        contract.after(0).await,
        ["03-21 01:30", "03-28 01:30", "04-04 00:30"]
    );
}

#[tokio::test]
async fn a_first_date_long_past_raises_nothing_before_today() {
    let mut contract = Contract::new("2001-01-05T07:00", Interval::Weeks(1), 7).await;
    assert_eq!(contract.after(0).await, ["01-15 07:00", "01-22 07:00"]);
}

#[tokio::test]
async fn two_servers_catch_up_on_downtime_once() {
    let mut contract = Contract::new("2027-01-18T09:00", Interval::Weeks(1), 0).await;
    let config = Config {
        storage: storage_at(&contract.firm.data()),
        is_demo: false,
        is_behind_proxy: false,
        policy: Default::default(),
    };
    contract.firm.advance(20 * DAY_MS);
    let clock = Clock::new(|| START_MS + 20 * DAY_MS + 1);
    let rival = Server::open(config, clock).await.unwrap();
    tokio::try_join!(
        contract.firm.server.raise_services(),
        rival.raise_services()
    )
    .unwrap();
    rival.close().await;
    contract.firm.restart().await;
    assert_eq!(
        contract.after(0).await,
        ["01-18 09:00", "01-25 09:00", "02-01 09:00"]
    );
}

#[tokio::test]
async fn an_edit_neither_doubles_nor_back_fills() {
    let mut contract = Contract::new("2027-01-18T09:00", Interval::Weeks(1), 7).await;
    assert_eq!(contract.after(0).await, ["01-18 09:00"]);
    contract.edit(|it| it.first = at("2026-12-01T14:00")).await;
    assert_eq!(contract.after(0).await, ["01-18 09:00"]);
    assert_eq!(contract.after(4).await, ["01-18 09:00", "01-26 14:00"]);
}

#[tokio::test]
async fn a_restored_service_skips_the_time_that_it_was_archived() {
    let mut contract = Contract::new("2027-01-18T09:00", Interval::Weeks(1), 0).await;
    contract.archive(true).await;
    assert_eq!(contract.after(17).await, [""; 0]);
    contract.archive(false).await;
    assert_eq!(contract.after(0).await, ["02-01 09:00"]);
}

#[tokio::test]
async fn a_job_takes_the_site_the_template_and_an_active_engineer() {
    let mut contract = Contract::new("2027-01-18T09:00", Interval::Weeks(1), 0).await;
    let mut engineer = contract.firm.hire("engineer", Role::Engineer).await;
    let (items, site) = (
        vec![Item::tick("Flue")],
        contract.service.place.unwrap().site,
    );
    let template = contract.office.add(NewRecord::Template { items }).await;
    contract
        .office
        .act(site, set(Property::Address, "", "1 Weir Lane"))
        .await;
    let user = engineer.user();
    contract
        .edit(|it| (it.template, it.engineer) = (Some(template), Some(user)))
        .await;
    contract.after(3).await;
    assert!(!engineer.held().await.contains(&contract.id));
    let job = engineer.replica.values().next().unwrap();
    assert_eq!(
        (job.site(), &*job.details.address),
        (Some(site), "1 Weir Lane")
    );
    assert_eq!(job.checklists[0].form.items, [Item::tick("Flue")]);

    contract.firm.user("disable", &engineer).await.unwrap();
    assert_eq!(contract.after(7).await.len(), 2);
    let jobs = contract.office.replica.values();
    assert_eq!(jobs.filter(|job| job.has_engineer(user)).count(), 1);
}

#[tokio::test]
async fn a_service_made_offline_counts_from_then_for_up_to_thirty_days() {
    let mut yearly = Contract::synced_after(3, "2027-01-16T09:00", Interval::Months(12), 0).await;
    yearly.edit(|it| it.lead_days = 1).await;
    assert_eq!(yearly.after(0).await, ["01-16 09:00"]);
    let mut stale = Contract::synced_after(32, "2027-01-16T09:00", Interval::Weeks(2), 0).await;
    assert_eq!(stale.after(0).await, ["01-30 09:00", "02-13 09:00"]);
}

#[tokio::test]
async fn nothing_is_raised_for_the_time_that_a_site_or_asset_was_archived() {
    let (boiler, pump) = (AssetId(record_id().0), AssetId(record_id().0));
    let archive = |asset, is_archived| Action::Archive { asset, is_archived };
    for archived in [None, Some(boiler)] {
        let mut contract = Contract::new("2027-01-18T09:00", Interval::Weeks(1), 0).await;
        let site = contract.service.place.unwrap().site;
        for asset in [boiler, pump] {
            let properties = [(Property::Name, "Plant")].into_iter().collect();
            contract
                .office
                .act(site, Action::AddAsset { asset, properties })
                .await;
        }
        let asset = Some(boiler);
        contract
            .edit(|it| it.place = Some(Place { site, asset }))
            .await;
        contract.office.act(site, archive(archived, true)).await;
        assert_eq!(contract.after(17).await, [""; 0]);
        contract.office.act(site, archive(archived, false)).await;
        contract.firm.age(DAY_MS).await;
        contract.office.act(site, archive(Some(pump), true)).await;
        assert_eq!(contract.after(0).await, ["02-01 09:00"]);
    }
}
