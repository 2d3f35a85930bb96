use super::{link::Fault, tab::Tab};
use crate::support::{Firm, new_job, note};

#[tokio::test]
async fn only_a_job_that_differs_from_its_creation_is_sent_back() {
    let (_firm, _, mut engineer, _) = Firm::with_job().await;
    let [plain, noted] = [(); 2].map(|()| engineer.creation(new_job(Some(engineer.user()))));
    let batch = [
        plain,
        noted.clone(),
        engineer.intent(noted.unit.job(), note("Leak")),
    ];
    let reply = engineer.exchange(&batch, |it| it.compact = true).await;
    let jobs = reply.unwrap().changes.unwrap().jobs;
    assert_eq!(
        Vec::from_iter(jobs.iter().map(|it| it.id)),
        [noted.unit.job()]
    );
}

#[tokio::test]
async fn a_job_that_is_not_sent_back_is_stored_as_the_server_has_it() {
    let (_firm, office, engineer, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let job = tab
        .client
        .create(new_job(Some(engineer.user())))
        .await
        .unwrap();
    tab.sync().await;
    let reopened = tab.sibling(&engineer).await;
    assert_eq!((reopened.job_count(), reopened.waiting()), (2, 0));
    assert_eq!(reopened.job(job), Tab::synced(&office).await.job(job));
}

#[tokio::test]
async fn a_job_changed_by_the_office_before_its_creation_is_repeated_arrives_changed() {
    let (_firm, mut office, engineer, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let job = tab
        .client
        .create(new_job(Some(engineer.user())))
        .await
        .unwrap();
    tab.round_with([Fault::LoseReply]).await;
    let intent = office.intent(job, note("Key at the desk"));
    office.push(&[intent]).await;
    tab.drainer.link_changed(true);
    assert_eq!(tab.sync().await, [1]);
    assert_eq!(tab.job(job).timeline.len(), 1);
}
