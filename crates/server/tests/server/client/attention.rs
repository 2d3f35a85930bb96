use super::tab::{Fault, Tab};
use crate::support::{Firm, assign, complete, new_job, note};
use jobsheet_client::Badge;
use jobsheet_domain::{Action, Field, Quantity, Rejection, Role, Step};

#[tokio::test]
async fn a_reassigned_job_stays_readable_until_its_rejection_is_dismissed() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.round_with([Fault::LoseRequest]).await;
    tab.act(
        job,
        Action::Step {
            visit: job.first_visit(),
            step: Step::StartWork,
        },
    )
    .await;
    tab.add_valve(job).await;
    tab.act(job, complete(job)).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;

    // The probe takes the job away before anything has been sent.
    tab.round_with([Fault::None, Fault::LoseRequest]).await;
    assert_eq!(tab.client.state().jobs().count(), 1);
    tab.sync().await;

    assert_eq!(
        tab.rejections(),
        [vec![Rejection::Reassigned { to: None }; 2]]
    );
    assert_eq!(tab.client.state().jobs().count(), 0);
    assert_eq!(tab.client.state().badge(job), Badge::NeedsAttention);
    assert_eq!(tab.valves(job), Quantity::units(1));
    tab.client.dismiss(tab.first_item()).await.unwrap();
    assert!(
        tab.sibling(&engineer)
            .await
            .client
            .state()
            .job(job)
            .is_none()
    );
}

#[tokio::test]
async fn clashes_on_two_fields_are_picked_one_by_one() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let (mut desk, mut phone) = (Tab::synced(&office).await, Tab::synced(&engineer).await);
    for field in [Field::Title, Field::Phone] {
        desk.edit(job, field, "theirs").await;
        phone.edit(job, field, "mine").await;
    }
    phone.edit(job, Field::Address, "merged").await;
    desk.sync().await;
    phone.sync().await;
    assert_eq!(phone.rejections().len(), 2);

    phone.client.retry(phone.first_item()).await.unwrap();
    phone.client.dismiss(phone.first_item()).await.unwrap();
    phone.sync().await;
    desk.sync().await;
    let details = [Field::Title, Field::Phone, Field::Address].map(|f| desk.detail(job, f));
    assert_eq!(details, ["mine", "theirs", "merged"]);
}

#[tokio::test]
async fn retrying_a_rejected_create_brings_its_knock_ons_to_the_new_job() {
    let (firm, office, _, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&office).await;
    let refused = tab.client.create(new_job(None)).await.unwrap();
    tab.act(refused, complete(refused)).await;
    firm.set_role(&office, Role::Engineer).await;
    tab.sync().await;
    assert_eq!(
        tab.rejections(),
        [[Rejection::NotAllowed, Rejection::UnknownJob]]
    );

    firm.set_role(&office, Role::Dispatcher).await;
    tab.sync().await;
    tab.client.retry(tab.first_item()).await.unwrap();
    tab.sync().await;
    let state = tab.client.state();
    assert_eq!(state.jobs().filter(|row| !row.job.is_open()).count(), 1);
    assert!(state.job(refused).is_none() && state.attention().len() == 0);
}

#[tokio::test]
async fn two_tabs_retrying_one_item_queue_it_once() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.client
        .act(job, vec![note("Done"), complete(job)])
        .await
        .unwrap();
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    tab.sync().await;
    let (other, item) = (tab.sibling(&engineer).await, tab.first_item());
    tab.client.retry(item).await.unwrap();
    other.client.retry(item).await.unwrap();
    assert_eq!((other.waiting(), other.rejections().len()), (1, 0));
}
