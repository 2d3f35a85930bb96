use super::{link::Fault, tab::Tab};
use crate::support::{Firm, assign, complete, new_job, note};
use jobsheet_client::{Badge, Filter, Query, Tab as Shown};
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
    let to_review = Query {
        tab: Shown::All,
        filter: Filter::NeedsAttention,
        ..Query::default()
    };
    assert_eq!(tab.client.state().list(&to_review, &(0..1)).jobs, [job]);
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
async fn retrying_a_rejected_create_brings_its_knock_ons_and_its_evidence() {
    let (firm, office, _, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&office).await;
    let refused = tab.client.create(new_job(None)).await.unwrap();
    tab.add_valve(refused).await;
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
    assert!(!state.job(refused).unwrap().job.is_open());
    assert_eq!(
        (tab.valves(refused), state.attention().len()),
        (Quantity::units(1), 0)
    );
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

#[tokio::test]
async fn a_value_that_changes_again_is_shown_before_it_can_be_replaced() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let (mut desk, mut phone) = (Tab::synced(&office).await, Tab::synced(&engineer).await);
    phone.edit(job, Field::Phone, "mine").await;
    for theirs in ["first", "second"] {
        desk.edit(job, Field::Phone, theirs).await;
        desk.sync().await;
        phone.sync().await;
    }
    assert!(phone.client.retry(phone.first_item()).await.is_err());
    assert!(format!("{:?}", phone.rejections()).contains("second"));
    phone.client.retry(phone.first_item()).await.unwrap();
    phone.sync().await;
    assert_eq!(Tab::synced(&office).await.detail(job, Field::Phone), "mine");
}

#[tokio::test]
async fn the_edits_that_a_delete_dropped_are_sent_if_it_is_rejected() {
    let (_firm, office, mut engineer, job) = Firm::with_job().await;
    let mut desk = Tab::synced(&office).await;
    desk.edit(job, Field::Address, "Corrected").await;
    desk.act(job, Action::Delete).await;
    engineer.act(job, note("On site")).await;
    assert_eq!(desk.sync().await, [1, 1]);
    assert_eq!(desk.rejections(), [[Rejection::WorkedOn]]);
    assert_eq!(
        Tab::synced(&office).await.detail(job, Field::Address),
        "Corrected"
    );
}
