use super::tab::Tab;
use crate::support::{DAY_MS, Firm, START_MS, assign};
use jobsheet_client::Timesheet;
use jobsheet_domain::{Action, Activity, Span};

const HOUR_MS: i64 = DAY_MS / 24;
/// Timers start at 08:00.
const MIDNIGHT_MS: i64 = START_MS - 8 * HOUR_MS;

fn typed(activity: Activity, from_hour: i64, to_hour: i64) -> Action {
    let span = Span {
        start_ms: MIDNIGHT_MS + from_hour * HOUR_MS,
        end_ms: Some(MIDNIGHT_MS + to_hour * HOUR_MS),
    };
    Action::AddTime { activity, span }
}

fn clock(activity: Option<Activity>) -> Action {
    Action::Clock { activity }
}

/// At 09:00 on the first day.
fn sheet(tab: &Tab, day: i64) -> Timesheet {
    let start_ms = MIDNIGHT_MS + day * DAY_MS;
    let (day_ms, now_ms) = (start_ms..start_ms + DAY_MS, START_MS + HOUR_MS);
    tab.client.state().timesheet(&day_ms, now_ms)
}

/// Hours of travel and of work, and running timers.
fn totals(tab: &Tab, day: i64) -> (i64, i64, usize) {
    let sheet = sheet(tab, day);
    (
        sheet.travel_ms / HOUR_MS,
        sheet.work_ms / HOUR_MS,
        sheet.running.len(),
    )
}

#[tokio::test]
async fn a_day_counts_its_share_of_the_users_own_blocks_once() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let other = office.create(Some(engineer.user())).await;
    office.act(job, typed(Activity::Work, 1, 6)).await;
    let mut tab = Tab::synced(&engineer).await;
    tab.act(job, typed(Activity::Work, -3, 2)).await;
    tab.sync().await;
    tab.act(job, typed(Activity::Travel, 2, 6)).await;
    tab.act(job, clock(Some(Activity::Work))).await;
    tab.act(other, clock(Some(Activity::Travel))).await;
    for _ in 0..2 {
        assert_eq!(
            [-2, -1, 0].map(|day| totals(&tab, day)),
            [(0, 0, 2), (0, 3, 2), (5, 3, 2)]
        );
        tab.sync().await;
    }
}

#[tokio::test]
async fn a_departed_job_stays_until_its_timer_is_stopped() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.act(job, clock(Some(Activity::Work))).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    for _ in 0..2 {
        tab.sync().await;
        assert_eq!((tab.job_count(), sheet(&tab, 0).running[0].0), (0, job));
        tab.client.refill().await.unwrap();
    }
    tab.act(job, clock(None)).await;
    tab.sync().await;
    assert!(tab.client.state().job(job).is_none());
    office.pull().await;
    assert_eq!(office.replica[&job].running(engineer.user()), None);
}
