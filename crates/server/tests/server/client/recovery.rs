use super::{link::Fault, tab::Tab};
use crate::support::{Firm, complete};
use jobsheet_client::Next;
use jobsheet_domain::{Action, Quantity, Step};

#[tokio::test]
async fn a_restored_server_gets_what_it_lacks_in_order_and_before_new_work() {
    let (mut firm, office, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.sync().await;
    firm.back_up().await;
    tab.add_valve(job).await;
    tab.act(job, complete(job)).await;
    tab.sync().await;
    firm.restore().await;
    tab.act(
        job,
        Action::Step {
            visit: job.first_visit(),
            step: Step::Reopen,
        },
    )
    .await;

    // Cut the link after each step in turn: the count on the screen never dips or doubles.
    for working in 0..3 {
        let faults = (0..working).map(|_| Fault::None).chain([Fault::LoseReply]);
        assert_ne!(tab.round_with(faults).await, Next::Idle);
        assert_eq!(tab.valves(job), Quantity::units(2));
    }
    tab.sync().await;
    assert_eq!((tab.waiting(), tab.rejections().len()), (0, 0));
    assert_eq!(Tab::synced(&office).await.valves(job), Quantity::units(2));
    assert_eq!(firm.count("audit WHERE rejection IS NULL").await, 5);
}

#[tokio::test]
async fn an_unreadable_pack_refills_the_replica_and_spares_the_outbox() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    for (_, bytes) in tab.client.store().0.borrow_mut().packs.values_mut() {
        bytes.truncate(20);
    }
    let mut tab = tab.sibling(&engineer).await;
    assert_eq!((tab.client.state().jobs().count(), tab.waiting()), (0, 1));
    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(1), 0));
}

#[tokio::test]
async fn an_entry_from_a_later_build_is_kept_and_holds_back_only_its_job() {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let other = office.create(Some(engineer.user())).await;
    let tab = Tab::synced(&engineer).await;
    for job in [job, job, other] {
        tab.add_valve(job).await;
    }
    let later = |text: &mut String| *text = text.replace(r#""version":1"#, r#""version":2"#);
    tab.client
        .store()
        .0
        .borrow_mut()
        .outbox
        .entry(1)
        .and_modify(later);
    let mut tab = tab.sibling(&engineer).await;
    assert_eq!(tab.sync().await, [0, 1]);
    assert_eq!(
        (tab.waiting(), tab.client.state().unreadable_count()),
        (1, 1)
    );
    assert!(tab.client.export().await.contains(r#"\"version\":2"#));
}

#[tokio::test]
async fn an_unreadable_head_costs_no_work_and_repeats_none() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.round_with([Fault::LoseReply]).await;
    tab.client.store().0.borrow_mut().head = Some("{".into());
    let mut tab = tab.sibling(&engineer).await;
    tab.add_valve(job).await;
    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(2), 0));
}
