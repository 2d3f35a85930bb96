//! What the demo holds, and whom it answers.

use crate::support::*;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use jobsheet_domain::{Field, Item, Job, Kind, Status};
use jobsheet_protocol::{ApiError, Welcome, paths};

async fn demo() -> Firm {
    Firm::with(|config| config.is_demo = true).await
}

async fn demo_device(firm: &Firm, email: &str) -> Device {
    let mut device = firm.sign_in(email, "demo").await;
    device.pull().await;
    device
}

async fn jobs_of(firm: &Firm, email: &str) -> Vec<Job> {
    demo_device(firm, email)
        .await
        .replica
        .into_values()
        .collect()
}

fn local_day(ms: i64) -> Date {
    let time = Timestamp::from_millisecond(ms).unwrap();
    time.to_zoned_datetime(TimeZone::system()).date()
}

async fn assert_full_day(firm: &Firm, now_ms: i64) {
    for email in ["engineer@example.com", "engineer2@example.com"] {
        let mut jobs = jobs_of(firm, email).await;
        jobs.retain(|job| local_day(job.listed_ms()) == local_day(now_ms));
        assert_eq!(jobs.len(), 10);
        jobs.sort_by_key(Job::listed_ms);
        let is_tick = |item: &Item| *item == Item::tick(&item.label);
        let is_plain = |job: &Job| job.checklists[0].form.items.iter().all(is_tick);
        assert!(jobs[..8].iter().all(is_plain) && !jobs[8..].iter().any(is_plain));
        for job in jobs {
            assert_eq!(job.visits[0].status, Status::Scheduled);
            assert!(
                Field::ALL
                    .iter()
                    .all(|&field| !job.details.get(field).is_empty())
            );
            assert!(job.details.phone.starts_with("07700 900"));
        }
    }
}

#[tokio::test]
async fn every_account_on_the_sign_in_page_works() {
    let firm = demo().await;
    let welcome: Welcome = firm.browser().get(paths::WELCOME).await.json().unwrap();
    assert!(!welcome.needs_setup && firm.server.setup_token().is_none());
    assert_eq!(welcome.demo_accounts.len(), 3);
    for account in welcome.demo_accounts {
        let device = firm.sign_in(&account.email, &account.password).await;
        assert_eq!(device.profile.user.role, account.role);
    }
}

#[tokio::test]
async fn office_sees_finished_upcoming_and_unassigned_jobs_with_distinct_titles() {
    let firm = demo().await;
    assert_eq!(firm.count("audit WHERE rejection IS NOT NULL").await, 0);
    let jobs = jobs_of(&firm, "dispatcher@example.com").await;
    let count = |test: &dyn Fn(&Job) -> bool| jobs.iter().filter(|job| test(job)).count();
    assert_eq!(
        count(&|job| job.is_settled() && !job.parts().is_empty() && job.blocks().count() == 2),
        8
    );
    assert_eq!(
        count(&|job| local_day(job.listed_ms()) > local_day(START_MS)),
        6
    );
    assert_eq!(count(&|job| job.visits[0].engineer.is_none()), 3);
    for title in jobs.iter().map(|job| job.details.title.to_lowercase()) {
        assert_eq!(
            count(&|job| job.details.title.to_lowercase().contains(&title)),
            1,
            "{title}"
        );
    }
}

#[tokio::test]
async fn office_holds_every_kind_of_record_and_every_jobs_asset() {
    let office = demo_device(&demo().await, "dispatcher@example.com").await;
    let kinds = Vec::from_iter(office.records.values().map(|record| record.kind()));
    for (kind, count) in [
        (Kind::Customer, 12),
        (Kind::Site, 12),
        (Kind::Template, 3),
        (Kind::Part, 40),
        (Kind::Letterhead, 1),
        (Kind::Registration, 2),
    ] {
        assert_eq!(kinds.iter().filter(|it| **it == kind).count(), count);
    }
    for job in office.replica.values() {
        let place = job.place.unwrap();
        let asset = office.records[&place.site].asset(place.asset.unwrap());
        assert!(asset.is_some(), "{}", job.details.title);
    }
}

#[tokio::test]
async fn first_engineer_finds_a_colleagues_readings_at_the_days_assets() {
    let phone = demo_device(&demo().await, "engineer@example.com").await;
    for title in [
        "Annual boiler service",
        "Combi boiler yearly service",
        "Wall unit seasonal service",
    ] {
        let job = phone
            .replica
            .values()
            .find(|job| job.details.title == title);
        let place = job.unwrap().place.unwrap();
        let mut history = phone.site(place.site).history.iter();
        let past = history.find(|past| past.asset == place.asset).unwrap();
        assert_ne!(past.engineer, Some(phone.user()));
        let defects = past
            .findings
            .iter()
            .filter(|it| it.item.is_defect(&it.value));
        assert_eq!((past.findings.len(), defects.count()), (4, 1), "{title}");
    }
}

#[tokio::test]
async fn each_day_that_the_demo_starts_on_gets_its_jobs_once() {
    let mut firm = demo().await;
    assert_full_day(&firm, START_MS).await;
    let intents = firm.count("audit").await;
    firm.advance(DAY_MS);
    for _ in 0..2 {
        firm.restart().await;
        assert_eq!(firm.count("audit").await, intents + 20);
    }
    assert_full_day(&firm, START_MS + DAY_MS).await;
}

#[tokio::test]
async fn request_for_another_host_is_refused() {
    let firm = demo().await;
    let mut browser = firm.browser().with("host", "rebound.example.com:8080");
    for path in ["/", paths::WELCOME] {
        assert_eq!(browser.get(path).await.refusal(), Some(ApiError::CrossSite));
    }
}
