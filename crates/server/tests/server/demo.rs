//! What the demo holds, and whom it answers.

use crate::support::*;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use jobsheet_domain::{Field, Job, Status};
use jobsheet_protocol::{ApiError, Welcome, paths};

async fn demo() -> Firm {
    Firm::with(|config| config.is_demo = true).await
}

async fn jobs_of(firm: &Firm, email: &str) -> Vec<Job> {
    firm.sign_in(email, "demo").await.pull().await.jobs
}

fn local_day(ms: i64) -> Date {
    let time = Timestamp::from_millisecond(ms).unwrap();
    time.to_zoned_datetime(TimeZone::system()).date()
}

async fn assert_full_day(firm: &Firm, now_ms: i64) {
    for email in ["engineer@example.com", "engineer2@example.com"] {
        let mut jobs = jobs_of(firm, email).await;
        jobs.retain(|job| local_day(job.listed_ms()) == local_day(now_ms));
        assert_eq!(jobs.len(), 8);
        for job in jobs {
            assert_eq!(job.visits[0].status, Status::Scheduled);
            assert!(!job.visits[0].checklist.is_empty());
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
    assert_eq!(count(&|job| job.is_settled() && !job.parts().is_empty()), 4);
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
async fn each_day_that_the_demo_starts_on_gets_its_jobs_once() {
    let mut firm = demo().await;
    assert_full_day(&firm, START_MS).await;
    let intents = firm.count("audit").await;
    firm.advance(DAY_MS);
    for _ in 0..2 {
        firm.restart().await;
        assert_eq!(firm.count("audit").await, intents + 16);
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
