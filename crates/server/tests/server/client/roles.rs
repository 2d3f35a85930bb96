//! Work that was queued under one role and arrives under another.

use super::tab::Tab;
use crate::support::{Firm, assign, new_job};
use jobsheet_domain::{Field, Quantity, Rejection, Role};

#[tokio::test]
async fn a_demoted_dispatchers_work_is_judged_as_an_engineers_and_others_jobs_leave() {
    let (firm, mut office, engineer, others) = Firm::with_job().await;
    let own = office.create(Some(office.user())).await;
    let untouched = office.create(None).await;
    let mut tab = Tab::synced(&office).await;
    tab.act(others, assign(others, Some(engineer.user()), None))
        .await;
    tab.add_valve(own).await;
    tab.client
        .create(new_job(Some(engineer.user())))
        .await
        .unwrap();

    firm.user("set-role --role engineer", &office)
        .await
        .unwrap();
    tab.sync().await;
    assert_eq!(tab.client.state().me().role, Role::Engineer);
    assert_eq!(
        tab.rejections(),
        [[Rejection::NotYours], [Rejection::NotAllowed]]
    );
    assert!(
        tab.client
            .state()
            .attention()
            .all(|it| it.title == "Boiler service")
    );
    assert_eq!((tab.valves(own), tab.waiting()), (Quantity::units(1), 0));
    assert!(tab.client.state().job(untouched).is_none());

    // The job stays only for as long as its rejection is there to be read.
    tab.client.dismiss(tab.first_item()).await.unwrap();
    assert_eq!(tab.sibling(&office).await.job_count(), 1);
    assert_eq!(Tab::synced(&engineer).await.job_count(), 1);
}

#[tokio::test]
async fn a_promoted_engineers_work_is_judged_as_the_offices_and_every_job_arrives() {
    let (firm, mut office, engineer, job) = Firm::with_job().await;
    office.create(None).await;
    let mut tab = Tab::synced(&engineer).await;
    tab.edit(job, Field::Title, "Flue check").await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;

    firm.user("set-role --role dispatcher", &engineer)
        .await
        .unwrap();
    tab.sync().await;
    assert_eq!((tab.job_count(), tab.rejections().len()), (2, 0));
    assert_eq!(tab.job(job).details.title, "Flue check");
}
