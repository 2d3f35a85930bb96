//! Jobs with more than one visit.

use super::{memory::Still, tab::Tab};
use crate::support::{DAY_MS, Firm, START_MS, complete};
use jobsheet_client::{Client, Query, Who};
use jobsheet_domain::{Action, Edit, Rejection, Role, Schedule, Setback, Status, Step, Swap};

/// In the order of the tabs: today, upcoming, done and all.
fn counts(tab: &Tab, who: Who) -> [usize; 4] {
    let query = Query {
        who,
        ..Query::default()
    };
    let today_ms = START_MS..START_MS + DAY_MS;
    tab.client.state().list(&query, &today_ms).counts
}

#[tokio::test]
async fn each_viewer_lists_a_job_by_their_own_visit() {
    let (firm, mut office, first, job) = Firm::with_job().await;
    let second = firm.hire("second", Role::Engineer).await;
    let schedule = Some(Schedule {
        start_ms: START_MS + 7 * DAY_MS,
        minutes: 60,
    });
    let engineer = Some(second.user());
    office
        .act(job, Action::AddVisit { engineer, schedule })
        .await;
    assert_eq!(
        counts(&Tab::synced(&second).await, Who::Anyone),
        [0, 1, 0, 1]
    );

    office.act(job, complete(job)).await;
    let (phone, desk) = (Tab::synced(&first).await, Tab::synced(&office).await);
    assert_eq!(counts(&phone, Who::Anyone), [1, 0, 1, 1]);
    assert_eq!(counts(&desk, Who::Anyone), [0, 1, 0, 1]);
    let opening = Client::open(phone.client.store().clone(), Still, first.profile, || ());
    assert!(opening.await.unwrap().state().job(job).is_some());

    assert_eq!(counts(&desk, Who::Nobody), [0; 4]);
    let engineer = None;
    desk.act(job, Action::AddVisit { engineer, schedule }).await;
    assert_eq!(counts(&desk, Who::Nobody), [0, 1, 0, 1]);
}

#[tokio::test]
async fn the_list_follows_the_day_when_no_job_has_changed() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let visit = Tab::synced(&office).await.job(job).visits[0].clone();
    let tomorrow = Some(Schedule::moved(None, START_MS + DAY_MS));
    for action in visit.replan(visit.engineer, tomorrow) {
        office.act(job, action).await;
    }
    let tab = Tab::synced(&engineer).await;
    let on = |day: i64| {
        let today_ms = START_MS + day * DAY_MS..START_MS + (day + 1) * DAY_MS;
        tab.client.state().list(&Query::default(), &today_ms).counts
    };
    assert_eq!([on(0), on(1)], [[0, 1, 0, 1], [1, 0, 0, 1]]);
}

#[tokio::test]
async fn retrying_a_stop_takes_on_the_return_visit_that_the_retry_raises() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let (mut tab, user) = (Tab::synced(&engineer).await, Some(engineer.user()));
    let (visit, step) = (job.first_visit(), Step::Stop(Setback::NoAccess));
    tab.act(job, Action::Step { visit, step }).await;
    let (visit, from, to) = (tab.job(job).visits[1].id, None, user);
    let swap = Swap { from, to };
    tab.act(job, Action::Edit(Edit::Assign { visit, swap }))
        .await;
    office.act(job, complete(job)).await;
    tab.sync().await;
    let status = Status::Completed;
    assert_eq!(
        tab.rejections(),
        [[Rejection::WrongStatus { status }, Rejection::Gone]]
    );

    let (visit, step) = (job.first_visit(), Step::Reopen);
    tab.act(job, Action::Step { visit, step }).await;
    tab.client.retry(tab.first_item()).await.unwrap();
    tab.sync().await;
    office.pull().await;
    assert_eq!(office.replica[&job].visits[1].engineer, user);
}
